"""What every token of the console may do beside reading matches."""

from functools import partial

from referee.admin.context import AdminContext
from referee.admin.disputes import Judgement, rule
from referee.admin.profiles import PlayerHistory, player_history
from referee.admin.roles import Actor, Role
from referee.api.endpoints import Endpoint
from referee.record.disputes import Case


async def whoami(context: AdminContext) -> Actor:
    """The name and the role of the token."""
    return context.actor


async def history(context: AdminContext, player: str) -> PlayerHistory:
    """A player's names, verdicts, faults and bans."""
    return await context.read(partial(player_history, player=player))


async def rule_on_dispute(context: AdminContext, dispute: str, body: Judgement) -> Case:
    """Upholds or rejects a dispute. An upheld one sets aside the player's faults in that battle."""
    return await rule(context, dispute, body)


ENDPOINTS = (
    Endpoint("GET", "/api/audit/me", Role.AUDITOR, whoami),
    Endpoint("GET", "/api/audit/players/{player}", Role.AUDITOR, history),
    Endpoint("POST", "/api/audit/disputes/{dispute}/rulings", Role.AUDITOR, rule_on_dispute),
)
