"""Rooms that wait for their player outside memory, who made each room, and each player's last refusal."""

import sqlalchemy as sa
from alembic import op

revision = "0004"
down_revision = "0003"


def upgrade() -> None:
    op.add_column("rooms", sa.Column("creator", sa.Text))
    op.add_column("rooms", sa.Column("parked_until", sa.BigInteger))
    op.create_index("rooms_by_creator", "rooms", ["creator"])
    op.create_index("rooms_by_parking", "rooms", ["parked_until"])
    op.add_column("players", sa.Column("refused_rid", sa.BigInteger))
    op.add_column("players", sa.Column("refusal", sa.LargeBinary))
    # How their last request was answered is not known, so it must not pass for accepted.
    op.execute("UPDATE players SET refused_rid = last_rid")
