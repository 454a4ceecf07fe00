"""A sealed match as a player, or whoever has their link, may watch it.

It holds no player's id, room code, verdict or note, and only one seat's shop.
"""

from collections.abc import Mapping

import msgspec

from referee.audit import views
from referee.audit.captions import Captions
from referee.audit.queue import JobContext
from referee.audit.shown import FIGHTING
from referee.audit.timeline import MatchTimeline
from referee.audit.views import View
from referee.record.bundle import MatchBundle
from referee.record.entries import Kind, State, read_entry, read_header
from referee.record.texts import by_hash, named_seats
from rules.api import Act, Match, Step, private_view, scout_view
from rules.match.views import Phase, PieceView, SlotView, TerrainView
from rules.refusal import Code, require
from sim.result import Counters
from storage.logs import Record

MOST_STEPS = 150  # of one round; after them only the last is kept
PLAYED_FROM = ("sim_id", "module", "layout", "pack", "state", "spec", "result")


class ShopStep(View, frozen=True, kw_only=True):
    """What the seat had after one of its moves, or as prep began."""

    text: str | None
    funds: int
    level: int
    slots: tuple[SlotView | None, ...]
    offer: tuple[SlotView, ...]
    hand: tuple[PieceView, ...]
    board: tuple[PieceView, ...]


class ReplayBoard(View, frozen=True, kw_only=True):
    terrain: TerrainView
    units: tuple[PieceView, ...]
    fighters: dict[str, str]


class ReplayField(View, frozen=True, kw_only=True):
    battle_id: str
    kind: str | None
    seats: list[int]
    outcome: Counters


class ReplayRound(View, frozen=True, kw_only=True):
    round: int
    lp: tuple[int, ...]  # by seat, at its end
    team_lp: int | None
    battles: list[ReplayField]
    boards: dict[int, ReplayBoard]  # by seat, as the fighting began; these two need today's rules
    steps: list[ShopStep]


class ReplaySeat(View, frozen=True, kw_only=True):
    name: str
    is_bot: bool


class ReplayView(View, frozen=True, kw_only=True):
    mode: str
    started: int
    ending: str
    pack: str
    seat: int  # whose shop it shows
    seats: list[ReplaySeat]
    rounds: list[ReplayRound]


class _Watcher:
    """Gathers the boards and one seat's steps. Each round counts once a state record has confirmed it."""

    def __init__(self, log: list[Record], seat: int) -> None:
        self.boards: dict[int, dict[int, ReplayBoard]] = {}
        self.steps: dict[int, list[ShopStep]] = {}
        self._unconfirmed: list[ShopStep] = []
        self._captions = Captions(log)
        self._seat = seat
        self._round = 0

    def __call__(self, record: Record, match: Match, step: Step) -> None:
        self._captions(record, match, step)
        if record.kind == Kind.STATE:
            self._confirm(match)
        elif record.kind == Kind.INPUT and self._unconfirmed and match.phase is Phase.PREP:
            given = read_entry(record)
            if isinstance(given, Act) and given.seat == self._seat:
                del self._unconfirmed[MOST_STEPS:]
                self._note(match, self._captions.by_seq[record.seq])

    def _confirm(self, match: Match) -> None:
        self.steps.setdefault(self._round, []).extend(self._unconfirmed)
        self._unconfirmed, self._round = [], match.round
        if match.phase is Phase.PREP:
            self._note(match, None)
        elif match.phase in FIGHTING and match.round not in self.boards:
            alive = (seat for seat in range(len(match.lives())) if match.player(seat).alive)
            self.boards[match.round] = {
                seat: msgspec.convert(scout_view(match, seat), ReplayBoard, from_attributes=True)
                for seat in alive
            }

    def _note(self, match: Match, text: str | None) -> None:
        view = private_view(match, self._seat)
        if view.alive:
            shop, held = view.shop, (*view.hand, *view.temp, *view.waiting)
            step = ShopStep(
                text=text,
                funds=view.funds,
                level=shop.level,
                slots=shop.slots,
                offer=shop.reward_offer.slots if shop.reward_offer else (),
                hand=tuple(filter(None, held)),
                board=view.board,
            )
            self._unconfirmed.append(step)


def replay(context: JobContext, match: str, seat: int, names: Mapping[int, str]) -> bytes:
    """A `ReplayView` as JSON. `names` are shown in the place of those seats' own."""
    bundle = _sealed(context, match)
    return context.kept_view(bundle, ("replay", seat, names), lambda: _replay(context, bundle, seat, names))


def replay_battle(context: JobContext, match: str, battle_id: str) -> views.BattleView:
    """As an auditor sees it, but with nothing of what clients reported."""
    view = views.battle_view(_sealed(context, match), battle_id, context.resources)
    return views.BattleView(
        **{name: getattr(view, name) for name in PLAYED_FROM},
        battle=msgspec.structs.replace(view.battle, verdicts=[]),
        actual=[],
        claimed=[],
        first_divergence=None,
    )


def _sealed(context: JobContext, match: str) -> MatchBundle:
    bundle = context.bundle(match)
    require(bundle.sealed, Code.WRONG_PHASE, "a match can be watched again once it is over")
    return bundle


def _replay(context: JobContext, bundle: MatchBundle, seat: int, names: Mapping[int, str]) -> ReplayView:
    header, watcher = read_header(bundle.log), _Watcher(bundle.log, seat)
    timeline = MatchTimeline(bundle, header, context.resources, watcher)
    ends = {entry.round: entry for _, entry in timeline.entries if isinstance(entry, State) and entry.round}
    fields: dict[int, list[ReplayField]] = {}
    for line in map(views.battle_line, timeline.battles.values()):
        if line.outcome is not None:
            field = msgspec.convert(line, ReplayField, from_attributes=True)
            fields.setdefault(line.round, []).append(field)
    return ReplayView(
        mode=header.mode,
        started=header.started,
        ending=read_entry(bundle.log[-1]).statement.ending,
        pack=header.pack,
        seat=seat,
        seats=[
            ReplaySeat(name=names.get(number, each.name), is_bot=not each.player)
            for number, each in enumerate(named_seats(header, by_hash(bundle.texts)))
        ],
        rounds=[
            ReplayRound(
                round=number,
                lp=end.lp,
                team_lp=end.team_lp,
                battles=fields.get(number, []),
                boards=watcher.boards.get(number, {}),
                steps=watcher.steps.get(number, []),
            )
            for number, end in ends.items()
        ],
    )
