"""The first schema. Migrations repeat their columns, because `storage.tables` moves on without them."""

from typing import Any

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Integer, LargeBinary, Text

revision = "0001"
down_revision = None


def create(table: str, keys: dict[str, Any], nullable: dict[str, Any], **required: Any) -> None:
    op.create_table(
        table,
        *(Column(column, kind, primary_key=True) for column, kind in keys.items()),
        *(Column(column, kind, nullable=False) for column, kind in required.items()),
        *(Column(column, kind) for column, kind in nullable.items()),
    )


def upgrade() -> None:
    create_people()
    create_logs()
    create_search_tables()


def create_people() -> None:
    secret = {"token_hash": LargeBinary, "created": BigInteger}
    create(
        "players", {"id": Text}, {"room": Text}, name=Text, last_rid=BigInteger, profile=LargeBinary, **secret
    )
    op.create_index("players_by_token", "players", ["token_hash"], unique=True)
    create("auditors", {"name": Text}, {"revoked": BigInteger}, **secret)
    op.create_index("auditors_by_token", "auditors", ["token_hash"], unique=True)
    ends = {"expires": BigInteger, "lifted": BigInteger}
    create("bans", {"id": Integer}, ends, player=Text, reason=Text, created=BigInteger)
    op.create_index("bans_by_player", "bans", ["player"])
    invite = {"code_hash": LargeBinary, "note": Text, "created": BigInteger, "uses_left": Integer}
    create("invites", {"id": Text}, {"expires": BigInteger}, **invite)
    op.create_index("invites_by_code", "invites", ["code_hash"], unique=True)
    create("rooms", {"code": Text}, {}, owner=Text, epoch=Integer, state=LargeBinary)


def create_logs() -> None:
    create("public_keys", {"key": Text}, {"retired": BigInteger}, created=BigInteger)
    create("blobs", {"hash": Text}, {}, data=LargeBinary)
    create("archives", {"match": Text}, {}, log=LargeBinary)
    for name in ("records", "dispute_records"):
        record = {"at": BigInteger, "kind": Text, "body": LargeBinary, "link": LargeBinary}
        create(name, {"match": Text, "seq": Integer}, {}, **record)


def create_search_tables() -> None:
    end = {"ended": BigInteger, "ending": Text, "rounds": Integer, "receipt": LargeBinary}
    create("matches", {"id": Text}, end, room=Text, mode=Text, started=BigInteger)
    op.create_index("matches_by_end", "matches", ["ended"])
    create("seats", {"match": Text, "seat": Integer}, {"player": Text}, name=Text)
    op.create_index("seats_by_player", "seats", ["player", "match"])
    verdict = {"battle": Text, "round": Integer, "verdict": Text, "fault": Boolean, "detail": Text}
    create("verdicts", {"match": Text, "seq": Integer}, {"player": Text}, **verdict)
    op.create_index("verdicts_by_verdict", "verdicts", ["verdict", "match"])
    op.create_index("verdicts_by_player", "verdicts", ["player", "verdict", "match"])
    create("disputes", {"match": Text, "seq": Integer}, {}, player=Text, filed=BigInteger, status=Text)
    op.create_index("disputes_by_status", "disputes", ["status", "filed"])
    op.create_index("disputes_by_player", "disputes", ["player", "filed"])
