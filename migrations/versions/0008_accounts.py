"""Devices and their codes, kept loadouts, replay links and records."""

from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, Text, false

revision = "0008"
down_revision = "0007"


def upgrade() -> None:
    op.add_column("players", Column("loadout", LargeBinary))
    op.add_column("players", Column("listed", Boolean, nullable=False, server_default=false()))
    op.create_index("players_by_listing", "players", ["listed", "id"])
    create_devices()
    create_records()
    op.create_table("unpurged", key("player"))


def key(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def required(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, nullable=False)


def create_devices() -> None:
    op.create_table(
        "devices",
        key("token_hash", LargeBinary),
        *map(required, ("player", "label")),
        required("created", BigInteger),
        Column("seen", BigInteger),
    )
    op.create_index("devices_by_player", "devices", ["player"])
    op.create_table(
        "recovery_codes",
        key("player"),
        required("code_hash", LargeBinary),
        required("device"),
        required("created", BigInteger),
    )
    op.create_index("recovery_codes_by_code", "recovery_codes", ["code_hash"], unique=True)
    op.create_table(
        "pairings",
        key("player"),
        required("code_hash", LargeBinary),
        required("expires", BigInteger),
        *map(required, ("old_device", "old_key", "new_label")),
        Column("new_token_hash", LargeBinary),
        *(Column(name, Text) for name in ("new_key", "by_old", "by_new")),
    )
    op.create_index("pairings_by_code", "pairings", ["code_hash"], unique=True)
    op.create_index("pairings_by_token", "pairings", ["new_token_hash"])


def create_records() -> None:
    op.create_table(
        "replay_links", key("match"), key("player"), required("link"), required("created", BigInteger)
    )
    op.create_index("replay_links_by_link", "replay_links", ["link"], unique=True)
    op.create_index("replay_links_by_player", "replay_links", ["player"])
    op.create_table(
        "results",
        key("match"),
        key("seat", Integer),
        *map(required, ("player", "pack", "mode", "difficulty")),
        *(required(name, Boolean) for name in ("left", "victory", "hidden_cleared")),
        *(required(name, Integer) for name in ("rounds", "people", "bots")),
        required("life", BigInteger),
        Column("eliminated_round", Integer),
        Column("autoplayed", Integer),
    )
    op.create_index("results_by_player", "results", ["player", "pack", "mode", "difficulty"])
