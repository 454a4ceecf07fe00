"""A row of the table of routes: who may call it, and a handler whose annotations give its types."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property, partial
from typing import Any, get_type_hints

import msgspec
from starlette.requests import Request
from starlette.routing import Route

from referee.admin.auditors import require_staff
from referee.admin.context import AdminContext
from referee.admin.roles import Role, player_actor
from referee.api.http import bearer, body, query, route
from rules.refusal import Code, RefusedError
from storage.ids import plain_id
from storage.players import player_by_token

Handler = Callable[..., Awaitable[object]]
TYPED_IDS = ("match", "player", "dispute")  # names in a path that people may type in either case


class Caller(StrEnum):
    """Who may call a route that needs no role."""

    ANYONE = auto()
    PLAYER = auto()


@dataclass(frozen=True)
class Endpoint:
    """The handler may take `context` (acting for the caller), `me` (a `PlayerRow`), `query`, `body`,
    `request`, and the names in the path. Its docstring describes the route.

    One that returns a whole response says what is in it: a type for JSON, or a media type.
    """

    method: str
    path: str
    caller: Caller | Role
    handler: Handler
    gives: Any = None

    @cached_property
    def types(self) -> dict[str, Any]:
        return get_type_hints(self.handler, include_extras=True)

    @property
    def answer(self) -> Any:
        return self.gives or self.types["return"]

    def route(self, context: AdminContext) -> Route:
        return route(self.method, self.path, partial(self._answer, context))

    async def _answer(self, context: AdminContext, request: Request) -> object:
        given = await self._admit(context, request) | {"request": request}
        for name, text in request.path_params.items():
            try:
                given[name] = msgspec.convert(
                    plain_id(text) if name in TYPED_IDS else text, self.types[name], strict=False
                )
            except msgspec.ValidationError:
                raise RefusedError(Code.NOT_FOUND, f"there is no {name} {text!r}") from None
        if "query" in self.types:
            given["query"] = query(request, self.types["query"])
        if "body" in self.types:
            given["body"] = await body(request, self.types["body"])
        return await self.handler(**{name: value for name, value in given.items() if name in self.types})

    async def _admit(self, context: AdminContext, request: Request) -> dict[str, object]:
        if isinstance(self.caller, Role):
            return {"context": context.acting_for(await require_staff(context, bearer(request), self.caller))}
        if self.caller is Caller.ANYONE:
            return {"context": context}
        player = await context.read(partial(player_by_token, token=bearer(request)))
        if player is None:
            raise RefusedError(Code.BAD_TOKEN, "this is no player's token")
        return {"context": context.acting_for(player_actor(player.id)), "me": player}
