"""A retiring key vouches for the one that follows it."""

from alembic import op
from sqlalchemy import Column, LargeBinary

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("public_keys", Column("handover", LargeBinary))
