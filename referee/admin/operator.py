"""Operator commands that write: run directly, or by the live server so that SQLite keeps one writer."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, ClassVar, Generic, TypeVar, cast, get_type_hints

import msgspec

from referee.admin.context import AdminContext
from referee.record.files import write_file
from referee.record.keys import Keyring
from referee.record.public_log.beginning import begin_log
from rules.refusal import Code, RefusedError
from storage.copying import is_backup
from storage.database import Database, database_url
from storage.errors import InUseError, StorageError
from storage.keys import published_key

if TYPE_CHECKING:
    from httpx import Response

R = TypeVar("R")

ADDRESS_FILE = "server.json"
CONNECT_SECONDS = 5
ANSWER_SECONDS = 3600  # pruning a large database is slow


class Operation(msgspec.Struct, Generic[R], frozen=True, rename="camel", forbid_unknown_fields=True):
    """Its fields are its arguments. It travels under its class name, and `run` must annotate its result."""

    creates_database: ClassVar[bool] = False  # whether it makes sense before a server has ever run

    async def run(self, context: AdminContext) -> R:
        """Raises `RefusedError` for whatever the operator should be told."""
        raise NotImplementedError


class Address(msgspec.Struct, frozen=True):
    url: str
    token: str
    database: str


class Problem(msgspec.Struct, frozen=True):
    """The body of every refusal of the API."""

    code: Code
    msg: str


@contextmanager
def announced(context: AdminContext, url: str, token: str) -> Iterator[None]:
    """While a server runs, leaves its address and operator token in an owner-only file in the home."""
    path = context.home / ADDRESS_FILE
    address = Address(url, token, _identity(context.database))
    write_file(path, msgspec.json.encode(address), replace=True, private=True)
    try:
        yield
    finally:
        path.unlink(missing_ok=True)


def announced_url(home: Path) -> str | None:
    """Of the server that runs on this home."""
    try:
        return msgspec.json.decode((home / ADDRESS_FILE).read_bytes(), type=Address).url
    except (OSError, msgspec.DecodeError):
        return None


def perform(operation: Operation[R], home: Path, db: str | None) -> R:
    """Raises `RefusedError`, `StorageError` or `UnreadableError`, each with a message for people."""
    url = database_url(home, db)
    if not operation.creates_database:
        Database(url).close()
    try:
        database = Database(url, write=True)
    except InUseError:
        with Database(url) as database:
            answer = _ask_server(operation, home, database)
        if answer is None:
            raise
        return result_of(operation, answer)
    with database:
        # PostgreSQL takes many writers, but a live server must still hear of a ban or a closed room.
        answer = None if database.file else _ask_server(operation, home, database)
        if answer is None:
            return asyncio.run(_run_here(operation, AdminContext(home, database, Keyring(home))))
    return result_of(operation, answer)


async def _run_here(operation: Operation[R], context: AdminContext) -> R:
    """With no server to do so, it also checkpoints what the operation adds to the public log."""
    if await context.read(published_key) is not None:
        await context.write(begin_log)
    result = await operation.run(context)
    if not await context.read(is_backup):  # it would sign a second history under the original's origin
        await context.publish()
    return result


def _identity(database: Database) -> str:
    return str(database.file.resolve()) if database.file else database.name


def _ask_server(operation: Operation[R], home: Path, database: Database) -> "Response | None":
    """None if no server of this database answers at the address in the home."""
    try:
        address = msgspec.json.decode((home / ADDRESS_FILE).read_bytes(), type=Address)
    except (OSError, msgspec.DecodeError):
        return None
    if address.database != _identity(database):
        return None
    import httpx  # slow to import, and most commands never ask

    try:
        return httpx.post(
            f"{address.url}/api/operator/{type(operation).__name__}",
            content=msgspec.json.encode(operation),
            headers={"authorization": f"Bearer {address.token}", "content-type": "application/json"},
            timeout=httpx.Timeout(ANSWER_SECONDS, connect=CONNECT_SECONDS),
            trust_env=False,  # a proxy must not see the token
        )
    except httpx.ConnectError:
        return None
    except httpx.HTTPError as error:
        raise StorageError(f"the server at {address.url} did not answer: {error!r}") from None


def result_of(operation: Operation[R], answer: "Response") -> R:
    try:
        if answer.is_success:
            return cast(R, msgspec.json.decode(answer.content, type=get_type_hints(operation.run)["return"]))
        problem = msgspec.json.decode(answer.content, type=Problem)
    except msgspec.DecodeError:
        problem = Problem(
            Code.INTERNAL, f"{answer.url} gave an answer ({answer.status_code}) that is no referee's"
        )
    raise RefusedError(problem.code, problem.msg)
