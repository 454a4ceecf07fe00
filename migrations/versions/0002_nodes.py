"""Several servers on one database: their leases, and which of them holds each player's token."""

from alembic import op
from sqlalchemy import BigInteger, Boolean, Column, Text

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    texts = ("url", "machine", "rules", "sim_id", "module", "layout", "pack")
    op.create_table(
        "nodes",
        Column("id", Text, primary_key=True),
        *(Column(name, Text, nullable=False) for name in texts),
        Column("adopts", Boolean, nullable=False),
        Column("expires", BigInteger, nullable=False),
    )
    op.add_column("players", Column("node", Text))
