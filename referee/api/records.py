"""Leaderboards and profiles, and a player's choice to be listed in them."""

from functools import partial

from referee.admin.accounts import records
from referee.admin.accounts.records import BoardQuery, Profile, RecordLine
from referee.admin.context import AdminContext
from referee.api.endpoints import Caller, Endpoint
from referee.api.http import Body
from storage.players import PlayerRow
from storage.results import BoardCount, set_listed


class Listing(Body, frozen=True):
    listed: bool


async def leaderboards(context: AdminContext) -> list[BoardCount]:
    """Each pack, mode and difficulty on which a listed player has a verified match, the latest first."""
    return await context.read(records.listed_boards)


async def leaderboard(context: AdminContext, query: BoardQuery) -> list[RecordLine]:
    """A page of the listed players' best verified matches on one board, best first."""
    return await context.read(partial(records.leaderboard, query))


async def public_profile(context: AdminContext, player: str) -> Profile:
    """The records of a player who is listed."""
    return await context.read(partial(records.public_profile, player))


async def own_profile(context: AdminContext, me: PlayerRow) -> Profile:
    """The player's own records, listed or not."""
    return await context.read(partial(records.profile, me))


async def choose_listing(context: AdminContext, me: PlayerRow, body: Listing) -> None:
    """While a player is listed, anyone sees their name, profile and the replays of their verified matches."""
    await context.write(partial(set_listed, player=me.id, listed=body.listed))


ENDPOINTS = (
    Endpoint("GET", "/api/leaderboards", Caller.ANYONE, leaderboards),
    Endpoint("GET", "/api/leaderboard", Caller.ANYONE, leaderboard),
    Endpoint("GET", "/api/profiles/{player}", Caller.ANYONE, public_profile),
    Endpoint("GET", "/api/me/profile", Caller.PLAYER, own_profile),
    Endpoint("PUT", "/api/me/listing", Caller.PLAYER, choose_listing),
)
