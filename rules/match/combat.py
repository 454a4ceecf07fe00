"""Opening a phase's battles, and taking in their outcomes."""

from collections import Counter
from collections.abc import Sequence

from rules.match import specs
from rules.match.inputs import FieldOutcome
from rules.match.lineup import summon_of
from rules.match.presence import set_paused
from rules.pack.settings import TickerKind
from rules.refusal import Code, RefusedError
from rules.state.battles import BattleRound, BossTerms, Field
from rules.state.events import BattlesOpened, FieldCut
from rules.state.game import Game
from rules.state.phases import Phase
from rules.state.player import Player
from sim.result import BattleResult, PlayerResult
from sim.spec import BattleSpec, FieldKind, PlayerSpec


def battle_seed(game: Game, label: str) -> int:
    return game.stream(f"battle:{game.state.round}:{label}").below(2**32)


def new_field(game: Game, label: str, field_id: str, spec: BattleSpec) -> Field:
    return Field(battle_id=f"{game.setup.match_id}-{game.state.round}-{label}", field_id=field_id, spec=spec)


def own_field_id(game: Game, seat: int) -> str:
    return f"n:{game.player_id(seat)}"


def open_battles(game: Game, fields: Sequence[Field], boss: BossTerms | None = None) -> None:
    game.battles = BattleRound(
        round=game.state.round, kind=fields[0].spec.kind, fields=tuple(fields), boss=boss
    )
    game.state.battles_started_at = game.state.now
    game.events.append(BattlesOpened(game.battles))


def begin(game: Game) -> None:
    game.enter(Phase.COMBAT)
    fields = []
    for player in game.living():
        label = f"n{player.seat}"
        spec = specs.build_spec(
            game, [player], specs.round_wave_for(game, [player]), battle_seed(game, label)
        )
        game.own_specs[player.seat] = spec
        fields.append(new_field(game, label, own_field_id(game, player.seat), spec))
    open_battles(game, fields)


def open_fields(game: Game) -> list[Field]:
    fields = game.battles.fields if game.battles else ()
    return [field for field in fields if field.battle_id not in game.state.results]


def require_fit(spec: BattleSpec, result: BattleResult) -> None:
    """Outcomes come from the referee, but a log under audit may hold anything."""
    fits = (
        len(result.players) == len(spec.players)
        and all(
            len(part.units) == len(player.units) and len(part.layer_gains) == len(player.layers)
            for player, part in zip(spec.players, result.players, strict=True)
        )
        and all(
            0 <= leak.spawn < len(spec.spawns) and 0 <= leak.kit < len(spec.kits) for leak in result.leaked
        )
    )
    if not fits:
        raise RefusedError(Code.BAD_MSG, "the outcome does not fit its battle")


def leaked_by_enemy(spec: BattleSpec, result: BattleResult) -> dict[str, int]:
    kits = list(spec.kits)
    return dict(sorted(Counter(kits[leak.kit] for leak in result.leaked).items()))


def take_outcome(game: Game, outcome: FieldOutcome) -> None:
    field = next((field for field in open_fields(game) if field.battle_id == outcome.battle_id), None)
    if field is None or field.spec.kind is FieldKind.BOSS:
        raise RefusedError(Code.WRONG_PHASE, "no such battle is open")
    require_fit(field.spec, outcome.result)
    state = game.state
    state.results[field.battle_id] = outcome.result
    if state.unite:
        state.unite.result = outcome.result
    else:
        state.own_results[field.seats[0]] = outcome.result
    credit(game, field.spec, outcome.result)
    if not game.awaits_outcomes:
        set_paused(game, False)
        _show_layer_gains(game)
        game.wait(game.timers.after_combat)


def credit(game: Game, spec: BattleSpec, result: BattleResult) -> None:
    """What counts on every kind of field."""
    for fielded, part in zip(spec.players, result.players, strict=True):
        player = game.state.players[fielded.seat]
        player.count("kills", part.kills)
        player.count("damage", part.damage)
        _announce_damage(game, player, fielded, part)
        _announce_summons_damage(game, player, list(spec.kits), part)


def _announce_damage(game: Game, player: Player, fielded: PlayerSpec, part: PlayerResult) -> None:
    for unit, end in zip(fielded.units, part.units, strict=True):
        reached = game.threshold_reached(TickerKind.DAMAGE, end.damage)
        if reached and (piece := player.find(unit.uid)):
            game.announce(game.ticker(TickerKind.DAMAGE, player, game.piece_name(player, piece), reached))


def _announce_summons_damage(game: Game, player: Player, kits: list[str], part: PlayerResult) -> None:
    """Once for each kind that was called in the battle, both its forms together."""
    dealt: Counter[str] = Counter()
    for summon in part.summons:
        if 0 <= summon.kit < len(kits):
            dealt[summon_of(kits[summon.kit])] += summon.damage
    for key, damage in dealt.items():
        if key in game.pack.summons and (reached := game.threshold_reached(TickerKind.DAMAGE, damage)):
            game.announce(game.ticker(TickerKind.DAMAGE, player, game.pack.summons[key].name, reached))


def _show_layer_gains(game: Game) -> None:
    for player in game.living():
        [fielded], [part] = game.own_specs[player.seat].players, game.state.own_results[player.seat].players
        gains = zip(fielded.layers, part.layer_gains, strict=True)
        player.pending_layers = {bond: gain for bond, gain in gains if gain > 0}
    game.touch_all()


def cut_field_of(game: Game, player: Player) -> None:
    for field in open_fields(game):
        if field.spec.kind is FieldKind.NORMAL and field.seats == (player.seat,):
            game.events.append(FieldCut(field.battle_id, game.field_tick(game.state.now)))
