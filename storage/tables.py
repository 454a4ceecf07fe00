"""The schema. Dates are milliseconds since 1970; `at` is match time. Change it together with a migration."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
    text,
)

REVISION = "0008"  # the newest migration

metadata = MetaData()


def key(name: str, kind: Any = Text) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=False)


def required(name: str, kind: Any = Text, default: Any = None) -> Column[Any]:
    return Column(name, kind, nullable=False, server_default=default)


def numbered(table: str, *searched: str) -> tuple[Column[Any], Index]:
    """The order in which rows were added, which no step of a clock can upset. Two nodes may tie.

    Its index also holds the `searched` columns, so that a search passes over rows without reading them.
    """
    following = text(f"(SELECT coalesce(max(number), 0) + 1 FROM {table})")
    number = Column("number", BigInteger, nullable=False, default=following, server_default="0")
    return number, Index(f"{table}_in_order", "number", *searched)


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
    Column("folded", Text, nullable=False, server_default=""),  # the name, as searches compare it
    *numbered("players", "folded", "id"),
    Column("loadout", LargeBinary),  # JSON; it may hold what today's pack lacks
    Column("listed", Boolean, nullable=False, server_default=false()),  # in the leaderboards
    Index("players_by_listing", "listed", "id"),
    required("build", default=""),  # the client that their last hello named
    Column("invite", Text),  # that they came by
    Index("players_by_build", "build", "number"),
    Index("players_by_invite", "invite", "number"),
)

# Every name under which a player has played a match, and those that a moderator has barred.
names = Table(
    "names", metadata, key("player"), key("name"), required("folded"), required("barred", Boolean, false())
)

# Names and notes, of which the logs hold only salted hashes.
texts = Table(
    "texts",
    metadata,
    key("hash"),
    *map(required, ("match", "player", "salt", "text")),
    Index("texts_by_match", "match"),
    Index("texts_by_player", "player"),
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
    Column("needs", Integer),  # of the faults on which it rests, so many must stand
    required("automatic", Boolean, false()),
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
    *numbered("invites"),
)

auditors = Table(
    "auditors",
    metadata,
    key("name"),
    required("token_hash", LargeBinary),
    required("created", BigInteger),
    Column("revoked", BigInteger),
    required("role", default="auditor"),
    Index("auditors_by_token", "token_hash", unique=True),
)

public_keys = Table(
    "public_keys",
    metadata,
    key("key"),
    required("created", BigInteger),
    Column("retired", BigInteger),
    Column("handover", LargeBinary),  # signed by the key before it, unless that one was lost
    *numbered("public_keys"),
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

# Logs of unfinished matches. A sealed log is folded into one row of `archives`, so this table stays small.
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

# Of live matches. Each is only a cache of what the log gives.
snapshots = Table("snapshots", metadata, key("match"), required("data", LargeBinary))

archives = Table("archives", metadata, key("match"), required("log", LargeBinary))

# Sealed matches whose logs are still in `records`.
unfolded = Table("unfolded", metadata, key("match"))

# A match's chain of disputes and rulings.
dispute_records = records.to_metadata(metadata, name="dispute_records")

# The public log. Its one row is locked by whoever extends the tree.
public_log = Table(
    "public_log", metadata, key("origin"), required("size", BigInteger), Column("checkpoint", Text)
)

log_entries = Table(
    "log_entries",
    metadata,
    key("hash", LargeBinary),
    required("kind"),
    Column("match", Text),
    required("data", LargeBinary),
    Column("position", BigInteger),  # in the tree; none while it is queued
    *numbered("log_entries"),
    Index("log_entries_by_position", "position", "number"),
    Index("log_entries_by_match", "match", "kind"),
)

log_tiles = Table(
    "log_tiles", metadata, key("level", Integer), key("tile", BigInteger), required("hashes", LargeBinary)
)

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
    *numbered("matches", "id"),
    Column("audit", Text),  # the outcome of its background audit
    Column("audit_finding", Text),
    required("audit_due", BigInteger, "0"),
    Index("matches_by_audit", "audit", "number"),
    Index("matches_by_audit_due", "audit_due", "number"),
)

seats = Table(
    "seats",
    metadata,
    key("match"),
    key("seat", Integer),
    Column("player", Text),
    required("name"),
    Column("ban", Integer),  # the first that the player got after this match began
    Column("build", Text),  # the player's, as the match began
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
    Column("battle", Text),
    *numbered("disputes"),
    Index("disputes_by_status", "status", "number"),
    Index("disputes_by_player", "player", "number"),
)

# The tables below are the moderators'.

moderation_log = Table(
    "moderation_log",
    metadata,
    Column("id", Integer, primary_key=True),
    required("at", BigInteger),
    *map(required, ("actor", "role", "act")),
    Column("player", Text),
    Column("subject", Text),
    *map(required, ("reason", "detail")),
    required("unread", Boolean),
    *(Index(f"moderation_log_by_{each}", each, "id") for each in ("player", "actor", "act")),
)

appeals = Table(
    "appeals",
    metadata,
    Column("id", Integer, primary_key=True),
    required("ban", Integer),
    required("player"),
    required("filed", BigInteger),
    *map(required, ("text", "status")),
    Column("ruled", BigInteger),
    Column("moderator", Text),
    Column("note", Text),
    *(Index(f"appeals_by_{each}", each, "id") for each in ("player", "status")),
)

faults = Table(
    "faults",
    metadata,
    key("match"),
    key("seq", Integer),
    *map(required, ("player", "battle")),
    required("round", Integer),
    *map(required, ("kind", "detail")),
    Column("noticed", BigInteger),
    required("build", default=""),
    required("failure", default=""),
    required("established", Boolean, false()),  # the player was, at the time
    required("excused", Boolean, false()),  # a moderator blamed the client
    Column("ban", Integer),
    Index("faults_by_player", "player", "match"),
    Index("faults_by_date", "noticed"),
    Index("faults_by_failure", "build", "failure", "noticed"),
)

holds = Table(
    "holds",
    metadata,
    key("player"),
    required("created", BigInteger),
    *map(required, ("build", "failure")),
    Column("length", BigInteger),
)

sightings = Table(
    "sightings",
    metadata,
    key("player"),
    key("mark"),
    *map(required, ("kind", "build")),
    required("first", BigInteger),
    required("last", BigInteger),
    Index("sightings_by_mark", "mark", "player"),
    Index("sightings_by_date", "last"),
)

_COUNTS = ("shared", "left", "timed", "inhuman", "rounds", "autoplayed")
_PERCENTAGES = ("leaving", "timing", "autoplay")  # worked out from the counts, to sort by

conduct = Table(
    "conduct",
    metadata,
    key("player"),
    *(required(each, Integer, "0") for each in _COUNTS + _PERCENTAGES),
    *(Index(f"conduct_by_{each}", each, "player") for each in _PERCENTAGES),
)

webhooks = Table(
    "webhooks",
    metadata,
    key("id"),
    *map(required, ("url", "secret")),
    Column("console", Text),
    required("created", BigInteger),
    Column("error", Text),
)

deliveries = Table(
    "deliveries",
    metadata,
    Column("id", Integer, primary_key=True),
    *map(required, ("webhook", "message", "body")),
    Column("player", Text),  # whose name is in the body
    required("created", BigInteger),
    required("attempts", Integer),
    Column("due", BigInteger),  # none once it is given up
    Index("deliveries_by_due", "webhook", "due"),
)

devices = Table(
    "devices",
    metadata,
    key("token_hash", LargeBinary),
    *map(required, ("player", "label")),
    required("created", BigInteger),
    Column("seen", BigInteger),
    Index("devices_by_player", "player"),
)

recovery_codes = Table(
    "recovery_codes",
    metadata,
    key("player"),
    required("code_hash", LargeBinary),
    required("device"),
    required("created", BigInteger),
    Index("recovery_codes_by_code", "code_hash", unique=True),
)

pairings = Table(
    "pairings",
    metadata,
    key("player"),
    required("code_hash", LargeBinary),
    required("expires", BigInteger),
    *map(required, ("old_device", "old_key", "new_label")),
    Column("new_token_hash", LargeBinary),
    *(Column(name, Text) for name in ("new_key", "by_old", "by_new")),
    Index("pairings_by_code", "code_hash", unique=True),
    Index("pairings_by_token", "new_token_hash"),
)

# Players who have erased themselves since freed space was last purged.
unpurged = Table("unpurged", metadata, key("player"))

replay_links = Table(
    "replay_links",
    metadata,
    key("match"),
    key("player"),
    required("link"),
    required("created", BigInteger),
    Index("replay_links_by_link", "link", unique=True),
    Index("replay_links_by_player", "player"),
)

results = Table(
    "results",
    metadata,
    key("match"),
    key("seat", Integer),
    *map(required, ("player", "pack", "mode", "difficulty")),
    *(required(name, Boolean) for name in ("left", "victory", "hidden_cleared")),
    *(required(name, Integer) for name in ("rounds", "people", "bots")),
    required("life", BigInteger),
    Column("eliminated_round", Integer),
    Column("autoplayed", Integer),
    Index("results_by_player", "player", "pack", "mode", "difficulty"),
)

# A match's own rows, which pruning deletes.
BY_MATCH = (
    records,
    archives,
    unfolded,
    dispute_records,
    texts,
    seats,
    verdicts,
    disputes,
    faults,
    results,
    replay_links,
)
