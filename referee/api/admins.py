"""What only an admin can see and do."""

from referee.admin.acts import Reason
from referee.admin.auditors import AddAuditor, RevokeAuditor, SetRole
from referee.admin.context import AdminContext
from referee.admin.erasure import Erased, ErasePlayer
from referee.admin.live import Drained
from referee.admin.roles import Role
from referee.admin.rooms import Drain, NodeLine, node_lines
from referee.admin.webhooks import WebhookLine, webhook_lines
from referee.api.endpoints import Endpoint
from referee.api.http import Body
from referee.api.moderators import WithReason
from storage.auditors import Auditor, list_auditors


class StaffOrder(Body, frozen=True):
    name: str
    role: Role
    reason: Reason = ""


class RevokeOrder(WithReason, frozen=True):
    name: str


class DrainOrder(WithReason, frozen=True):
    on: bool = True


async def erase_player(context: AdminContext, player: str, body: WithReason) -> Erased:
    """Erases a player's names, notes and addresses. Their matches still audit, and their bans hold."""
    return await ErasePlayer(player, reason=body.reason).run(context)


async def staff(context: AdminContext) -> list[Auditor]:
    """Everyone who has, or had, a token."""
    return await context.read(list_auditors)


async def issue_token(context: AdminContext, body: StaffOrder) -> str:
    """Issues a token, which is shown once."""
    return await AddAuditor(body.name, body.role, body.reason).run(context)


async def set_role(context: AdminContext, body: StaffOrder) -> None:
    """Gives a token another role."""
    await SetRole(body.name, body.role, body.reason).run(context)


async def revoke_token(context: AdminContext, body: RevokeOrder) -> None:
    """Ends a token at once."""
    await RevokeAuditor(body.name, body.reason).run(context)


async def nodes(context: AdminContext) -> list[NodeLine]:
    """The running servers."""
    return await node_lines(context)


async def drain(context: AdminContext, node: str, body: DrainOrder) -> Drained:
    """Tells a server to start nothing new and to hand its rooms over, or takes that back."""
    return await Drain(body.on, node, body.reason).run(context)


async def webhooks(context: AdminContext) -> list[WebhookLine]:
    """The webhooks and their queues. Only `referee webhooks` changes them."""
    return await context.read(webhook_lines)


ENDPOINTS = tuple(
    Endpoint(method, f"/api/admin/{path}", Role.ADMIN, handler)
    for method, path, handler in (
        ("POST", "players/{player}/erase", erase_player),
        ("GET", "staff", staff),
        ("POST", "staff", issue_token),
        ("POST", "staff/role", set_role),
        ("POST", "staff/revoke", revoke_token),
        ("GET", "nodes", nodes),
        ("POST", "nodes/{node}/drain", drain),
        ("GET", "webhooks", webhooks),
    )
)
