"""A player's own list of matches, which says how each ended for them."""

from contextlib import suppress

import msgspec
from sqlalchemy import Connection

from referee.admin.listing import MatchLine, MatchQuery, match_page
from referee.protocol import canonical
from referee.protocol.receipts import Receipt
from referee.record.entries import logged_result
from referee.record.errors import RecordError
from storage.errors import DamagedError
from storage.logs import read_log
from storage.matches import find_match


class OwnEnding(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    """From the player's row of the result."""

    left: bool
    victory: bool
    eliminated_round: int | None


class OwnMatch(MatchLine, frozen=True, kw_only=True):
    reason: str | None = None  # of the seal
    own: OwnEnding | None = None  # of a match that was played out


def own_match_page(connection: Connection, query: MatchQuery) -> list[OwnMatch]:
    return [_own_match(connection, line, query.player) for line in match_page(connection, query)]


def _own_match(connection: Connection, line: MatchLine, player: str | None) -> OwnMatch:
    reason = own = None
    row = find_match(connection, line.id)
    if row and row.receipt:
        with suppress(ValueError, DamagedError, RecordError):  # a damaged match is still listed
            reason = canonical.decode(row.receipt, Receipt).statement.reason
            rows = (logged_result(read_log(connection, line.id)) or {}).get("players", ())
            own = next(
                (msgspec.convert(each, OwnEnding) for each in rows if each.get("playerId") == player), None
            )
    return OwnMatch(**msgspec.structs.asdict(line), reason=reason, own=own)
