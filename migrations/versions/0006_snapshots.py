"""Snapshots of live matches."""

import sqlalchemy as sa
from alembic import op

revision = "0006"
down_revision = "0005"


def upgrade() -> None:
    op.create_table(
        "snapshots",
        sa.Column("match", sa.Text, primary_key=True),
        sa.Column("data", sa.LargeBinary, nullable=False),
    )
