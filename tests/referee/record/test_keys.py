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
from tools.recording import Recording, Studio


def rotate(studio, keyring=None):
    return asyncio.run(RotateKey().run(AdminContext(studio.home, studio.database, keyring or studio.keyring)))


def checks(*words, **options):
    return [each["check"] for report in answer("audit", *words, **options) for each in report["findings"]]


def test_an_export_without_its_latest_ruling_fails_a_pin_and_a_receipt(studio, tmp_path):
    match, file, receipt = disputed_match(studio), tmp_path / "out.match", tmp_path / "receipt"
    command("export", match, "-o", file, home=studio.home)
    receipt.write_bytes(msgspec.json.encode(read_entry(bundle_of(studio, match).log[-1])))
    export = decode_export(file.read_bytes())
    with Studio(tmp_path / "forger", studio.kernel, pack=studio.content.pack) as elsewhere:
        forger = elsewhere.keyring
    kept = export.disputes[:-1]
    plain = replace(export.manifest, disputes_head=Chain.of(match, kept).head.hex())
    vouch = replace(forger.sign(Purpose.HANDOVER, forger.public), key=studio.keyring.public)
    heir = replace(plain, handovers=(Handover(successor=forger.public, signature=vouch),))
    for manifest, signer in ((plain, None), (plain, forger), (heir, forger)):
        signature = signer and signer.sign(Purpose.EXPORT, manifest)
        file.write_bytes(
            encode_export(replace(export, disputes=kept, manifest=manifest, signature=signature))
        )
        assert checks(file, "--key", studio.keyring.public, status=1) == ["key"]
        assert checks(file, "--receipt", receipt, status=1) == ["key"]
        if manifest is plain:
            assert "rulings may" in answer("audit", file)[0]["notes"][0]


def test_successors_of_a_pinned_key_may_rule_and_export_but_not_seal(studio, tmp_path):
    match, old, file = disputed_match(studio), studio.keyring.public, tmp_path / "out.match"
    assert old != rotate(studio) != rotate(studio) == studio.keyring.public
    admin = AdminContext(studio.home, studio.database, studio.keyring)
    asyncio.run(rule(admin, f"{match}-0", Judgement(Decision.UPHELD, "after all")))
    command("export", match, "-o", file, home=studio.home)
    assert checks(match, file, "--key", old, home=studio.home) == []
    later = Recording(studio).rounds(0).seal().id
    assert checks(later, "--key", old, home=studio.home, status=1) == ["key"]
    with studio.database.write() as connection:
        connection.execute(text("UPDATE public_keys SET handover = 'junk'"))
    assert checks(match, home=studio.home, status=1) == ["format"]


def test_a_lost_key_is_replaced_but_vouches_for_no_successor(studio, tmp_path):
    match, old, file = Recording(studio).rounds(0).seal().id, studio.keyring.public, tmp_path / "out.match"
    studio.keyring.path.unlink()
    assert "unsigned" in command("export", match, "-o", file, home=studio.home).stderr
    new = rotate(studio, Keyring(studio.home))
    assert answer("export", match, "-o", file, home=studio.home)["signed"]
    assert checks(file, "--key", old, status=1) == ["key"]
    assert checks(file, "--key", old, "--key", new) == []


@pytest.mark.parametrize("committed", [False, True])
def test_a_rotation_that_is_cut_short_loses_no_key(any_studio, committed):
    old = any_studio.keyring.public
    with any_studio.database.connect_writer() as connection:
        new = any_studio.keyring.rotate(connection)
        connection.commit() if committed else connection.rollback()
    assert any_studio.keyring.public == old
    restarted = Keyring(any_studio.home)
    with any_studio.database.write() as connection:
        restarted.open(connection)
    assert restarted.public == Keyring(any_studio.home).public == (new if committed else old)
    assert stat.S_IMODE(restarted.path.stat().st_mode) == 0o600


def test_a_running_server_outlives_its_key_file(studio):
    studio.keyring.path.unlink()
    assert checks(disputed_match(studio), home=studio.home) == []
