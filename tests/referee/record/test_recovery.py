import stat

import pytest
from msgspec.structs import replace
from sqlalchemy import text

from referee.audit.audit import audit
from referee.record.entries import Kind, read_entry
from referee.record.errors import UnreadableError
from referee.record.keys import Keyring
from referee.record.recovery import Abandoned, Recovery
from rules.match.inputs import Act
from rules.match.intents import Buy
from rules.run_battles import outcomes, run_round
from rules.state.phases import Phase
from sim.start import compress, starting_record
from tests.referee.record.helpers import bundle_of
from tools.recording import Recording


def recover(recorder, match, content=None):
    with recorder.database.read() as connection:
        return Recovery(content or recorder.content, recorder.keyring).recover(connection, match)


def test_a_recovered_match_plays_on_to_a_clean_audit(any_recorder, resources):
    played = Recording(any_recorder).play(lambda match: match.round == 2 and match.phase is Phase.PREP)
    resumed = recover(any_recorder, played.id)
    assert resumed.logged.match.digest() == played.logged.match.digest()
    assert (resumed.at, resumed.rounds, resumed.logged.journal.take_writes()) == (played.at, [], [])
    played.resume(resumed)
    assert audit(bundle_of(any_recorder, played.rounds(3).seal().id), resources).ok
    assert recover(any_recorder, played.id).receipt == played.logged.journal.receipt


def test_a_refused_input_is_not_logged(recorder):
    played = Recording(recorder).play(lambda _: True)
    assert played.logged.apply(0, Act(0, Buy(0))).error is not None
    assert played.logged.journal.take_writes() == []


def test_rounds_that_are_open_or_owe_verdicts_come_back(recorder, kernel):
    played = Recording(recorder).play(lambda match: match.battles is not None)
    battles = played.logged.match.battles
    (pending,) = recover(recorder, played.id).rounds
    assert (pending.battles, pending.outcomes) == (battles, [])
    assert [each.state for each in pending.entries] == [
        compress(starting_record(f.spec)) for f in battles.fields
    ]
    played.play(lambda match: match.battles is not battles)
    (pending,) = recover(recorder, played.id).rounds[:1]
    records = [starting_record(field.spec) for field in battles.fields]
    assert set(pending.outcomes) == set(outcomes(battles, run_round(kernel.engine, battles, records)))


def test_a_new_release_continues_on_the_stored_pack_and_says_so(recorder, resources):
    played = Recording(recorder).rounds(1)
    release = replace(recorder.content.release, rules="newer")
    newer = replace(recorder.content, pack=None, pack_hash="another", release=release)
    played.resume(recover(recorder, played.id, newer))
    bundle = bundle_of(recorder, played.rounds(2).seal().id)
    assert [read_entry(each) for each in bundle.log if each.kind == Kind.UPGRADE] == [release]
    report = audit(bundle, resources)
    assert report.ok
    assert not report.coverage.same_rules


def test_a_match_that_no_longer_replays_is_sealed_with_the_reason(recorder, monkeypatch, resources):
    played = Recording(recorder).rounds(1)
    with monkeypatch.context() as patch:
        patch.setattr("rules.match.match.Match.digest", lambda _: b"other rules")
        abandoned = recover(recorder, played.id)
    recorder.store(abandoned.writes)
    report = audit(bundle_of(recorder, played.id), resources)
    assert (report.ok, report.ending, report.rounds) == (True, "closed", 2)
    assert "replay does not reproduce record 2" in report.reason


def test_a_damaged_log_is_never_sealed(recorder):
    played = Recording(recorder).rounds(1)
    with recorder.database.write() as connection:
        connection.execute(text("DELETE FROM records WHERE seq = 5"))
    abandoned = recover(recorder, played.id)
    assert abandoned == Abandoned(abandoned.reason)
    assert "damaged" in abandoned.reason


def test_the_key_is_private_and_stays_out_of_the_database(recorder):
    Recording(recorder).rounds(1).seal()
    recorder.database.close()
    assert stat.S_IMODE(recorder.keyring.path.stat().st_mode) == 0o600
    pem = recorder.keyring.path.read_bytes()
    raw = recorder.keyring._loaded().private_bytes_raw()
    stored = recorder.database.file.read_bytes()
    assert not any(form in stored for form in (pem.splitlines()[1], raw, raw.hex().encode()))


def test_a_node_with_another_key_or_none_is_refused(any_recorder, tmp_path, kernel, bundled):
    stranger = Keyring(tmp_path / "stranger")
    with any_recorder.database.connect_writer() as connection:
        with pytest.raises(UnreadableError, match=any_recorder.keyring.public):
            stranger.open(connection)
        stranger.rotate(connection)
        connection.rollback()
        with pytest.raises(UnreadableError, match=any_recorder.keyring.public):
            stranger.open(connection)
        stranger.path.write_bytes(any_recorder.keyring.path.read_bytes())
        stranger.open(connection)
