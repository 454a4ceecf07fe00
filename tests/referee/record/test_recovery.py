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


def recover(studio, match, content=None):
    with studio.database.read() as connection:
        return Recovery(content or studio.content, studio.keyring).recover(connection, match)


def test_a_recovered_match_plays_on_to_a_clean_audit(any_studio, resources):
    played = Recording(any_studio).play(lambda match: match.round == 2 and match.phase is Phase.PREP)
    resumed = recover(any_studio, played.id)
    assert resumed.logged.match.digest() == played.logged.match.digest()
    assert (resumed.at, resumed.rounds, resumed.logged.journal.take_writes()) == (played.at, [], [])
    played.resume(resumed)
    assert audit(bundle_of(any_studio, played.rounds(3).seal().id), resources).ok
    assert recover(any_studio, played.id).receipt == played.logged.journal.receipt


def test_a_refused_input_is_not_logged(studio):
    played = Recording(studio).play(lambda _: True)
    assert played.logged.apply(0, Act(0, Buy(0))).error is not None
    assert played.logged.journal.take_writes() == []


def test_rounds_that_are_open_or_owe_verdicts_come_back(studio, kernel):
    played = Recording(studio).play(lambda match: match.battles is not None)
    battles = played.logged.match.battles
    (pending,) = recover(studio, played.id).rounds
    assert (pending.battles, pending.outcomes) == (battles, [])
    assert [each.state for each in pending.entries] == [
        compress(starting_record(f.spec)) for f in battles.fields
    ]
    played.play(lambda match: match.battles is not battles)
    (pending,) = recover(studio, played.id).rounds[:1]
    records = [starting_record(field.spec) for field in battles.fields]
    assert set(pending.outcomes) == set(outcomes(battles, run_round(kernel.engine, battles, records)))


def test_a_new_release_continues_on_the_stored_pack_and_says_so(studio, resources):
    played = Recording(studio).rounds(1)
    release = replace(studio.content.release, rules="newer")
    newer = replace(studio.content, pack=None, pack_hash="another", release=release)
    played.resume(recover(studio, played.id, newer))
    bundle = bundle_of(studio, played.rounds(2).seal().id)
    assert [read_entry(each) for each in bundle.log if each.kind == Kind.UPGRADE] == [release]
    report = audit(bundle, resources)
    assert report.ok
    assert not report.coverage.same_rules


def test_a_match_that_no_longer_replays_is_sealed_with_the_reason(studio, monkeypatch, resources):
    played = Recording(studio).rounds(1)
    with monkeypatch.context() as patch:
        patch.setattr("rules.match.match.Match.digest", lambda _: b"other rules")
        abandoned = recover(studio, played.id)
    studio.store(abandoned.writes)
    report = audit(bundle_of(studio, played.id), resources)
    assert (report.ok, report.ending, report.rounds) == (True, "closed", 2)
    assert "replay does not reproduce record 2" in report.reason


def test_a_damaged_log_is_never_sealed(studio):
    played = Recording(studio).rounds(1)
    with studio.database.write() as connection:
        connection.execute(text("DELETE FROM records WHERE seq = 5"))
    abandoned = recover(studio, played.id)
    assert abandoned == Abandoned(abandoned.reason)
    assert "damaged" in abandoned.reason


def test_the_key_is_private_and_stays_out_of_the_database(studio):
    Recording(studio).rounds(1).seal()
    studio.database.close()
    assert stat.S_IMODE(studio.keyring.path.stat().st_mode) == 0o600
    pem = studio.keyring.path.read_bytes()
    raw = studio.keyring._loaded().private_bytes_raw()
    stored = studio.database.file.read_bytes()
    assert not any(form in stored for form in (pem.splitlines()[1], raw, raw.hex().encode()))


def test_a_node_with_another_key_or_none_is_refused(any_studio, tmp_path, kernel, bundled):
    stranger = Keyring(tmp_path / "stranger")
    with any_studio.database.connect_writer() as connection:
        with pytest.raises(UnreadableError, match=any_studio.keyring.public):
            stranger.open(connection)
        stranger.rotate(connection)
        connection.rollback()
        with pytest.raises(UnreadableError, match=any_studio.keyring.public):
            stranger.open(connection)
        stranger.path.write_bytes(any_studio.keyring.path.read_bytes())
        stranger.open(connection)
