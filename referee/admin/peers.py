"""How nodes know each other: by the signing key that they share."""

import asyncio
import secrets
import ssl
from functools import cache
from typing import TypeVar

import msgspec

from referee.admin.context import AdminContext
from referee.admin.operator import Operation, result_of
from referee.protocol.signatures import Purpose
from referee.record.keys import Keyring
from rules.refusal import Code, RefusedError
from storage.nodes import NodeRow, unexpired_nodes
from storage.tokens import token_hash

R = TypeVar("R")

CONNECT_SECONDS = 2
ANSWER_SECONDS = 30


def authorization(keyring: Keyring, node: str) -> str:
    """The header that opens one node's `/node` routes, until it stops. The database cannot give it away."""
    return f"Bearer {keyring.sign(Purpose.NODE, node).value}"


def require_peer(keyring: Keyring, node: str, header: str | None) -> None:
    if not secrets.compare_digest(token_hash(header or ""), token_hash(authorization(keyring, node))):
        raise RefusedError(
            Code.BAD_TOKEN, "this is for the nodes of this cluster, which share its signing key"
        )


@cache
def system_trust() -> ssl.SSLContext:
    """The system's certificates, for every call to another node. httpx would trust only its own list."""
    return ssl.create_default_context()


async def other_nodes(context: AdminContext) -> list[NodeRow]:
    own = context.live.id if context.live else None
    return [each for each in await context.read(unexpired_nodes) if each.id != own]


async def ask(keyring: Keyring, node: NodeRow, operation: Operation[R], seconds: float = ANSWER_SECONDS) -> R:
    """Runs an operation on another node."""
    import httpx  # slow to import, and a lone server never asks

    timeout = httpx.Timeout(seconds, connect=CONNECT_SECONDS)
    try:
        async with httpx.AsyncClient(timeout=timeout, trust_env=False, verify=system_trust()) as http:
            answer = await http.post(
                f"{node.url}/node/{type(operation).__name__}",
                content=msgspec.json.encode(operation),
                headers={"authorization": authorization(keyring, node.id)},
            )
    except httpx.HTTPError as error:
        raise RefusedError(Code.BUSY, f"node {node.id} at {node.url} did not answer: {error!r}") from None
    return result_of(operation, answer)


async def run_everywhere(context: AdminContext, operation: Operation[None]) -> None:
    elsewhere = (ask(context.keyring, node, operation) for node in await other_nodes(context))
    await asyncio.gather(operation.run(context), *elsewhere)
