"""What an export holds for each reader, and that it reads whatever a server can write."""

import os
import shutil
import zlib
from pathlib import Path

import pytest
from msgspec.structs import replace

from referee.audit.audit import audit
from referee.audit.trust import Trust
from referee.protocol import canonical
from referee.record.bundle import load_bundle
from referee.record.chain import Chain
from referee.record.disputes import DisputeChain, Redacted, Signed
from referee.record.export import MAGIC, export_bytes, read_export
from referee.record.keys import Keyring
from referee.record.limits import MAX_SEAT_BYTES, RECORD_BYTES
from sim.spec import MAX_SEATS
from storage.database import Database, database_url
from tests.referee.record.helpers import bundle_of
from tools.alterations import disputed_match
from tools.recording import Recording, player_id

FORMAT_1 = Path(__file__).parents[2] / "fixtures" / "format1"
NOTES = (b"I won that one", b"plausible", b"see the evidence")


@pytest.fixture(params=["today", "format 1"])
def disputed(request, recorder, tmp_path):
    """The second player's dispute with its two rulings, and a key to export it with."""
    if request.param == "today":
        yield bundle_of(recorder, disputed_match(recorder)), recorder.keyring
        return
    home = shutil.copytree(FORMAT_1, tmp_path / "old")
    keyring = Keyring(home)
    with Database(database_url(home), write=True) as database:
        with database.write() as connection:
            keyring.rotate(connection)
        with database.write() as connection:
            keyring.open(connection)
            yield load_bundle(connection, read_export(FORMAT_1 / "sealed.match").match), keyring


def reopened(data, tmp_path):
    (tmp_path / "out").write_bytes(data)
    return read_export(tmp_path / "out")


@pytest.mark.parametrize(("reader", "sees"), [(None, True), (player_id(1), True), (player_id(0), False)])
def test_notes_are_for_their_author_and_auditors(disputed, resources, tmp_path, reader, sees):
    bundle, keyring = disputed
    data = export_bytes(bundle, keyring, reader)
    assert [note in zlib.decompress(data[len(MAGIC) :]) for note in NOTES] == [sees] * 3
    report = audit(reopened(data, tmp_path), resources, Trust(keys=frozenset(bundle.index.keys)))
    assert (report.outcome, report.findings, report.disputes) == ("verified", [], 1)


@pytest.mark.parametrize("disputed", ["format 1"], indirect=True)
def test_a_teammate_cannot_change_a_redacted_ruling(disputed, resources, tmp_path):
    exported = reopened(export_bytes(*disputed, player_id(0)), tmp_path)
    assert DisputeChain(exported.match, exported.disputes).cases[0].status == "rejected"
    *earlier, last = exported.disputes
    signed = canonical.decode(last.body, Signed)
    entry = canonical.decode(signed.entry, Redacted)
    entry = replace(entry, ruling=replace(entry.ruling, decision="upheld"))
    last = replace(last, body=canonical.encode(replace(signed, entry=canonical.encode(entry))))
    report = audit(replace(exported, disputes=[*earlier, last]), resources)
    assert [each.check for each in report.findings] == ["disputes"]


@pytest.mark.parametrize("body_bytes", [10, 60_000])
def test_an_export_of_four_full_seats_can_be_read(recorder, tmp_path, body_bytes):
    bundle = bundle_of(recorder, Recording(recorder).rounds(0).seal().id)
    chain, count = (
        Chain.of(bundle.match, bundle.log[:-1]),
        MAX_SEATS * MAX_SEAT_BYTES // (RECORD_BYTES + body_bytes),
    )
    filling = [chain.append(0, "input", os.urandom(body_bytes)) for _ in range(count)]
    log = [*bundle.log[:-1], *filling, chain.append(0, "seal", bundle.log[-1].body)]
    assert len(reopened(export_bytes(replace(bundle, log=log), recorder.keyring), tmp_path).log) == len(log)
