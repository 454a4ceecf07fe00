import json

from msgspec.structs import replace
from typer.testing import CliRunner

from referee.cli import app
from referee.protocol import canonical
from referee.record.bundle import load_bundle
from referee.record.entries import read_entry


def bundle_of(recorder, match):
    with recorder.database.read() as connection:
        return load_bundle(connection, match)


def seq_of(log, kind, where=lambda entry: True):
    return next(record.seq for record in log if record.kind == kind and where(read_entry(record)))


def edited(log, seq, change):
    record = replace(log[seq], body=canonical.encode(change(read_entry(log[seq]))))
    return [*log[:seq], record, *log[seq + 1 :]]


def command(*words, home=None, status=0):
    result = CliRunner().invoke(app, [*map(str, words), *(["--home", str(home)] if home else [])])
    assert isinstance(result.exception, SystemExit | None), result.exception
    assert result.exit_code == status, result.output
    return result


def answer(*words, **options):
    return json.loads(command(*words, "--json", **options).stdout)
