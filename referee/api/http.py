"""JSON in and out, bearer tokens, and refusals as HTTP answers."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

import msgspec
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from referee.addresses import subscriber_of
from referee.admin.operator import Problem
from referee.record.errors import RecordError, UnreadableError
from rules.refusal import Code, RefusedError
from storage.errors import DamagedError, StorageError

T = TypeVar("T")

JSON = "application/json"
BYTES = "application/octet-stream"
MAX_BODY_BYTES = 64 * 1024
STATUS: dict[str, int] = {
    Code.BAD_TOKEN: 401,
    Code.FORBIDDEN: 403,
    Code.NOT_FOUND: 404,
    Code.WRONG_PHASE: 409,
    Code.STALE: 409,
    Code.DAMAGED: 409,
    Code.LIMIT: 429,
    Code.BUSY: 503,
}
HEADERS = {"cache-control": "no-store", "x-content-type-options": "nosniff"}


class Body(msgspec.Struct, frozen=True, rename="camel", forbid_unknown_fields=True):
    pass


def route(method: str, path: str, handler: Callable[[Request], Awaitable[object]]) -> Route:
    """The handler returns a value to send as JSON, or a whole response."""

    async def endpoint(request: Request) -> Response:
        try:
            if any(
                "\0" in str(part) for part in (*request.path_params.values(), *request.query_params.values())
            ):
                raise RefusedError(Code.BAD_MSG, "the address holds a null character")
            answer = await handler(request)
        except RefusedError as refusal:
            return _refuse(refusal.code, refusal.message)
        except (DamagedError, RecordError, UnreadableError) as error:
            return _refuse(Code.DAMAGED, str(error))
        except StorageError:  # its text may name hosts and paths; the health check gives operators the cause
            return _refuse(Code.BUSY, "the database is not available; try again shortly")
        return answer if isinstance(answer, Response) else _json(answer)

    return Route(path, endpoint, methods=[method])


def download(data: bytes, media_type: str, name: str) -> Response:
    headers = HEADERS | {"content-disposition": f'attachment; filename="{name}"'}
    return Response(data, media_type=media_type, headers=headers)


def bearer(request: Request) -> str:
    scheme, _, token = request.headers.get("authorization", "").partition(" ")
    if scheme.lower() != "bearer" or not token:
        raise RefusedError(Code.BAD_TOKEN, "send a token as `Authorization: Bearer TOKEN`")
    return token.strip()


def address_of(request: Request) -> str:
    """What the limits count its sender by."""
    return subscriber_of(request.client.host if request.client else "")


async def body(request: Request, kind: type[T]) -> T:
    data = b""
    try:
        async for chunk in request.stream():
            data += chunk
            if len(data) > MAX_BODY_BYTES:
                raise RefusedError(
                    Code.BAD_MSG, f"the body is larger than the limit of {MAX_BODY_BYTES} bytes"
                )
        return msgspec.json.decode(data, type=kind)
    except (ValueError, RecursionError, ClientDisconnect) as error:
        raise RefusedError(Code.BAD_MSG, f"bad body: {error}") from None


def query(request: Request, kind: type[T]) -> T:
    try:
        return msgspec.convert(dict(request.query_params), kind, strict=False)
    except msgspec.ValidationError as error:
        raise RefusedError(Code.BAD_MSG, f"bad query: {error}") from None


def _json(value: object, status: int = 200) -> Response:
    return Response(msgspec.json.encode(value), status, HEADERS, JSON)


def _refuse(code: Code, msg: str) -> Response:
    response = _json(Problem(code, msg), STATUS.get(code, 400))
    if code == Code.BAD_TOKEN:
        response.headers["www-authenticate"] = "Bearer"
    return response
