"""A player's own list of matches, which says how each ended for them."""

from contextlib import suppress

import msgspec
from sqlalchemy import Connection

from referee.admin.listing import MatchLine, MatchQuery, match_filter, match_lines
from referee.protocol import canonical
from referee.protocol.receipts import Receipt, SealKind
from referee.record.errors import RecordError
from referee.record.results import logged_result_rows
from storage.errors import DamagedError
from storage.logs import read_log
from storage.matches import search_matches
from storage.results import results_in


class OwnEnding(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    """From the player's row of the result."""

    left: bool
    victory: bool
    eliminated_round: int | None


class OwnMatch(MatchLine, frozen=True, kw_only=True):
    reason: str | None = None  # of the seal
    own: OwnEnding | None = None  # of a match that was played out


def own_match_page(connection: Connection, query: MatchQuery) -> list[OwnMatch]:
    rows, player = search_matches(connection, match_filter(query)), query.player or ""
    results = {each.match: each for each in results_in(connection, player, [row.id for row in rows])}
    page = []
    for row, line in zip(rows, match_lines(connection, rows), strict=True):
        reason, result = None, results.get(row.id)
        with suppress(ValueError, DamagedError, RecordError):  # a damaged match is still listed
            seal = canonical.decode(row.receipt, Receipt).statement if row.receipt else None
            reason = seal and seal.reason
            if result is None and seal and seal.ending is not SealKind.CLOSED:
                # It is from before an upgrade, and the background audit has yet to index it.
                logged = logged_result_rows(read_log(connection, row.id))
                result = next((each for each in logged if each.player == player), None)
        own = msgspec.convert(result, OwnEnding, from_attributes=True) if result else None
        page.append(OwnMatch(**msgspec.structs.asdict(line), reason=reason, own=own))
    return page
