"""Every route under /api and /log, for a server to mount."""

import secrets

from starlette.requests import Request
from starlette.routing import Route

from referee.admin.catalogue import OPERATIONS
from referee.admin.context import AdminContext
from referee.admin.keys import listed_keys
from referee.api import admins, moderators, staff, standing
from referee.api.auditors import AuditorRoutes
from referee.api.http import bearer, body, route
from referee.api.players import PlayerRoutes
from referee.api.public_log import public_log_routes
from rules.refusal import Code, RefusedError
from storage.tokens import token_hash


def api_routes(context: AdminContext, operator_token: str) -> list[Route]:
    known = {kind.__name__: kind for kind in OPERATIONS}

    async def operate(request: Request) -> object:
        if not secrets.compare_digest(token_hash(bearer(request)), token_hash(operator_token)):
            raise RefusedError(Code.BAD_TOKEN, "this is not the operator's token")
        kind = known.get(request.path_params["name"])
        if kind is None:
            raise RefusedError(Code.NOT_FOUND, "the running server does not know this command")
        return await (await body(request, kind)).run(context)

    async def keys(_: Request) -> object:
        return await context.read(listed_keys)

    return [
        route("GET", "/api/keys", keys),
        route("POST", "/api/operator/{name}", operate),
        *(
            each.route(context)
            for each in (*standing.ENDPOINTS, *staff.ENDPOINTS, *moderators.ENDPOINTS, *admins.ENDPOINTS)
        ),
        *public_log_routes(context),
        *PlayerRoutes(context).routes(),
        *AuditorRoutes(context).routes(),
    ]
