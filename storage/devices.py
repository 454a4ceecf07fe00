"""A player's devices, each with a token of its own, and the codes that add one.

The token that a player is made with is in `players`. It moves here when its device is first written to.
"""

from sqlalchemy import Connection, delete, func, select, update

from storage.rows import Row, fetch, fetch_one, insert_rows, select_as
from storage.tables import devices, pairings, players, recovery_codes

HASH_BYTES = 32


class DeviceRow(Row, frozen=True):
    token_hash: bytes
    player: str
    label: str
    created: int
    seen: int | None = None

    @property
    def id(self) -> str:
        return device_id(self.token_hash)


class RecoveryRow(Row, frozen=True):
    player: str
    code_hash: bytes
    device: str  # that made it
    created: int


class PairingRow(Row, frozen=True):
    """An old device's offer to add a new one. Each agrees by endorsing the other's key."""

    player: str
    code_hash: bytes
    expires: int
    old_device: str
    old_key: str
    new_token_hash: bytes | None = None
    new_key: str | None = None
    new_label: str = ""
    by_old: str | None = None  # the values of the two endorsements
    by_new: str | None = None


def device_id(token_hash: bytes) -> str:
    return token_hash[:8].hex()


def devices_of(connection: Connection, player: str) -> list[DeviceRow]:
    """Oldest first."""
    first = _first_device(connection, player)
    query = select_as(DeviceRow, devices, devices.c.player == player)
    return [*first, *fetch(connection, DeviceRow, query.order_by(devices.c.created, devices.c.token_hash))]


def lock_devices(connection: Connection, player: str) -> list[DeviceRow]:
    """Begin every change to a player's devices or codes with this. It returns the devices."""
    connection.execute(select(players.c.id).where(players.c.id == player).with_for_update())
    if first := _first_device(connection, player):
        insert_rows(connection, devices, first)
        no_hash = player.encode()[: HASH_BYTES - 1]  # unique, and too short for a token to have it
        connection.execute(update(players).where(players.c.id == player).values(token_hash=no_hash))
    return devices_of(connection, player)


def _first_device(connection: Connection, player: str) -> list[DeviceRow]:
    unmoved = players.c.id == player, func.length(players.c.token_hash) == HASH_BYTES
    found = connection.execute(select(players.c.token_hash, players.c.created).where(*unmoved))
    return [DeviceRow(hashed, player, "", created) for hashed, created in found]


def add_device(connection: Connection, device: DeviceRow) -> None:
    insert_rows(connection, devices, [device])


def note_seen(connection: Connection, token_hash: bytes, label: str, now: int) -> None:
    connection.execute(
        update(devices).where(devices.c.token_hash == token_hash).values(label=label, seen=now)
    )


def remove_device(connection: Connection, device: DeviceRow) -> None:
    connection.execute(delete(devices).where(devices.c.token_hash == device.token_hash))
    its = (pairings.c.old_device == device.id) | (pairings.c.new_token_hash == device.token_hash)
    connection.execute(delete(pairings).where(pairings.c.player == device.player, its))


def recovery_of(connection: Connection, player: str) -> RecoveryRow | None:
    query = select_as(RecoveryRow, recovery_codes, recovery_codes.c.player == player)
    return fetch_one(connection, RecoveryRow, query)


def recovery_by_code(connection: Connection, code_hash: bytes) -> RecoveryRow | None:
    query = select_as(RecoveryRow, recovery_codes, recovery_codes.c.code_hash == code_hash)
    return fetch_one(connection, RecoveryRow, query)


def replace_recovery(connection: Connection, player: str, row: RecoveryRow | None) -> None:
    connection.execute(delete(recovery_codes).where(recovery_codes.c.player == player))
    insert_rows(connection, recovery_codes, [row] if row else [])


def find_pairing(connection: Connection, now: int, **column: str | bytes) -> PairingRow | None:
    """By `player`, `code_hash` or `new_token_hash`. One that has expired is not found."""
    named = (pairings.c[name] == value for name, value in column.items())
    return fetch_one(
        connection, PairingRow, select_as(PairingRow, pairings, pairings.c.expires > now, *named)
    )


def replace_pairing(connection: Connection, player: str, row: PairingRow | None) -> None:
    connection.execute(delete(pairings).where(pairings.c.player == player))
    insert_rows(connection, pairings, [row] if row else [])


def drop_expired_pairings(connection: Connection, now: int) -> None:
    connection.execute(delete(pairings).where(pairings.c.expires <= now))
