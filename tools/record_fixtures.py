"""Writes the stored matches that every later release must open. Run it once for each new log format.

python -m tools.record_fixtures tests/fixtures/format1
"""

import shutil
import sys
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from referee.record.battles import VerifyMode
from referee.record.bundle import load_bundle
from referee.record.entries import Kind, read_entry
from referee.record.export import export_bytes
from sim.build import load_kernel
from storage.urls import SQLITE_FILE
from tools.alterations import disputed_match
from tools.recording import Recording, Studio


def main(folder: Path) -> None:
    """A disputed match, a whole one with a boss round, and a live one under bounds. The key is not kept."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as home:
        with Studio(Path(home), load_kernel()) as studio:
            match = disputed_match(studio)
            Recording(studio, ("Ada",)).play().seal()
            Recording(studio, verify=VerifyMode.BOUNDS).rounds(1)
            with studio.database.read() as connection:
                dossier = load_bundle(connection, match)
            (folder / "sealed.match").write_bytes(export_bytes(dossier, studio.keyring))
        shutil.copyfile(Path(home) / SQLITE_FILE, folder / SQLITE_FILE)
    receipt = read_entry(dossier.log[-1])
    expected = {
        "match": match,
        "key": receipt.signature.key,
        "verdicts": Counter(read_entry(each).verdict for each in dossier.log if each.kind == Kind.VERDICT),
        "battles": sum(each.kind == Kind.BATTLE for each in dossier.log),
    }
    for name, value in (("receipt.json", receipt), ("expected.json", expected)):
        (folder / name).write_bytes(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
