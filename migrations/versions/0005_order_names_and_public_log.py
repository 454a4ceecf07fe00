"""An order that needs no clock, names to search by, erasable texts, and the public log."""

from alembic import op
from sqlalchemy import BigInteger, Column, Connection, Integer, LargeBinary, Text, text

from storage.names import fold

revision = "0005"
down_revision = "0004"

# A table's key, and the best order that its old rows allow.
ORDERS = {
    "players": ("id", "created, id"),
    "invites": ("id", "created, id"),
    "matches": ("id", "id"),
    "disputes": ('"match", seq', 'filed, "match", seq'),
}
SEARCHED = {"players": ("folded", "id"), "matches": ("id",)}


def upgrade() -> None:
    index_names(op.get_bind())
    number_rows(op.get_bind())
    mark_answered_matches(op.get_bind())
    create_texts()
    create_public_log()
    for table in (*ORDERS, "public_keys", "log_entries"):
        op.create_index(f"{table}_in_order", table, ["number", *SEARCHED.get(table, ())])
    op.create_table("unfolded", Column("match", Text, primary_key=True))


def add_number(table: str) -> None:
    op.add_column(table, Column("number", BigInteger, nullable=False, server_default="0"))


def number_rows(connection: Connection) -> None:
    for table, (key, order) in ORDERS.items():
        add_number(table)
        same = " AND ".join(f"{table}.{each} = ranked.{each}" for each in key.split(", "))
        ranked = f"SELECT {key}, row_number() OVER (ORDER BY {order}) AS place FROM {table}"
        op.execute(f"UPDATE {table} SET number = place FROM ({ranked}) AS ranked WHERE {same}")
    for column in ("status", "player"):
        op.drop_index(f"disputes_by_{column}", "disputes")
        op.create_index(f"disputes_by_{column}", "disputes", [column, "number"])
    add_number("public_keys")
    number_keys(connection)


def number_keys(connection: Connection) -> None:
    """Back from the current key. The one before it signed its handover, and retired as it was created."""
    left = list(connection.execute(text("SELECT key, created, retired, handover FROM public_keys")))
    handover, created = b"", None
    while left:
        row = max(left, key=lambda row: (row.key.encode() in handover, row.retired == created, row.created))
        numbered = {"number": len(left), "key": row.key}
        connection.execute(text("UPDATE public_keys SET number = :number WHERE key = :key"), numbered)
        left.remove(row)
        handover, created = row.handover or b"", row.created


def mark_answered_matches(connection: Connection) -> None:
    op.add_column("seats", Column("ban", Integer))
    mark = text('UPDATE seats SET ban = :ban WHERE player = :player AND ban IS NULL AND "match" < :floor')
    for ban, player, created in connection.execute(
        text("SELECT id, player, created FROM bans ORDER BY id")
    ).all():
        connection.execute(mark, {"ban": ban, "player": player, "floor": f"{created:011x}"})


def index_names(connection: Connection) -> None:
    op.add_column("players", Column("folded", Text, nullable=False, server_default=""))
    names = op.create_table(
        "names",
        Column("player", Text, primary_key=True),
        Column("name", Text, primary_key=True),
        Column("folded", Text, nullable=False),
    )
    players = connection.execute(text("SELECT id, name FROM players"))
    if rows := [{"id": player, "folded": fold(str(name))} for player, name in players]:
        connection.execute(text("UPDATE players SET folded = :folded WHERE id = :id"), rows)
    seats = connection.execute(text("SELECT DISTINCT player, name FROM seats WHERE player IS NOT NULL"))
    if rows := [{"player": player, "name": name, "folded": fold(str(name))} for player, name in seats]:
        connection.execute(names.insert(), rows)


def create_texts() -> None:
    columns = (Column(name, Text, nullable=False) for name in ("match", "player", "salt", "text"))
    op.create_table("texts", Column("hash", Text, primary_key=True), *columns)
    op.create_index("texts_by_match", "texts", ["match"])
    op.create_index("texts_by_player", "texts", ["player"])


def create_public_log() -> None:
    op.create_table(
        "public_log",
        Column("origin", Text, primary_key=True),
        Column("size", BigInteger, nullable=False),
        Column("checkpoint", Text),
    )
    op.create_table(
        "log_entries",
        Column("hash", LargeBinary, primary_key=True),
        Column("kind", Text, nullable=False),
        Column("match", Text),
        Column("data", LargeBinary, nullable=False),
        Column("position", BigInteger),
    )
    add_number("log_entries")
    op.create_index("log_entries_by_position", "log_entries", ["position", "number"])
    op.create_index("log_entries_by_match", "log_entries", ["match", "kind"])
    op.create_table(
        "log_tiles",
        Column("level", Integer, primary_key=True, autoincrement=False),
        Column("tile", BigInteger, primary_key=True, autoincrement=False),
        Column("hashes", LargeBinary, nullable=False),
    )
