"""Listing and revoking a player's devices, and the recovery code that gets them back in with none."""

from functools import partial
from typing import Annotated, NamedTuple

from msgspec import Meta
from sqlalchemy import Connection

from referee.admin.accounts.codes import code_hash, new_code
from referee.admin.context import AdminContext
from referee.admin.operator import Operation
from referee.admin.peers import run_everywhere
from rules.refusal import Code, RefusedError, require
from sim.model import Model
from storage import devices
from storage.clock import now_ms
from storage.devices import DeviceRow, RecoveryRow, device_id
from storage.tokens import new_token, token_hash

MOST_DEVICES = 20
RECOVERY_GROUPS = 6
SEEN_WITHIN_MS = 3_600_000  # a visit sooner than this after the last is not written

Label = Annotated[str, Meta(pattern=r"^[^\x00-\x1f]*$", max_length=40)]


class OwnDevice(NamedTuple):
    """The device that makes a request."""

    player: str
    token_hash: bytes

    @property
    def id(self) -> str:
        return device_id(self.token_hash)

    def lock(self, db: Connection) -> list[DeviceRow]:
        """All the player's devices. It refuses if this one was revoked while its request waited."""
        found = devices.lock_devices(db, self.player)
        require(any(each.id == self.id for each in found), Code.BAD_TOKEN, "this device was signed out")
        return found


class DeviceLine(Model, frozen=True, kw_only=True):
    id: str
    label: str
    created: int
    seen: int | None  # to the hour; only a page tells
    current: bool
    made_recovery_code: bool


class Devices(Model, frozen=True, kw_only=True):
    devices: list[DeviceLine]
    recovery_created: int | None


class SignOut(Operation[None], frozen=True):
    """Closes a revoked device's socket, if it is at this server."""

    player: str
    device: str

    async def run(self, context: AdminContext) -> None:
        if context.live:
            context.live.sign_out(self.player, self.device)


def list_devices(own: OwnDevice, db: Connection) -> Devices:
    recovery = devices.recovery_of(db, own.player)
    return Devices(
        devices=[
            DeviceLine(
                id=each.id,
                label=each.label,
                created=each.created,
                seen=each.seen,
                current=each.id == own.id,
                made_recovery_code=recovery is not None and recovery.device == each.id,
            )
            for each in devices.devices_of(db, own.player)
        ],
        recovery_created=recovery.created if recovery else None,
    )


async def note_visit(context: AdminContext, own: OwnDevice, label: str) -> None:
    def write(db: Connection) -> None:
        own.lock(db)
        devices.note_seen(db, own.token_hash, label, now)

    now, known = now_ms(), await context.read(partial(devices.devices_of, player=own.player))
    noted = (each.seen or 0 for each in known if (each.id, each.label) == (own.id, label))
    if abs(now - next(noted, 0)) > SEEN_WITHIN_MS:
        await context.write(write)


async def revoke_device(context: AdminContext, own: OwnDevice, device: str) -> None:
    """It can be repeated, in case a node did not answer.

    Another device's recovery code goes with it, since whoever stole that device may have made the code.
    """

    def write(db: Connection) -> None:
        for each in own.lock(db):
            if each.id == device:
                devices.remove_device(db, each)
        recovery = devices.recovery_of(db, own.player)
        if recovery and recovery.device == device != own.id:
            devices.replace_recovery(db, own.player, None)

    await context.write(write)
    await run_everywhere(context, SignOut(own.player, device))


async def new_recovery_code(context: AdminContext, own: OwnDevice) -> str:
    code = new_code(RECOVERY_GROUPS)

    def write(db: Connection) -> None:
        own.lock(db)
        devices.replace_recovery(db, own.player, RecoveryRow(own.player, code_hash(code), own.id, now_ms()))

    await context.write(write)
    return code


async def recover(context: AdminContext, code: str, label: str) -> str:
    """Gives a new device's token. With too many devices, the one unused for longest makes room."""
    token, now = new_token(), now_ms()

    def owner(db: Connection) -> str:
        if found := devices.recovery_by_code(db, code_hash(code)):
            return found.player
        raise RefusedError(Code.NOT_FOUND, "no player has this recovery code; check it, or use your newest")

    def write(db: Connection) -> list[DeviceRow]:
        known = sorted(devices.lock_devices(db, player), key=lambda each: -(each.seen or each.created))
        owner(db)
        for each in known[MOST_DEVICES - 1 :]:
            devices.remove_device(db, each)
        devices.add_device(db, DeviceRow(token_hash(token), player, label, now, now))
        return known[MOST_DEVICES - 1 :]

    player = await context.read(owner)  # so that a guess costs no write
    for dropped in await context.write(write):
        await run_everywhere(context, SignOut(player, dropped.id))
    return token
