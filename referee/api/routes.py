"""Every route under /api and /log, for a server to mount."""

import asyncio
import secrets
from functools import cache, partial
from typing import Any

from starlette.requests import Request
from starlette.routing import Route

from referee.admin.catalogue import OPERATIONS
from referee.admin.context import AdminContext
from referee.api import admins, auditors, devices, moderators, players, public_log, records, replays, standing
from referee.api.endpoints import Caller, Endpoint
from referee.api.http import bearer, body, route
from referee.api.invites import invite_endpoint
from referee.api.openapi import openapi_document
from referee.api.own_data import own_data_endpoints
from referee.settings import Settings
from rules.refusal import Code, RefusedError
from storage.tokens import token_hash

MODULES = (public_log, players, standing, devices, replays, records, auditors, moderators, admins)


def all_endpoints(settings: Settings) -> list[Endpoint]:
    """The public interface."""

    async def openapi() -> dict[str, Any]:
        """This document."""
        return await asyncio.to_thread(document)

    endpoints = [
        Endpoint("GET", "/api/openapi.json", Caller.ANYONE, openapi),
        invite_endpoint(settings.invite_only),
        *own_data_endpoints(),
        *(each for module in MODULES for each in module.ENDPOINTS),
    ]
    document = cache(partial(openapi_document, endpoints))
    return endpoints


def api_routes(context: AdminContext, settings: Settings, operator_token: str) -> list[Route]:
    known = {kind.__name__: kind for kind in OPERATIONS}

    async def operate(request: Request) -> object:
        if not secrets.compare_digest(token_hash(bearer(request)), token_hash(operator_token)):
            raise RefusedError(Code.BAD_TOKEN, "this is not the operator's token")
        kind = known.get(request.path_params["name"])
        if kind is None:
            raise RefusedError(Code.NOT_FOUND, "the running server does not know this command")
        return await (await body(request, kind)).run(context)

    public = (each.route(context) for each in all_endpoints(settings))
    return [*public, route("POST", "/api/operator/{name}", operate)]
