"""Rotation, and whose signature an export or a ruling may bear."""

import asyncio
import stat

import msgspec
import pytest
from msgspec.structs import replace
from sqlalchemy import text

from referee.admin.context import AdminContext
from referee.admin.disputes import Judgement, rule
from referee.admin.keys import RotateKey
from referee.protocol.signatures import Purpose
from referee.record.chain import Chain
from referee.record.disputes import Decision
from referee.record.entries import read_entry
from referee.record.export import decode_export, encode_export
from referee.record.keys import Handover, Keyring
from tests.referee.record.helpers import answer, bundle_of, command
from tools.alterations import disputed_match
from tools.recording import Recorder, Recording


def rotate(recorder, keyring=None):
    return asyncio.run(
        RotateKey().run(AdminContext(recorder.home, recorder.database, keyring or recorder.keyring))
    )


def checks(*words, **options):
    return [each["check"] for report in answer("audit", *words, **options) for each in report["findings"]]


def test_an_export_without_its_latest_ruling_fails_a_pin_and_a_receipt(recorder, tmp_path):
    match, file, receipt = disputed_match(recorder), tmp_path / "out.match", tmp_path / "receipt"
    command("export", match, "-o", file, home=recorder.home)
    receipt.write_bytes(msgspec.json.encode(read_entry(bundle_of(recorder, match).log[-1])))
    export = decode_export(file.read_bytes())
    with Recorder(tmp_path / "forger", recorder.kernel, pack=recorder.content.pack) as elsewhere:
        forger = elsewhere.keyring
    kept = export.disputes[:-1]
    plain = replace(export.manifest, disputes_head=Chain.of(match, kept).head.hex())
    vouch = replace(forger.sign(Purpose.HANDOVER, forger.public), key=recorder.keyring.public)
    heir = replace(plain, handovers=(Handover(successor=forger.public, signature=vouch),))
    for manifest, signer in ((plain, None), (plain, forger), (heir, forger)):
        signature = signer and signer.sign(Purpose.EXPORT, manifest)
        file.write_bytes(
            encode_export(replace(export, disputes=kept, manifest=manifest, signature=signature))
        )
        assert checks(file, "--key", recorder.keyring.public, status=1) == ["key"]
        assert checks(file, "--receipt", receipt, status=1) == ["key"]
        if manifest is plain:
            assert "rulings may" in answer("audit", file)[0]["notes"][0]


def test_successors_of_a_pinned_key_may_rule_and_export_but_not_seal(recorder, tmp_path):
    match, old, file = disputed_match(recorder), recorder.keyring.public, tmp_path / "out.match"
    assert old != rotate(recorder) != rotate(recorder) == recorder.keyring.public
    admin = AdminContext(recorder.home, recorder.database, recorder.keyring)
    asyncio.run(rule(admin, f"{match}-0", Judgement(Decision.UPHELD, "after all")))
    command("export", match, "-o", file, home=recorder.home)
    assert checks(match, file, "--key", old, home=recorder.home) == []
    later = Recording(recorder).rounds(0).seal().id
    assert checks(later, "--key", old, home=recorder.home, status=1) == ["key"]
    with recorder.database.write() as connection:
        connection.execute(text("UPDATE public_keys SET handover = 'junk'"))
    assert checks(match, home=recorder.home, status=1) == ["format"]


def test_a_lost_key_is_replaced_but_vouches_for_no_successor(recorder, tmp_path):
    match, old, file = (
        Recording(recorder).rounds(0).seal().id,
        recorder.keyring.public,
        tmp_path / "out.match",
    )
    recorder.keyring.path.unlink()
    assert "unsigned" in command("export", match, "-o", file, home=recorder.home).stderr
    new = rotate(recorder, Keyring(recorder.home))
    assert answer("export", match, "-o", file, home=recorder.home)["signed"]
    assert checks(file, "--key", old, status=1) == ["key"]
    assert checks(file, "--key", old, "--key", new) == []


@pytest.mark.parametrize("committed", [False, True])
def test_a_rotation_that_is_cut_short_loses_no_key(any_recorder, committed):
    old = any_recorder.keyring.public
    with any_recorder.database.connect_writer() as connection:
        new = any_recorder.keyring.rotate(connection)
        connection.commit() if committed else connection.rollback()
    assert any_recorder.keyring.public == old
    restarted = Keyring(any_recorder.home)
    with any_recorder.database.write() as connection:
        restarted.open(connection)
    assert restarted.public == Keyring(any_recorder.home).public == (new if committed else old)
    assert stat.S_IMODE(restarted.path.stat().st_mode) == 0o600


def test_a_running_server_outlives_its_key_file(recorder):
    recorder.keyring.path.unlink()
    assert checks(disputed_match(recorder), home=recorder.home) == []
