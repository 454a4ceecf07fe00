"""Unite: the players who leaked nothing fight what their teammates let through."""

from collections import Counter

from rules.match import combat, specs
from rules.pack.settings import TickerKind
from rules.player import bonds
from rules.state.game import Game
from rules.state.match import Unite
from rules.state.phases import Phase
from rules.state.player import Player
from rules.waves import LeakedEnemy, unite_wave
from sim.kernel.limits import MAX_SPAWNS
from sim.result import BattleResult, UnitResult
from sim.spec import BattleSpec, Carried


def _operator_ends(game: Game, player: Player) -> dict[int, UnitResult]:
    """How each operator stood when its own battle ended, by uid."""
    [fielded], [part] = game.own_specs[player.seat].players, game.state.own_results[player.seat].players
    return {unit.uid: end for unit, end in zip(fielded.units, part.units, strict=True) if unit.owner is None}


def choose_helpers(game: Game, perfect: list[Player]) -> list[Player]:
    """The first takes the right-hand field. Layers order the pair, but do not choose it."""

    def rank(player: Player, layers: int = 0) -> tuple[int, bool, int, int, int]:
        ends = _operator_ends(game, player).values()
        standing = sum(end.health > 0 for end in ends)
        return -len(ends), not bonds.active_bonds(game, player), -layers, -standing, player.seat

    chosen = sorted(perfect, key=rank)[: game.limits.helpers]
    return sorted(chosen, key=lambda player: rank(player, bonds.activated_layers(game, player)))


def _leaked_enemies(game: Game, player: Player) -> list[LeakedEnemy]:
    spec = game.own_specs[player.seat]
    kits = list(spec.kits)
    return [
        LeakedEnemy(
            kits[leak.kit],
            player.seat,
            0 if leak.offspring else spec.spawns[leak.spawn].coins,
            bool(leak.offspring),
        )
        for leak in game.state.own_results[player.seat].leaked
        if kits[leak.kit] in game.pack.enemies
    ]


def begin(game: Game) -> bool:
    """False when nobody needs help, or nobody can give it."""
    results = game.state.own_results
    leakers = [player for player in game.living() if results[player.seat].leaked]
    helpers = choose_helpers(game, [player for player in game.living() if player not in leakers])
    if not leakers or not helpers:
        return False
    game.enter(Phase.UNITE)
    leaked = [each for player in leakers for each in _leaked_enemies(game, player)][:MAX_SPAWNS]
    sent = Counter(each.source for each in leaked)
    stranded = {player.seat: len(results[player.seat].leaked) - sent[player.seat] for player in leakers}
    game.state.unite = Unite([player.seat for player in helpers], list(stranded), stranded)
    wave = unite_wave(game.pack, leaked, len(helpers))
    carried = {
        uid: Carried(health=end.health, charge=end.charge, skill_running=bool(end.skill_running))
        for player in helpers
        for uid, end in _operator_ends(game, player).items()
    }
    spec = specs.build_spec(game, helpers[::-1], wave, combat.battle_seed(game, "u"), carried=carried)
    combat.open_battles(game, [combat.new_field(game, "u", "unite", spec)])
    game.announce(game.ticker(TickerKind.UNITE, helpers[0], amount=len(spec.spawns)))
    return True


def survivors(plan: Unite, spec: BattleSpec, result: BattleResult) -> Counter[int]:
    """By the seat that first let them, or their ancestor, through."""
    return Counter(spec.spawns[leak.spawn].source for leak in result.leaked) + Counter(plan.stranded)
