"""Every route under /api, for a server to mount."""

import secrets
from collections.abc import Iterable
from typing import Any

from starlette.requests import Request
from starlette.routing import Route

from referee.admin.context import AdminContext
from referee.admin.operator import Operation
from referee.admin.record_operations import OPERATIONS
from referee.api.auditors import AuditorRoutes
from referee.api.http import bearer, body, route
from referee.api.players import PlayerRoutes
from rules.refusal import Code, RefusedError
from storage.keys import list_keys
from storage.tokens import token_hash


def api_routes(
    office: AdminContext, operator_token: str, operations: Iterable[type[Operation[Any]]] = ()
) -> list[Route]:
    """`operations` are the server's own; those on the record are always there."""
    known = {kind.__name__: kind for kind in (*OPERATIONS, *operations)}

    async def operate(request: Request) -> object:
        if not secrets.compare_digest(token_hash(bearer(request)), token_hash(operator_token)):
            raise RefusedError(Code.BAD_TOKEN, "this is not the operator's token")
        kind = known.get(request.path_params["name"])
        if kind is None:
            raise RefusedError(Code.NOT_FOUND, "the running server does not know this command")
        return await (await body(request, kind)).run(office)

    async def keys(_: Request) -> object:
        return await office.read(list_keys)

    return [
        route("GET", "/api/keys", keys),
        route("POST", "/api/operator/{name}", operate),
        *PlayerRoutes(office).routes(),
        *AuditorRoutes(office).routes(),
    ]
