"""Looking at other fields and boards. It changes nothing, and so is not logged."""

import logging
from collections.abc import Callable

from msgspec import Struct

from referee.host.battles import Battles
from referee.host.views import Viewer
from referee.protocol.match import UnitStats, Watch
from rules.api import Match, may_watch, scout_view, unit_stats
from rules.match.views import ScoutView, UnitStatsView
from rules.refusal import Code, RefusedError, require
from sim.build import Kernel

log = logging.getLogger(__name__)

BOARD_PREFIX = "n:"


def look(
    match: Match, kernel: Kernel, battles: Battles, viewer: Viewer, request: Watch | UnitStats
) -> Struct | None:
    if isinstance(request, Watch):
        return _watch(match, battles, viewer, request)
    return read_only(lambda: _stats(match, kernel, viewer, request))


def read_only(build: Callable[[], Struct]) -> Struct:
    """A fault in something that only reads the match need not end it."""
    try:
        return build()
    except RefusedError:
        raise
    except Exception as error:
        log.exception("a view failed")
        raise RefusedError(Code.INTERNAL, "the server could not build that view") from error


def _watch(match: Match, battles: Battles, viewer: Viewer, request: Watch) -> ScoutView | None:
    """In a battle the field's authority answers; between battles this returns a board."""
    if match.battles is None:
        field_id = request.field_id or ""
        require(field_id.startswith(BOARD_PREFIX), Code.BAD_TARGET, "no such field")
        return scout_view(match, _living_seat(match, field_id.removeprefix(BOARD_PREFIX)))
    for field in match.battles.fields:
        if field.field_id == request.field_id or (request.field_id is None and viewer.seat in field.seats):
            may_watch(match, viewer.seat, field)
            battles.watch(viewer, field.field_id)
            return None
    raise RefusedError(Code.BAD_TARGET, "no such field")


def _stats(match: Match, kernel: Kernel, viewer: Viewer, request: UnitStats) -> UnitStatsView:
    seat = viewer.seat if request.player_id is None else _living_seat(match, request.player_id)
    if seat is None:
        raise RefusedError(Code.NOT_SEATED, "a spectator must name a playerId")
    return unit_stats(match, seat, kernel.engine, seat == viewer.seat)


def _living_seat(match: Match, player_id: str) -> int:
    for seat, each in enumerate(match.setup.seats):
        if each.player_id == player_id and match.player(seat).alive:
            return seat
    raise RefusedError(Code.BAD_TARGET, "no such player is still in the match")
