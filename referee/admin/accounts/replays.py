"""Who may watch which match, from which seat: its players, a link's holders, and anyone for a record."""

import re
import secrets
from typing import NamedTuple

from sqlalchemy import Connection

from referee.admin.disputes import require_seat
from rules.refusal import Code, RefusedError, require
from storage import replay_links
from storage.clock import now_ms
from storage.matches import find_match, seats_of
from storage.replay_links import ReplayLink
from storage.results import RecordRow, public_names, public_record

RECORD_LINK = re.compile(r"([0-9a-f]{19})-([0-3])")


class Viewpoint(NamedTuple):
    match: str
    seat: int
    names: dict[int, str]  # by seat, in the place of those that the match was played under


def own_viewpoint(player: str, match: str, db: Connection) -> Viewpoint:
    require_seat(db, match, player)
    row = find_match(db, match)
    require(row and row.ended is not None, Code.WRONG_PHASE, "a match can be watched again once it is over")
    return Viewpoint(match, next(each.seat for each in seats_of(db, [match]) if each.player == player), {})


def linked_viewpoint(link: str, db: Connection) -> Viewpoint:
    """A record names only those who are listed, and as they are called now: moderators rename players."""
    if found := replay_links.find_link(db, link):
        return own_viewpoint(found.player, found.match, db)
    named, now = RECORD_LINK.fullmatch(link), now_ms()
    if named and (record := public_record(db, named[1], int(named[2]), now)):
        people = {each.seat: each.player for each in seats_of(db, [record.match]) if each.player}
        public = public_names(db, list(people.values()), now)
        names = {seat: public.get(player, f"Player {seat + 1}") for seat, player in people.items()}
        return Viewpoint(record.match, record.seat, names)
    raise RefusedError(Code.NOT_FOUND, "this replay is no longer shared, or its link is incomplete")


def record_link(record: RecordRow) -> str:
    """It opens while the player is listed and the match is verified."""
    return f"{record.match}-{record.seat}"


def make_link(player: str, match: str, db: Connection) -> ReplayLink:
    """Gives the one that the player has for this match, if they have one."""
    own_viewpoint(player, match, db)
    replay_links.add_link(db, ReplayLink(match, player, secrets.token_hex(16), now_ms()))
    return replay_links.links_of(db, player, match)[0]
