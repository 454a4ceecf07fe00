"""What a moderator can see and do. Each act runs the operation that its command runs."""

from functools import partial
from typing import Annotated

from msgspec import Meta

from referee.admin import profiles
from referee.admin.acts import Reason
from referee.admin.appeals import AppealLine, AppealQuery, RuleOnAppeal, appeal_page
from referee.admin.bans import BanPlayer, UnbanPlayer
from referee.admin.builds import BuildFailure, build_failures
from referee.admin.context import AdminContext
from referee.admin.holds import ReviewHold
from referee.admin.invites import MAX_USES, CreateInvite, InviteLine, NewInvite, RevokeInvite, invite_lines
from referee.admin.listing import PageQuery, RowId
from referee.admin.live import RoomSummary
from referee.admin.player_edits import AddNote, RenamePlayer
from referee.admin.roles import Role
from referee.admin.rooms import CloseRoom, ListRooms
from referee.api.endpoints import Endpoint
from referee.api.http import Body
from referee.record.disputes import Decision
from storage.appeals import Appeal
from storage.players import Ban

Seconds = Annotated[int, Meta(ge=1, le=100 * 365 * 86_400)]


class WithReason(Body, frozen=True):
    reason: Reason


class BanOrder(WithReason, frozen=True):
    """Without `seconds` it is for ever. With `forFaults` it ends once their faults are set aside."""

    seconds: Seconds | None = None
    for_faults: bool = False


class RenameOrder(WithReason, frozen=True):
    name: str


class HoldReview(WithReason, frozen=True):
    ban: bool


class NewNote(Body, frozen=True):
    text: Reason


class AppealRuling(Body, frozen=True):
    decision: Decision
    note: Reason


class InviteOrder(Body, frozen=True):
    note: Reason = ""
    reason: Reason = ""
    uses: Annotated[int, Meta(ge=1, le=MAX_USES)] = 1
    seconds: Seconds | None = None


async def search_players(context: AdminContext, query: profiles.PlayerQuery) -> list[profiles.PlayerLine]:
    """A page of players with their signals, newest first unless it is sorted by one."""
    return await context.read(partial(profiles.player_page, query=query))


async def player_file(context: AdminContext, player: str) -> profiles.PlayerFile:
    """A player's signals, devices, appeals and private notes."""
    return await context.read(partial(profiles.player_file, player=player))


async def ban(context: AdminContext, player: str, body: BanOrder) -> Ban:
    """Bans a player, in place of any ban in force, and puts them out of their room."""
    return await BanPlayer(player, body.reason, body.seconds, body.for_faults).run(context)


async def unban(context: AdminContext, player: str, body: WithReason) -> bool:
    """Lifts a player's ban. False if none was in force."""
    return await UnbanPlayer(player, body.reason).run(context)


async def rename(context: AdminContext, player: str, body: RenameOrder) -> str:
    """Renames a player, who cannot take the old name again."""
    return await RenamePlayer(player, body.name, body.reason).run(context)


async def add_note(context: AdminContext, player: str, body: NewNote) -> None:
    """Adds a note that only moderators read."""
    await AddNote(player, body.text).run(context)


async def review_hold(context: AdminContext, player: str, body: HoldReview) -> Ban | None:
    """Gives a ban that was held, or sets its faults aside."""
    return await ReviewHold(player, body.ban, body.reason).run(context)


async def holds(context: AdminContext) -> list[profiles.HoldLine]:
    """The automatic bans that wait for review, oldest first."""
    return await context.read(profiles.hold_lines)


async def builds(context: AdminContext) -> list[BuildFailure]:
    """The faults of the last 30 days, by client build and way of failing."""
    return await context.read(build_failures)


async def appeals(context: AdminContext, query: AppealQuery) -> list[AppealLine]:
    """A page of appeals. Open ones come oldest first, and any other list newest first."""
    return await context.read(partial(appeal_page, query=query))


async def rule_on_appeal(context: AdminContext, appeal: RowId, body: AppealRuling) -> Appeal:
    """Upholds an appeal, which lifts its ban, or rejects it."""
    return await RuleOnAppeal(appeal, body.decision, body.note).run(context)


async def moderation_log(context: AdminContext, query: profiles.LogQuery) -> list[profiles.LogLine]:
    """A page of the moderation log, newest first."""
    return await context.read(partial(profiles.log_page, query=query))


async def invites(context: AdminContext, query: PageQuery) -> list[InviteLine]:
    """A page of invites, newest first."""
    return await context.read(partial(invite_lines, offset=query.offset, limit=query.limit))


async def create_invite(context: AdminContext, body: InviteOrder) -> NewInvite:
    """Makes an invite. Its code is shown once."""
    return await CreateInvite(body.note, body.uses, body.seconds, body.reason).run(context)


async def revoke_invite(context: AdminContext, invite: str, body: WithReason) -> None:
    """Revokes an invite. Those who have used it stay."""
    await RevokeInvite(invite, body.reason).run(context)


async def rooms(context: AdminContext, query: PageQuery) -> list[RoomSummary]:
    """A page of the open rooms of all nodes."""
    return await ListRooms(query.offset, query.limit).run(context)


async def close_room(context: AdminContext, room: str, body: WithReason) -> None:
    """Closes a room. Its match is sealed as it stands."""
    await CloseRoom(room, body.reason).run(context)


ENDPOINTS = tuple(
    Endpoint(method, f"/api/moderation/{path}", Role.MODERATOR, handler)
    for method, path, handler in (
        ("GET", "players", search_players),
        ("GET", "players/{player}", player_file),
        ("POST", "players/{player}/ban", ban),
        ("POST", "players/{player}/unban", unban),
        ("POST", "players/{player}/rename", rename),
        ("POST", "players/{player}/notes", add_note),
        ("POST", "players/{player}/hold", review_hold),
        ("GET", "holds", holds),
        ("GET", "builds", builds),
        ("GET", "appeals", appeals),
        ("POST", "appeals/{appeal}/ruling", rule_on_appeal),
        ("GET", "log", moderation_log),
        ("GET", "invites", invites),
        ("POST", "invites", create_invite),
        ("POST", "invites/{invite}/revoke", revoke_invite),
        ("GET", "rooms", rooms),
        ("POST", "rooms/{room}/close", close_room),
    )
)
