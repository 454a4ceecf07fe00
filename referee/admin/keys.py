"""Listing the signing keys, and replacing the current one."""

from sqlalchemy import Connection

from referee.admin.acts import Act, record_act
from referee.admin.context import AdminContext
from referee.admin.operator import Operation
from referee.record.public_log.checkpoints import vkey
from rules.refusal import Code, RefusedError
from storage.keys import PublicKey, current_key, list_keys
from storage.nodes import unexpired_nodes
from storage.public_log import read_head


class ListedKey(PublicKey, frozen=True):
    vkey: str | None  # for verifiers of the public log; none until that has begun


def listed_keys(connection: Connection) -> list[ListedKey]:
    """Oldest first."""
    head = read_head(connection)
    return [
        ListedKey(each.key, each.created, each.retired, None if head is None else vkey(head.origin, each.key))
        for each in list_keys(connection)
    ]


class RotateKey(Operation[str], frozen=True):
    """Gives the new public key."""

    async def run(self, context: AdminContext) -> str:
        def rotate(connection: Connection) -> str:
            current_key(connection)  # no node joins from here on
            if len(unexpired_nodes(connection)) > (context.live is not None):
                raise RefusedError(Code.WRONG_PHASE, "other nodes sign with this key; stop them first")
            key = context.keyring.rotate(connection)
            record_act(connection, context.actor, Act.KEY_ROTATE, subject=key)
            return key

        key = await context.write(rotate)
        await context.write(context.keyring.open)
        return key
