"""Matches stored in format 2, and its parsers on damaged input. The files stand for users' own."""

import json
import os
import shutil
from contextlib import suppress
from pathlib import Path
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from referee.audit.audit import audit
from referee.audit.trust import Trust, read_receipts, read_saved_checkpoint
from referee.cli.audit_text import print_report
from referee.demo.forgery import relinked
from referee.protocol import canonical
from referee.record.bundle import load_for_export
from referee.record.entries import Kind
from referee.record.errors import UnreadableError
from referee.record.export import decode_export, encode_export, open_export, read_export
from referee.record.public_log.sequencer import publish_now
from storage.errors import DamagedError
from tests.referee.record.helpers import answer
from tools.alterations import altered_bytes, altered_value
from tools.recording import Recording

FORMAT_2 = Path(__file__).parents[2] / "fixtures" / "format2"
EXPECTED = json.loads((FORMAT_2 / "expected.json").read_text())
CASES = int(os.environ.get("REFEREE_FUZZ_RECORDS", 60))


def test_format_2_still_opens_whole(tmp_path):
    """If a match is no longer verified, play has changed: undo that, or raise the rules' revision."""
    home = shutil.copytree(FORMAT_2, tmp_path / "home")
    trust = "--key", EXPECTED["key"], "--receipt", home / "receipts.json", "--checkpoint", home / "checkpoint"
    for report in answer(
        "audit", EXPECTED["match"], home / "sealed.match", home / "teammate.match", *trust, home=home
    ):
        assert (report["outcome"], report["revision"], report["disputes"]) == ("verified", 2, 1)
        assert [seat["name"] for seat in report["seats"]] == ["Ada", "Bo"]
        assert [(each["seat"], each["proven"]) for each in report["accusations"]] == [(1, True)]
        assert all(each["signed"] == each["intents"] > 0 for each in report["signed"])
        assert (report["seed"]["nonces"], report["publicLog"]["included"]) == ([0, 1], True)
    assert [each["outcome"] for each in answer("audit", "--all", home=home)] == ["verified"] * 5
    (case,) = answer("disputes", home=home)
    assert [case["filing"]["note"], case["rulings"][1]["ruling"]["note"]] == [
        "I won that one",
        "see the evidence",
    ]


def test_damaged_receipts_and_checkpoints_never_fault_a_sound_record(tmp_path, resources):
    bundle, random, file = read_export(FORMAT_2 / "teammate.match"), Random(1), tmp_path / "saved"
    receipts, checkpoint = (FORMAT_2 / "receipts.json").read_bytes(), (FORMAT_2 / "checkpoint").read_bytes()
    read, checkpoints = [], []
    for _ in range(CASES * 3):
        changed = msgspec.json.encode(altered_value(json.loads(receipts), random))
        for data in (changed, altered_bytes(receipts, random), altered_bytes(checkpoint, random)):
            file.write_bytes(data)
            with suppress(UnreadableError):
                read += read_receipts(file)
            with suppress(UnreadableError):
                checkpoints.append(read_saved_checkpoint(file))
    assert len(set(read)) > CASES // 3 and checkpoints
    for saved in checkpoints[:: max(1, len(checkpoints) * 15 // CASES)]:
        report = audit(bundle, resources, Trust(frozenset({EXPECTED["key"]}), tuple(read), saved))
        assert (report.outcome, report.findings) == ("incomplete", [])


def test_damaged_proofs_and_texts_are_reported(resources):
    export, random = decode_export((FORMAT_2 / "sealed.match").read_bytes()), Random(2)
    trust = Trust(checkpoint=read_saved_checkpoint(FORMAT_2 / "checkpoint"))
    for _ in range(CASES):
        part = random.choice(("texts", "inclusion", "excerpt"))
        value = canonical.decode(canonical.encode(getattr(export, part)))
        try:
            bundle = open_export(encode_export(replace(export, **{part: altered_value(value, random)})))
        except DamagedError:
            continue
        assert audit(bundle, resources, trust).ok == (getattr(bundle, part) == getattr(export, part))


@pytest.mark.parametrize(
    "kind", [Kind.HEADER, Kind.OPENING, Kind.NONCE, Kind.SIGNED, Kind.REPORT, Kind.INPUT]
)
def test_a_record_altered_with_the_real_key_is_reported(recorder, resources, kind, capsys):
    """Nothing but the player's receipts tells the forgery, so each parser meets it in earnest."""
    played, random = Recording(recorder, nonces=True).rounds(1).seal(), Random(kind)
    publish_now(recorder.database, recorder.keyring)
    with recorder.database.read() as connection:
        stored = load_for_export(connection, played.id)
    trust = Trust(receipts=tuple(played.proofs[0].receipts))
    for _ in range(CASES // 3):
        record = random.choice([each for each in stored.log if each.kind == kind])
        body = canonical.encode(altered_value(canonical.decode(record.body), random))
        log = [replace(each, body=body) if each is record else each for each in stored.log]
        report = audit(replace(stored, log=relinked(log, recorder.keyring)), resources, trust)
        assert report.ok == (body == record.body)
        print_report(report)
    assert "FAULT" in capsys.readouterr().out
