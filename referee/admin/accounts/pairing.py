"""Adds a device by a short-lived code. It gets in once each of the two has endorsed the other's key."""

from functools import partial

from msgspec.structs import replace
from sqlalchemy import Connection

from referee.admin.accounts.codes import code_hash, new_code
from referee.admin.accounts.devices import MOST_DEVICES, OwnDevice
from referee.admin.context import AdminContext
from referee.admin.players import require_player
from referee.protocol.signatures import Purpose, Signature, is_weak
from rules.refusal import Code, RefusedError, require
from sim.model import Model
from storage import devices
from storage.clock import now_ms
from storage.devices import DeviceRow, PairingRow
from storage.tokens import new_token, token_hash

CODE_GROUPS = 3
CODE_SECONDS = 300  # to enter the code, and as long again to confirm
ENDED = "the pairing was cancelled or has expired; show a new code"


class PairingCode(Model, frozen=True, kw_only=True):
    code: str
    seconds: int


class Pairing(Model, frozen=True, kw_only=True):
    """With both endorsements, the new device's token is in force."""

    player_id: str
    name: str
    old_key: str
    new_key: str | None  # once the code has been entered
    new_label: str
    by_old: Signature | None
    by_new: Signature | None


class PairingClaim(Model, frozen=True, kw_only=True):
    token: str
    pairing: Pairing


def offer(own: OwnDevice, key: str, db: Connection) -> PairingCode:
    """A player has one code at a time."""
    _require_sound(key)
    _require_room(own.lock(db))
    code = new_code(CODE_GROUPS)
    devices.replace_pairing(db, own.player, PairingRow(own.player, code_hash(code), _deadline(), own.id, key))
    return PairingCode(code=code, seconds=CODE_SECONDS)


async def claim(context: AdminContext, code: str, key: str, label: str) -> PairingClaim:
    token = new_token()

    def unclaimed(db: Connection) -> PairingRow:
        row = devices.find_pairing(db, now_ms(), code_hash=code_hash(code))
        if row is None or row.new_key is not None:
            raise RefusedError(
                Code.NOT_FOUND, "this code is mistyped, used or expired; check it, or show a new one"
            )
        return row

    def write(db: Connection) -> Pairing:
        devices.lock_devices(db, offered.player)
        taken = {"new_token_hash": token_hash(token), "new_key": key, "new_label": label}
        return _stored(db, replace(unclaimed(db), expires=_deadline(), **taken))

    _require_sound(key)
    offered = await context.read(unclaimed)  # so that a guess costs no write
    require(
        key != offered.old_key, Code.BAD_TARGET, "this browser shows that code: enter it on the other device"
    )
    return PairingClaim(token=token, pairing=await context.write(write))


def seen_by_old(own: OwnDevice, db: Connection) -> Pairing:
    return _view(db, _found(db, player=own.player, old_device=own.id))


def seen_by_new(token: str, db: Connection) -> Pairing:
    return _view(db, _found(db, new_token_hash=token_hash(token)))


def confirm_as_old(own: OwnDevice, endorsement: Signature, db: Connection) -> Pairing:
    known, row = own.lock(db), _found(db, player=own.player, old_device=own.id)
    require(row.new_key, Code.WRONG_PHASE, "no device has entered the code yet")
    _require_endorsement(endorsement, row.old_key, [row.player, row.new_key])
    return _confirmed(db, known, replace(row, by_old=endorsement.value))


async def confirm_as_new(context: AdminContext, token: str, endorsement: Signature) -> Pairing:
    find = partial(_found, new_token_hash=token_hash(token))

    def write(db: Connection) -> Pairing:
        known = devices.lock_devices(db, row.player)
        return _confirmed(db, known, replace(find(db), by_new=endorsement.value))

    row = await context.read(find)
    _require_endorsement(endorsement, row.new_key, [row.player, row.old_key])
    return await context.write(write)


def cancel(own: OwnDevice, db: Connection) -> None:
    """A pairing that is complete stays, as the new device may not have heard yet."""
    own.lock(db)
    row = devices.find_pairing(db, now_ms(), player=own.player, old_device=own.id)
    if row and not (row.by_old and row.by_new):
        devices.replace_pairing(db, own.player, None)


def _confirmed(db: Connection, known: list[DeviceRow], row: PairingRow) -> Pairing:
    if row.by_old and row.by_new and row.new_token_hash:
        _require_room([each for each in known if each.token_hash != row.new_token_hash])
        devices.add_device(db, DeviceRow(row.new_token_hash, row.player, row.new_label, now_ms()))
    return _stored(db, row)


def _found(db: Connection, **column: str | bytes) -> PairingRow:
    if row := devices.find_pairing(db, now_ms(), **column):
        return row
    raise RefusedError(Code.NOT_FOUND, ENDED)


def _stored(db: Connection, row: PairingRow) -> Pairing:
    devices.replace_pairing(db, row.player, row)
    return _view(db, row)


def _view(db: Connection, row: PairingRow) -> Pairing:
    return Pairing(
        player_id=row.player,
        name=require_player(db, row.player).name,
        old_key=row.old_key,
        new_key=row.new_key,
        new_label=row.new_label,
        by_old=Signature(key=row.old_key, value=row.by_old) if row.by_old else None,
        by_new=Signature(key=row.new_key, value=row.by_new) if row.new_key and row.by_new else None,
    )


def _deadline() -> int:
    return now_ms() + CODE_SECONDS * 1000


def _require_sound(key: str) -> None:
    require(not is_weak(key), Code.BAD_MSG, "anyone could sign for that publicKey")


def _require_room(known: list[DeviceRow]) -> None:
    require(len(known) < MOST_DEVICES, Code.LIMIT, f"a player has at most {MOST_DEVICES} devices; remove one")


def _require_endorsement(endorsement: Signature, key: str | None, statement: list[str | None]) -> None:
    holds = endorsement.key == key and endorsement.covers(Purpose.ENDORSEMENT, statement)
    require(holds, Code.BAD_MSG, "that is not this device's endorsement of the other's key")
