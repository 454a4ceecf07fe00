"""A dishonest operator, who holds the key and the database and leaves every table consistent."""

from sqlalchemy import delete, update

from referee.record import index
from referee.record.chain import Chain
from referee.record.entries import Kind, read_entry, read_header
from referee.record.public_entries import seal_entry, start_entries
from referee.record.public_log.monitor import follow
from referee.record.public_log.proofs import stored_checkpoint
from referee.record.public_log.sequencer import publish_now
from referee.record.public_log.tiles import Tile, bundle
from storage import public_log, tables
from storage.matches import seats_of
from storage.writes import write_now


def published(recorder):
    publish_now(recorder.database, recorder.keyring)
    with recorder.database.read() as connection:
        return stored_checkpoint(public_log.read_head(connection))


def monitored(recorder, before=None):
    """The monitor's report, and what it remembers. These logs fit in one tile."""
    checkpoint = published(recorder)

    def fetch(path):
        if path == "checkpoint":
            return checkpoint.note.encode()
        with recorder.database.read() as connection:
            return bundle(public_log.read_entries(connection, 0, Tile.at(path.removeprefix("tile/")).width))

    return follow(fetch, before)


def remove_match(connection, match, keep=()):
    for table in (*tables.BY_MATCH, tables.texts):
        if table not in keep:
            connection.execute(delete(table).where(table.c.match == match))
    connection.execute(delete(tables.matches).where(tables.matches.c.id == match))


def remove_from_public_log(connection, *which):
    """Under the same origin, the tree is built again without those entries."""
    connection.execute(delete(tables.log_entries).where(*which))
    connection.execute(update(tables.log_entries).values(position=None))
    connection.execute(delete(tables.log_tiles))
    connection.execute(update(tables.public_log).values(size=0, checkpoint=None))


def rewrite(recorder, log, *, in_public_log=True):
    """Stores this sealed log in place of its match's."""
    match, header, seal = log[0].match, read_header(log), read_entry(log[-1])
    verdicts = [
        index.verdict_row(each, header, read_entry(each)) for each in log if each.kind == Kind.VERDICT
    ]
    with recorder.database.write() as connection:
        seats = seats_of(connection, [match])
        remove_match(connection, match, keep=[tables.texts])
        write_now(
            connection, [index.match_row(match, header), *seats, *log, *verdicts, index.finish_row(seal)]
        )
        if in_public_log:
            remove_from_public_log(connection, tables.log_entries.c.match == match)
            entries = [*start_entries(match, Chain.of(match, log[:1]).head), seal_entry(seal)]
            public_log.queue_entries(connection, entries)
    published(recorder)
