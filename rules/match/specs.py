"""Builds the spec of a field from its players' boards and its wave."""

from collections.abc import Mapping, Sequence

from msgspec.structs import replace

from rules.match.lineup import Lineup
from rules.pack.roster import Payout
from rules.player import bonds
from rules.player.terrain import standing_devices
from rules.state.battles import TICKS_PER_REAL_SECOND
from rules.state.effect_events import BattleStart
from rules.state.game import Game
from rules.state.player import Player
from rules.state.terrain import Side
from rules.waves import BountyEnemies, Wave, enemy_kits, round_wave, with_bounties
from sim.abilities import Ability, Condition
from sim.grid import COLUMNS, Device, Tile
from sim.kernel.limits import MAX_PLACED
from sim.kits import Kit
from sim.spec import BattleSpec, Carried, FieldKind, UnitSpec

_RIGHT_SIDE = {FieldKind.UNITE: Side.UNITE_RIGHT, FieldKind.BOSS: Side.BOSS_RIGHT}


def field_mates(game: Game, player: Player) -> list[Player]:
    """Those with whom a player starts this round's battle, left to right, the player included."""
    if not game.in_boss_round:
        return [player]
    return [game.state.players[seat] for group in game.state.pairs if player.seat in group for seat in group]


def round_wave_for(game: Game, players: Sequence[Player]) -> Wave:
    """The round's wave, with these players' bounties in it."""
    wave = round_wave(game.pack, game.mode_id, game.state.opening, max(game.state.round, 1), len(players))
    bounties = [
        BountyEnemies(
            bounty.enemy,
            bounty.count,
            bounty.coins * (bounty.payout is Payout.KILL),
            player.seat,
            bool(place),
        )
        for place, player in enumerate(players)
        for bounty in (taken.bounty for taken in player.bounties)
    ]
    return with_bounties(game.pack, wave, bounties)


def preview_spec(game: Game, player: Player, seed: int = 0) -> BattleSpec:
    """The player's coming battle as it stands, with the caller's seed. Changes nothing."""
    players = field_mates(game, player)
    return build_spec(game, players, round_wave_for(game, players), seed, preview=True)


def build_spec(
    game: Game,
    players: Sequence[Player],
    wave: Wave,
    seed: int,
    *,
    pool: int = 0,
    carried: Mapping[int, Carried] | None = None,
    preview: bool = False,
) -> BattleSpec:
    """`players` are in order from left to right, and `carried` is by uid."""
    left = Side.BOSS_LEFT if wave.kind is FieldKind.BOSS else Side.HOME
    sides = (left, _RIGHT_SIDE.get(wave.kind, left))
    spawns, lineups = wave.spawns(players[0].seat), []
    for player, side in zip(players, sides, strict=False):
        start = BattleStart(wave.kind, preview, spawns)
        lineups.append(Lineup(game, player, side, start))
        spawns = start.spawns
    taken: set[Tile] = set()
    units = [_units(lineup, taken, carried or {}) for lineup in lineups]
    number = max(game.state.round, 1)
    enemies = enemy_kits(game.pack, game.mode_id, number, (*wave.enemies, *(spawn.kit for spawn in spawns)))
    kits = {key: _with_player_effects(game, kit, lineups) for key, kit in enemies.items()}
    for lineup in lineups:
        kits |= lineup.summon_kits
    limits = game.pack.mode_waves[game.mode_id].combat_seconds
    return BattleSpec(
        kind=wave.kind,
        seed=seed,
        rules=game.pack.battle,
        tiles=game.pack.stages[game.state.opening.stage].tiles,
        devices=_devices(game, players),
        players=tuple(lineup.spec(each) for lineup, each in zip(lineups, units, strict=True)),
        kits=kits,
        routes=wave.routes,
        spawns=spawns,
        time_limit=0 if wave.kind is FieldKind.BOSS else limits[number - 1] * TICKS_PER_REAL_SECOND,
        pool=pool,
    )


def _units(lineup: Lineup, taken: set[Tile], carried: Mapping[int, Carried]) -> list[UnitSpec]:
    """Two boards share their inner column. Should both use a tile of it, the left one has it."""
    units: dict[int, UnitSpec] = {}
    for piece in lineup.player.board:
        unit = lineup.unit(piece)
        if unit.tile not in taken and (unit.owner is None or unit.owner in units):
            taken.add(unit.tile)
            units[unit.uid] = replace(unit, carried=carried[unit.uid]) if unit.uid in carried else unit
    return [*units.values(), *lineup.guests()][:MAX_PLACED]


def _devices(game: Game, players: Sequence[Player]) -> tuple[Device, ...]:
    """Each half of the map is as its own player's terrain changes have left it."""
    stage = game.pack.stages[game.state.opening.stage]
    left, right = (standing_devices(stage, player.devices) for player in (players[0], players[-1]))
    middle = COLUMNS // 2
    return (
        *(each for each in left if each.tile[1] <= middle),
        *(each for each in right if each.tile[1] > middle),
    )


def _with_player_effects(game: Game, kit: Kit, lineups: Sequence[Lineup]) -> Kit:
    """An enemy, with what the stage and the players' bonds and cards do to it."""
    extra = [*game.pack.stages[game.state.opening.stage].abilities, *lineups[0].for_enemy(kit)]
    for lineup in lineups[1:]:
        extra += filter(
            None, (_at_present_layers(game, lineup.player, each) for each in lineup.for_enemy(kit))
        )
    return replace(kit, abilities=(*kit.abilities, *extra)) if extra else kit


def _at_present_layers(game: Game, player: Player, ability: Ability) -> Ability | None:
    """An enemy reads the first player's layers, so the second's, which cannot rise there, are worked in."""
    if not ability.bond:
        return ability
    layers = bonds.shown_layers(game, player, ability.bond)
    if ability.when is Condition.LAYERS_AT_LEAST:
        if layers < ability.threshold:
            return None
        ability = replace(ability, when=Condition.ALWAYS, threshold=0)
    return replace(ability, amount=ability.amount + ability.per_layer * layers, per_layer=0)
