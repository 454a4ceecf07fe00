"""Writes the stored matches that every later release must open. Run it once for each new log format.

python -m tools.record_fixtures tests/fixtures/format2
"""

import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from referee.client.testing import boosted, doctoring, only
from referee.record.battles import VerifyMode
from referee.record.bundle import load_for_export
from referee.record.export import export_bytes
from referee.record.public_log.sequencer import publish_now
from sim.build import load_kernel
from storage.urls import SQLITE_FILE
from tools.alterations import dispute_and_rule
from tools.recording import Recorder, Recording, player_id


def main(folder: Path) -> None:
    """A disputed match with its exports and receipts, whole ones, and a live one. The key is not kept."""
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as home:
        with Recorder(Path(home), load_kernel()) as recorder:
            cheat = only(lambda start: start.round == 2, doctoring(boosted))
            disputed = Recording(recorder, cheats={1: cheat}, nonces=True).rounds(2).seal()
            dispute_and_rule(recorder, disputed.id, 2)
            Recording(recorder, ("Ada",), keys=False).play().seal()
            Recording(recorder, ("Ada", "Bo", "Cy"), difficulty="HARD", nonces=True).play().seal()
            Recording(recorder, verify=VerifyMode.BOUNDS, nonces=True).play().seal()
            Recording(recorder, nonces=True).rounds(1)
            publish_now(recorder.database, recorder.keyring)
            with recorder.database.read() as connection:
                bundle = load_for_export(connection, disputed.id)
            for name, reader in (("sealed.match", None), ("teammate.match", player_id(0))):
                (folder / name).write_bytes(export_bytes(bundle, recorder.keyring, reader))
        shutil.copyfile(Path(home) / SQLITE_FILE, folder / SQLITE_FILE)
    assert bundle.inclusion is not None
    (folder / "checkpoint").write_bytes(bundle.inclusion.checkpoint.encode())
    expected = {"match": disputed.id, "key": recorder.keyring.public}
    for name, value in (("receipts.json", disputed.proofs[0].receipts), ("expected.json", expected)):
        (folder / name).write_bytes(msgspec.json.format(msgspec.json.encode(value)) + b"\n")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
