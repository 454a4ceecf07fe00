"""Creates and upgrades the tables."""

from importlib.resources import files

from sqlalchemy import Connection, Text, column, inspect, select, table, text

from storage.errors import StorageError
from storage.tables import REVISION

MIGRATION_LOCK = 0x5EF0001  # any number that all nodes agree on
# SQLite's user_version, once no page holds leftovers of another table, as one that 0.1.0 wrote may.
ZEROES_FREED_PAGES = 1


def revision_of(connection: Connection) -> str | None:
    if not inspect(connection).has_table("alembic_version"):
        return None
    return connection.scalar(select(column("version_num", Text)).select_from(table("alembic_version")))


def upgrade(connection: Connection, revision: str = REVISION) -> None:
    """Brings the schema up to date inside the caller's transaction, so a crash leaves the old one whole."""
    if connection.dialect.name == "postgresql":
        connection.execute(text(f"SELECT pg_advisory_xact_lock({MIGRATION_LOCK})"))
    found = revision_of(connection)
    if found == revision:
        return
    if found is None and connection.dialect.name == "sqlite":
        connection.exec_driver_sql(f"PRAGMA user_version={ZEROES_FREED_PAGES if revision == REVISION else 0}")
    # Importing Alembic takes longer than everything else that a start does with the database.
    from alembic import command, config, util

    settings = config.Config(attributes={"connection": connection})
    settings.set_main_option("script_location", str(files("storage.migrations")).replace("%", "%%"))
    try:
        command.upgrade(settings, revision)
    except util.CommandError as error:
        raise StorageError(f"the database has schema {found!r}, which this release does not know") from error
