"""The pack and kernel that a server plays with, stored once so that its matches can always be re-run."""

from typing import TYPE_CHECKING

import msgspec
from sqlalchemy import Connection

from referee.record.entries import Release
from referee.record.version import rules_version
from rules.api import Pack, pack_bytes
from storage.blobs import put_blob

if TYPE_CHECKING:
    from sim.build import Kernel


class Content(msgspec.Struct, frozen=True):
    pack: Pack
    pack_hash: str
    release: Release


def store_content(connection: Connection, pack: Pack, kernel: "Kernel") -> Content:
    release = Release(
        rules=rules_version(),
        sim_id=kernel.sim_id,
        module=put_blob(connection, kernel.wasm),
        layout=put_blob(connection, kernel.layout),
    )
    return Content(pack, put_blob(connection, pack_bytes(pack)), release)
