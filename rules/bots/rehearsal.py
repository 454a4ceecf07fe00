"""Trying layouts in the real kernel, with a seed of the bot's own, and keeping the best."""

from collections import Counter
from itertools import count

from msgspec.structs import replace

from rules.bots.field import model_field
from rules.bots.layout import Layout, Style, Unit, plan_layout
from rules.bots.neighbours import preferences_of
from rules.bots.posts import Post
from rules.bots.squad import Squad
from rules.bots.thought import Thought
from rules.bots.units import damage_rate
from rules.match import boss, specs
from rules.match.lineup import NO_OWNER
from rules.pack.roster import Placement
from rules.player import terrain
from rules.state.game import Game
from rules.state.player import Piece, PieceKind, Player, Tally
from sim.battle import Battle
from sim.engine import Engine
from sim.grid import Tile
from sim.kernel.limits import MAX_PLACED
from sim.result import BattleResult
from sim.spec import TICKS_PER_SECOND, BattleSpec, FieldKind
from sim.start import starting_record

LAYOUTS_REHEARSED = 2
STYLES = tuple(Style(depth) for depth in (0.3, 1.6, -1.2, 4, -4))
BOSS_STYLES = (Style(depth=-1.2, leader=10), Style(depth=-4, leader=1))
BOSS_TICKS = 30 * TICKS_PER_SECOND  # enough to see how much fire reaches the leader
LEAK_CHECK_TICKS = 20 * TICKS_PER_SECOND
LIFE_POINT_SHARE = 0.015  # of the damage to a leader, that one life point is worth


class Rehearsal(Thought):
    """Built on the event loop, where it copies what it needs out of the match."""

    def __init__(self, squad: Squad, seed: int, in_doubt: bool) -> None:
        """Unless it is `in_doubt`, it takes its first plan without a battle."""
        game, player = squad.valuation.game, squad.valuation.player
        ground = terrain.terrain(game, player)
        self.layout: Layout | None = None
        self.summons = _summons(squad)
        self.costs: list[float] = []  # of each layout that was played
        self._geometry, self._side = game.pack.match.geometry, ground.side
        pieces = [*squad.team, *self.summons]
        self._place = specs.field_mates(game, player).index(player)
        self._in_doubt = in_doubt
        self._spec = _spec_with(game, player, pieces if in_doubt else [], seed)
        partners = [each for each in self._spec.players if each.seat != player.seat]
        taken = {unit.tile for partner in partners for unit in partner.units}
        free = {
            placement: tuple(tile for tile in tiles if self._on_map(tile) not in taken)
            for placement, tiles in ground.tiles.items()
        }
        self._usable = free[Placement.ANY]
        self._units = [_unit(squad, each, free[terrain.placement_of(game, player, each)]) for each in pieces]

    def _on_map(self, tile: Tile) -> Tile:
        return terrain.map_tile(self._geometry, self._side, tile)

    def run(self, engine: Engine) -> None:
        field = model_field(self._spec, self._geometry, self._side, self._usable)
        tried: list[Layout] = []
        leaky: dict[int, float] = {}
        for style in BOSS_STYLES if self._spec.kind is FieldKind.BOSS else STYLES:
            layout = plan_layout(field, self._units, style._replace(leaky=leaky))
            if layout in tried:
                continue
            tried.append(layout)
            # Set at once, so that a kernel fault still leaves a layout to play.
            self.layout = self.layout or layout
            if not self._in_doubt:
                break
            least = min(self.costs, default=None)
            result = self._play(engine, layout, least)
            cost = self._cost(result)
            self.costs.append(cost)
            if least is None or cost < least:
                self.layout = layout
            if cost == 0 or len(tried) == LAYOUTS_REHEARSED:
                break
            for route, leaks in Counter(
                self._spec.spawns[leak.spawn].route for leak in result.leaked
            ).items():
                leaky[route] = leaky.get(route, 1) + 2 * leaks / len(result.leaked)

    def _cost(self, result: BattleResult) -> float:
        if self._spec.kind is not FieldKind.BOSS:
            return len(result.leaked)
        return -(1 + result.counters.by[self._place]) * (1 - LIFE_POINT_SHARE) ** result.counters.life_lost

    def _play(self, engine: Engine, layout: Layout, to_beat: float | None) -> BattleResult:
        """Gives up on a layout that has already leaked as much as the best."""
        players = list(self._spec.players)
        mine = players[self._place]
        uids = {unit.uid: unit for unit in mine.units}
        # In the order of deployment, which decides whom ranged enemies shoot at.
        order = sorted(layout, key=lambda uid: (uid < 0, -layout[uid].tile[0], layout[uid].tile[1]))
        units = [
            replace(
                uids[uid],
                tile=self._on_map(layout[uid].tile),
                facing=terrain.map_facing(self._side, layout[uid].facing),
            )
            for uid in order
        ]
        guests = [unit for unit in mine.units if unit.owner == NO_OWNER]
        players[self._place] = replace(mine, units=(*units, *guests)[:MAX_PLACED])
        battle = Battle(engine, starting_record(replace(self._spec, players=tuple(players))))
        if to_beat is None or not self._spec.time_limit:
            battle.play(self._spec.time_limit or BOSS_TICKS)
        else:
            for tick in range(LEAK_CHECK_TICKS, self._spec.time_limit + LEAK_CHECK_TICKS, LEAK_CHECK_TICKS):
                battle.play(tick)
                if battle.finished or battle.checkpoint.counters.leaks >= to_beat:
                    break
        return battle.result()


def _spec_with(game: Game, player: Player, pieces: list[Piece], seed: int) -> BattleSpec:
    """The coming battle with these pieces. For now each has a tile of its own, off the map."""
    board = [replace(piece, tile=(-1 - index, 0)) for index, piece in enumerate(pieces)]
    players = [
        replace(mate, board=board) if mate is player else _as_seen(mate)
        for mate in specs.field_mates(game, player)
    ]
    pool = boss.field_pool(game, players) if game.in_boss_round else 0
    return specs.build_spec(game, players, specs.round_wave_for(game, players), seed, pool=pool, preview=True)


def _as_seen(mate: Player) -> Player:
    """Without what only its owner sees."""
    return replace(mate, hand=[], temp=[], waiting=[], lasting=[], funds=0, round_tally=Tally())


def _summons(squad: Squad) -> list[Piece]:
    """Those that the team will have once it is deployed, under uids that no real piece has."""
    roster, uids = squad.valuation.roster, count(-1, -1)
    return [
        Piece(next(uids), PieceKind.SUMMON, key, owner=owner.uid)
        for owner in squad.team
        for key, number in roster.summons(owner.id, owner.elite).items()
        for _ in range(number)
    ]


def _unit(squad: Squad, piece: Piece, tiles: tuple[Tile, ...]) -> Unit:
    valuation, threat = squad.valuation, squad.valuation.threat._replace(flying=0)
    if piece.kind is PieceKind.SUMMON:
        kit, reach = valuation.roster.summon_kit(piece.id, False), valuation.game.pack.summons[piece.id].reach
        return Unit(piece.uid, kit, damage_rate(kit, threat), tiles, None, piece.owner, reach)
    kit = valuation.roster.kit(piece.id, piece.elite)
    post = Post(piece.tile, piece.facing) if piece.tile else None
    rate = valuation.boost * damage_rate(kit, threat, valuation.boost)
    preferences = preferences_of(kit, valuation.roster.operators[piece.id].trait)
    return Unit(piece.uid, kit, rate, tiles, post, preferences=preferences)
