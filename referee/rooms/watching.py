"""Looking at other fields and boards. It changes nothing, and so is not logged."""

from referee.protocol.match import UnitStats, Watch
from referee.rooms.battles import Battles
from referee.rooms.screens import Viewer
from rules.match.match import Match
from rules.match.private_views import may_watch, scout_view
from rules.match.sheets import unit_stats
from rules.match.views import ScoutView, UnitStatsView
from rules.refusal import Code, RefusedError, require
from sim.build import Kernel

BOARD_PREFIX = "n:"


def watch(match: Match, battles: Battles, viewer: Viewer, request: Watch) -> ScoutView | None:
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


def stats(match: Match, kernel: Kernel, viewer: Viewer, request: UnitStats) -> UnitStatsView:
    seat = viewer.seat if request.player_id is None else _living_seat(match, request.player_id)
    if seat is None:
        raise RefusedError(Code.NOT_SEATED, "a spectator must name a playerId")
    return unit_stats(match, seat, kernel.engine, seat == viewer.seat)


def _living_seat(match: Match, player_id: str) -> int:
    for seat, each in enumerate(match.setup.seats):
        if each.player_id == player_id and match.player(seat).alive:
            return seat
    raise RefusedError(Code.BAD_TARGET, "no such player is still in the match")
