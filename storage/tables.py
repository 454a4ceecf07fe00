"""The schema. Dates are milliseconds since 1970; `at` is match time. Change it together with a migration."""

from typing import Any

from sqlalchemy import BigInteger, Boolean, Column, Index, Integer, LargeBinary, MetaData, Table, Text

REVISION = "0004"  # the newest migration

metadata = MetaData()


def key(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def required(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, nullable=False)


players = Table(
    "players",
    metadata,
    key("id"),
    required("token_hash", LargeBinary),
    required("name"),
    required("created", BigInteger),
    required("last_rid", BigInteger),
    Column("room", Text),
    required("profile", LargeBinary),
    Column("node", Text),  # in a cluster, the one at which their token is in use
    Column("refused_rid", BigInteger),  # their last request that was refused, and its answer
    Column("refusal", LargeBinary),
    Index("players_by_token", "token_hash", unique=True),
)

bans = Table(
    "bans",
    metadata,
    Column("id", Integer, primary_key=True),
    required("player"),
    required("reason"),
    required("created", BigInteger),
    Column("expires", BigInteger),
    Column("lifted", BigInteger),
    Index("bans_by_player", "player"),
)

invites = Table(
    "invites",
    metadata,
    key("id"),
    required("code_hash", LargeBinary),
    required("note"),
    required("created", BigInteger),
    Column("expires", BigInteger),
    required("uses_left", Integer),
    Index("invites_by_code", "code_hash", unique=True),
)

auditors = Table(
    "auditors",
    metadata,
    key("name"),
    required("token_hash", LargeBinary),
    required("created", BigInteger),
    Column("revoked", BigInteger),
    Index("auditors_by_token", "token_hash", unique=True),
)

public_keys = Table(
    "public_keys",
    metadata,
    key("key"),
    required("created", BigInteger),
    Column("retired", BigInteger),
    Column("handover", LargeBinary),  # signed by the key before it, unless that one was lost
)

rooms = Table(
    "rooms",
    metadata,
    key("code"),
    required("owner"),
    required("epoch", Integer),
    required("state", LargeBinary),
    Column("creator", Text),  # a keyed hash of the address that opened it
    Column("parked_until", BigInteger),  # set while no server has it in memory, on purpose
    Index("rooms_by_creator", "creator"),
    Index("rooms_by_parking", "parked_until"),
)

nodes = Table(
    "nodes",
    metadata,
    key("id"),
    *map(required, ("url", "machine", "rules", "sim_id", "module", "layout", "pack")),
    required("adopts", Boolean),
    required("expires", BigInteger),
)

blobs = Table("blobs", metadata, key("hash"), required("data", LargeBinary))

# Logs of unfinished matches. Sealing folds a log into one row of `archives`, so this table stays small.
records = Table(
    "records",
    metadata,
    key("match"),
    key("seq", Integer),
    required("at", BigInteger),
    required("kind"),
    required("body", LargeBinary),
    required("link", LargeBinary),
)

archives = Table("archives", metadata, key("match"), required("log", LargeBinary))

# A match's chain of disputes and rulings.
dispute_records = records.to_metadata(metadata, name="dispute_records")

# The tables below are indexes for searching. The logs are the truth, and an audit compares the two.

matches = Table(
    "matches",
    metadata,
    key("id"),
    required("room"),
    required("mode"),
    required("started", BigInteger),
    Column("ended", BigInteger),
    Column("ending", Text),
    Column("rounds", Integer),
    Column("receipt", LargeBinary),
    Index("matches_by_end", "ended"),
)

seats = Table(
    "seats",
    metadata,
    key("match"),
    key("seat", Integer),
    Column("player", Text),
    required("name"),
    Index("seats_by_player", "player", "match"),
)

verdicts = Table(
    "verdicts",
    metadata,
    key("match"),
    key("seq", Integer),
    required("battle"),
    required("round", Integer),
    Column("player", Text),
    required("verdict"),
    required("fault", Boolean),
    required("detail"),
    Index("verdicts_by_verdict", "verdict", "match"),
    Index("verdicts_by_player", "player", "verdict", "match"),
)

disputes = Table(
    "disputes",
    metadata,
    key("match"),
    key("seq", Integer),
    required("player"),
    required("filed", BigInteger),
    required("status"),
    Index("disputes_by_status", "status", "filed"),
    Index("disputes_by_player", "player", "filed"),
)

BY_MATCH = (records, archives, dispute_records, seats, verdicts, disputes)  # with a `match` column
