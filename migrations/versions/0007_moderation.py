"""Roles, the moderation log, appeals, faults, signals, background audits and webhooks."""

from contextlib import suppress
from typing import Any

import cbor2
from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Connection, Integer, Text, false, text

revision = "0007"
down_revision = "0006"

AUTOMATIC = "proven faults: "  # how the reason of an automatic ban begins


def upgrade() -> None:
    add_columns()
    create_moderation()
    create_faults()
    create_signals()
    create_webhooks()
    name_disputed_battles(op.get_bind())
    gather_faults(op.get_bind())
    op.execute("UPDATE matches SET audit_due = 1 WHERE ended IS NOT NULL")  # after each new match


def required(name: str, kind: Any = Text, default: Any = None) -> Column[Any]:
    return Column(name, kind, nullable=False, server_default=default)


def index(table: str, name: str, *columns: str) -> None:
    op.create_index(f"{table}_by_{name}", table, list(columns))


def add_columns() -> None:
    for table, column in (
        ("auditors", required("role", default="auditor")),
        ("players", required("build", default="")),
        ("players", Column("invite", Text)),
        ("names", required("barred", Boolean, false())),
        ("bans", Column("needs", Integer)),
        ("bans", required("automatic", Boolean, false())),
        ("seats", Column("build", Text)),
        ("disputes", Column("battle", Text)),
        ("matches", Column("audit", Text)),
        ("matches", Column("audit_finding", Text)),
        ("matches", required("audit_due", BigInteger, "0")),
    ):
        op.add_column(table, column)
    index("players", "build", "build", "number")
    index("players", "invite", "invite", "number")
    index("matches", "audit", "audit", "number")
    index("matches", "audit_due", "audit_due", "number")


def create_moderation() -> None:
    op.create_table(
        "moderation_log",
        Column("id", Integer, primary_key=True),
        required("at", BigInteger),
        *map(required, ("actor", "role", "act")),
        Column("player", Text),
        Column("subject", Text),
        *map(required, ("reason", "detail")),
        required("unread", Boolean),
    )
    for column in ("player", "actor", "act"):
        index("moderation_log", column, column, "id")
    op.create_table(
        "appeals",
        Column("id", Integer, primary_key=True),
        required("ban", Integer),
        required("player"),
        required("filed", BigInteger),
        *map(required, ("text", "status")),
        Column("ruled", BigInteger),
        Column("moderator", Text),
        Column("note", Text),
    )
    for column in ("player", "status"):
        index("appeals", column, column, "id")


def create_faults() -> None:
    op.create_table(
        "faults",
        Column("match", Text, primary_key=True),
        Column("seq", Integer, primary_key=True, autoincrement=False),
        *map(required, ("player", "battle")),
        required("round", Integer),
        *map(required, ("kind", "detail")),
        Column("noticed", BigInteger),
        required("build", default=""),
        required("failure", default=""),
        required("established", Boolean, false()),
        required("excused", Boolean, false()),
        Column("ban", Integer),
    )
    index("faults", "player", "player", "match")
    index("faults", "date", "noticed")
    index("faults", "failure", "build", "failure", "noticed")
    op.create_table(
        "holds",
        Column("player", Text, primary_key=True),
        required("created", BigInteger),
        *map(required, ("build", "failure")),
        Column("length", BigInteger),
    )


def create_signals() -> None:
    op.create_table(
        "sightings",
        Column("player", Text, primary_key=True),
        Column("mark", Text, primary_key=True),
        *map(required, ("kind", "build")),
        required("first", BigInteger),
        required("last", BigInteger),
    )
    index("sightings", "mark", "mark", "player")
    index("sightings", "date", "last")
    counts, shares = "shared left timed inhuman rounds autoplayed", "leaving timing autoplay"
    op.create_table(
        "conduct",
        Column("player", Text, primary_key=True),
        *(required(name, Integer, "0") for name in f"{counts} {shares}".split()),
    )
    for name in shares.split():
        index("conduct", name, name, "player")


def create_webhooks() -> None:
    op.create_table(
        "webhooks",
        Column("id", Text, primary_key=True),
        *map(required, ("url", "secret")),
        Column("console", Text),
        required("created", BigInteger),
        Column("error", Text),
    )
    op.create_table(
        "deliveries",
        Column("id", Integer, primary_key=True),
        *map(required, ("webhook", "message", "body")),
        Column("player", Text),
        required("created", BigInteger),
        required("attempts", Integer),
        Column("due", BigInteger),
    )
    index("deliveries", "due", "webhook", "due")


def name_disputed_battles(connection: Connection) -> None:
    naming = text('UPDATE disputes SET battle = :battle WHERE "match" = :match AND seq = :seq')
    filings = text("""SELECT "match", seq, body FROM dispute_records WHERE kind = 'dispute'""")
    for match, seq, body in connection.execute(filings).all():
        with suppress(cbor2.CBORError, LookupError, TypeError, ValueError):  # the audit reports the damage
            battle = cbor2.loads(cbor2.loads(body)["entry"])["battleId"]
            if isinstance(battle, str) and battle.isprintable():
                connection.execute(naming, {"battle": battle, "match": match, "seq": seq})


def gather_faults(connection: Connection) -> None:
    """They have been counted already, and an automatic ban rests on those that it answered."""
    bans = text("SELECT id, reason FROM bans WHERE reason LIKE :start")
    for ban, reason in connection.execute(bans, {"start": f"{AUTOMATIC}%"}).all():
        if (count := reason.removeprefix(AUTOMATIC)).isdecimal() and len(count) < 9:
            marking = text("UPDATE bans SET automatic = true, needs = :needs WHERE id = :ban")
            connection.execute(marking, {"needs": int(count), "ban": ban})
    op.execute(
        """INSERT INTO faults ("match", seq, player, battle, round, kind, detail, noticed, failure, ban)
        SELECT v."match", v.seq, v.player, v.battle, v.round, v.verdict, v.detail,
            coalesce(m.started, 0), v.verdict,
            (SELECT max(b.id) FROM seats AS s JOIN bans AS b ON b.id = s.ban
             WHERE s."match" = v."match" AND s.player = v.player AND b.automatic)
        FROM verdicts AS v LEFT JOIN matches AS m ON m.id = v."match"
        WHERE v.fault AND v.player IS NOT NULL"""
    )
