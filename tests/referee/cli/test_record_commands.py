import csv
import io
import json
import multiprocessing
import os
import subprocess
import sys
import zlib
from concurrent.futures import ProcessPoolExecutor
from functools import partial

import msgspec
import pytest
from sqlalchemy import text

from referee.audit import batch, cpu_limit
from referee.audit.trust import Trust
from referee.record.battles import VerifyMode
from referee.record.entries import read_entry
from referee.record.export import MAGIC, MAX_CONTENT_BYTES, MAX_FILE_BYTES
from referee.record.public_entries import PruneEntry
from storage import players, pruning
from storage.clock import now_ms
from storage.matches import all_match_ids
from storage.public_log import queue_entries
from tests.referee.audit.operator import published
from tests.referee.record.helpers import answer, bundle_of, command
from tools.alterations import disputed_match
from tools.recording import Recording, player_id

DAY = 86_400_000
JANUARY_2020 = 1_577_836_800_000
HOSTILE = ('=HYPERLINK("x")', "[red]\x1b[2J\u202eBo")


def ids(listed):
    return [each["id"] for each in listed]


def db_of(recorder):
    return "--db", recorder.database.url.render_as_string(hide_password=False)


def test_matches_filters_by_player_date_and_verdict(any_recorder):
    old = Recording(any_recorder, ("Ada",), started=JANUARY_2020).rounds(1).seal().id
    cheated = disputed_match(any_recorder)
    live = Recording(any_recorder).rounds(0).id

    def listed(*filters):
        return ids(answer("matches", *db_of(any_recorder), *filters))

    assert listed() == [live, cheated, old]
    assert listed("--limit", 1) == [live]
    assert listed("--player", "Bo") == listed("--player", player_id(1)) == [live, cheated]
    assert listed("--verdict", "mismatch") == listed("--verdict", "mismatch", "--player", "Bo") == [cheated]
    assert listed("--verdict", "mismatch", "--player", "Ada") == []
    assert listed("--since", "2020-01-01", "--until", "2020-01-01T00:00:01") == [old]
    assert listed("--until", "2020-01-01") == listed("--until", "2020-01-01T01:00+02:00") == []


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        (["matches"], "there is no database"),
        (["matches", "--db", "nonsense"], "not a database URL"),
        (["matches", "--verdict", "guilty"], "--verdict is one of"),
        (["matches", "--since", "yesterday"], "give a date"),
        (["audit"], "name a match"),
        (["audit", "missing.match"], "missing.match: not audited: it is neither"),
        (["audit", "--all", "--key", "abc"], "neither 64 hex digits nor a file"),
        (["audit", __file__], "is not an export"),
        (["audit", "--all", "--receipt", __file__], "is not a receipt"),
        (["prune", "--before", "2020-01-01"], "there is no database"),
        (["auditors", "add", "line\nbreak"], "printable"),
    ],
)
def test_bad_usage_names_its_cause(tmp_path, words, cause):
    assert cause in command(*words, home=tmp_path / "home", status=2).output


def test_an_export_audits_with_no_database_and_holds_against_a_saved_receipt(recorder, tmp_path):
    played = Recording(recorder).rounds(1).seal()
    file, receipt, nowhere = tmp_path / "out.match", tmp_path / "receipt.json", tmp_path / "nowhere"
    command("export", played.id, "-o", file, home=recorder.home)
    saved = msgspec.json.format(msgspec.json.encode(played.logged.journal.receipt))
    receipt.write_bytes(b"\xef\xbb\xbf" + saved.replace(b"\n", b"\r\n"))
    (report,) = answer("audit", file, "--receipt", receipt, "--key", recorder.keyring.public, home=nowhere)
    assert (report["match"], report["ok"], report["receiptChecked"]) == (played.id, True, True)
    assert not nowhere.exists()
    assert "not a pinned key" in command("audit", file, "--key", "0" * 64, status=1).stdout
    other = Recording(recorder).rounds(0).seal().id
    assert "not among" in command("audit", other, "--receipt", receipt, home=recorder.home, status=1).output


@pytest.mark.parametrize("encoding", ["utf-16", "utf-16-be", "utf-8-sig"])
def test_files_and_ids_are_read_as_people_save_and_type_them(recorder, tmp_path, encoding):
    match = disputed_match(recorder, rounds=1)
    receipt, keys = tmp_path / "receipt.json", tmp_path / "keys.json"
    saved = {
        receipt: read_entry(bundle_of(recorder, match).log[-1]),
        keys: answer("keys", home=recorder.home),
    }
    for path, value in saved.items():
        path.write_bytes((msgspec.json.encode(value).decode() + "\r\n").encode(encoding))
    checkpoint = tmp_path / "checkpoint"
    checkpoint.write_bytes(published(recorder).note.replace("\n", " \r\n").encode(encoding))
    assert answer("audit", match, "--checkpoint", checkpoint, home=recorder.home)[0]["checkpointChecked"]
    (report,) = answer("audit", f" {match.upper()}", "--receipt", receipt, "--key", keys, home=recorder.home)
    assert (report["match"], report["receiptChecked"], report["pinned"]) == (match, True, True)
    assert answer("disputes", "show", f"{match.upper()}-0", home=recorder.home)["id"] == f"{match}-0"
    assert len(answer("disputes", "--match", match.upper(), home=recorder.home)) == 1


def test_a_missing_database_spoils_only_the_arguments_that_need_it(recorder, tmp_path):
    match, file, nowhere = Recording(recorder).rounds(0).seal().id, tmp_path / "out", tmp_path / "nowhere"
    command("export", match, "-o", file, home=recorder.home)
    assert [each["ok"] for each in answer("audit", match, file, home=nowhere, status=2)] == [False, True]
    assert "there is no database" in command("audit", "--all", home=nowhere, status=2).stderr
    assert not nowhere.exists()


def test_a_prune_during_an_audit_of_all_raises_no_alarm(recorder, monkeypatch):
    old, kept = (Recording(recorder, started=date).rounds(0).seal().id for date in (1, JANUARY_2020))
    audit_target = batch.audit_target

    def prune_first(*arguments):
        with recorder.database.write() as connection:
            pruning.delete_matches(connection, [old], now_ms())
            queue_entries(connection, [PruneEntry(match=old).queued()])
        return audit_target(*arguments)

    monkeypatch.setattr(batch, "audit_target", prune_first)
    assert [each["match"] for each in answer("audit", "--all", home=recorder.home)] == [kept]


def test_verdicts_with_no_match_behind_them_are_a_fault(any_recorder):
    match = Recording(any_recorder).rounds(1).seal().id
    with any_recorder.database.write() as connection:
        for table in ("matches", "archives", "seats"):
            connection.execute(text(f"DELETE FROM {table}"))
    (report,) = answer("audit", "--all", *db_of(any_recorder), status=1)
    assert (report["match"], report["findings"][0]["message"][:18]) == (match, "the log is missing")


def test_an_id_that_is_not_text_stops_no_other_audit(recorder):
    damaged, sound = (Recording(recorder, started=date).rounds(1).seal().id for date in (1, JANUARY_2020))
    with recorder.database.write() as connection:
        connection.execute(
            text("UPDATE seats SET match = CAST(x'ff41' AS TEXT) WHERE match = :id"), {"id": damaged}
        )
    outcomes = {
        each["match"]: each["outcome"] for each in answer("audit", "--all", home=recorder.home, status=1)
    }
    assert outcomes == {damaged: "fault", sound: "verified", "\\xffA": "fault"}


def test_errors_spell_out_control_characters(tmp_path):
    assert "\\x1b[2J" in command("matches", home=tmp_path / "\x1b[2J", status=2).stderr


def test_arguments_that_are_not_text_give_no_traceback(recorder):
    assert (
        "not valid Unicode" in command("matches", "--player", "\udcff", home=recorder.home, status=2).output
    )
    assert answer("audit", "\udcff", status=2)[0]["ok"] is False


def test_an_export_replaces_no_other_kind_of_file(recorder):
    match, key = Recording(recorder).rounds(0).seal().id, recorder.keyring.path.read_bytes()
    command("export", match, "-o", recorder.keyring.path, home=recorder.home, status=2)
    assert recorder.keyring.path.read_bytes() == key


def test_a_live_match_shows_its_seed_nowhere(recorder, tmp_path):
    played = Recording(recorder).rounds(1)
    refusal = command("export", played.id, "-o", tmp_path / "out", home=recorder.home, status=2)
    assert "is not over" in refusal.output
    assert not (tmp_path / "out").exists()
    for words in (["audit", played.id], ["audit", "--all", "--json"], ["matches", "--json"]):
        assert played.seed.hex() not in command(*words, home=recorder.home).output


def test_exports_past_the_limits_are_refused(tmp_path):
    big, bomb = tmp_path / "big", tmp_path / "bomb"
    big.write_bytes(MAGIC)
    os.truncate(big, MAX_FILE_BYTES + 1)
    bomb.write_bytes(MAGIC + zlib.compress(bytes(MAX_CONTENT_BYTES + 1), 1))
    assert "larger than the limit" in command("audit", big, status=2).stdout
    assert "larger than the limit" in command("audit", bomb, status=1).stdout


def test_one_bad_match_stops_no_other_in_a_pool(any_recorder):
    matches = [Recording(any_recorder, started=JANUARY_2020 + n).rounds(1).seal().id for n in range(3)]
    with any_recorder.database.write() as connection:
        connection.execute(text("UPDATE archives SET log = 'junk' WHERE match = :id"), {"id": matches[1]})
    reports = answer("audit", "--all", "--jobs", 2, *db_of(any_recorder), status=1)
    assert [(each["match"], each["ok"]) for each in reports] == list(
        zip(matches, [True, False, True], strict=True)
    )


def test_a_dead_worker_costs_only_its_own_match(monkeypatch):
    def audit_or_die(target, *_):
        return os._exit(1) if target == "fatal" else batch.Report(match=target, ok=True)

    monkeypatch.setattr(batch, "audit_target", audit_or_die)
    forking = partial(ProcessPoolExecutor, 2, multiprocessing.get_context("fork"))
    pool = partial(batch.on_this_machine, forking, None, Trust())
    reports = dict(batch.audit_many(["a", "fatal", "b", "c"], pool))
    assert [reports[position].ok for position in range(4)] == [True, False, True, True]


def test_an_audit_that_never_ends_is_stopped(recorder, resources, monkeypatch):
    match = Recording(recorder).rounds(0).seal().id
    monkeypatch.setattr(cpu_limit, "CPU_SECONDS", 0.05)
    monkeypatch.setattr("rules.match.match.Match.start", lambda _: [None for _ in iter(int, 1) if False])
    assert (
        "was stopped"
        in batch.audit_target(match, recorder.database, resources, Trust()).unconfirmed[0].message
    )


def test_players_text_stays_text(recorder):
    match = Recording(recorder, HOSTILE).rounds(1).seal().id
    for words in (["matches"], ["audit", match], ["audit", match, "--csv"]):
        shown = command(*words, home=recorder.home).stdout
        assert "[red]\\x1b[2J\\u202eBo" in shown
    (row,) = csv.DictReader(io.StringIO(shown))
    assert row["players"].startswith("'=HYPERLINK")
    assert [seat["name"] for seat in answer("matches", home=recorder.home)[0]["seats"]] == list(HOSTILE)


def test_names_in_any_script_survive_a_narrow_locale(recorder):
    match = Recording(recorder, ("\u963f\u7c73",)).rounds(0).seal().id

    def shown(*words):
        program = sys.executable, "-c", "from referee.cli import main; main()"
        narrow = os.environ | {"PYTHONIOENCODING": "cp1252"}
        return subprocess.check_output([*program, *words, "--home", recorder.home], env=narrow)

    assert b"\\u963f\\u7c73" in shown("matches")
    assert "\u963f\u7c73" in shown("audit", match, "--csv").decode()


def test_a_broken_chain_is_a_fault_wherever_it_is_met(recorder, tmp_path):
    match = disputed_match(recorder)
    with recorder.database.write() as connection:
        connection.execute(text("UPDATE dispute_records SET at = at + 1 WHERE seq = 1"))
    for words in (["disputes", "replay", f"{match}-0"], ["export", match, "-o", tmp_path / "out"]):
        assert "record 1 does not hold" in command(*words, home=recorder.home, status=1).stderr


def test_rulings_need_a_token_in_force_and_leave_the_log_alone(recorder):
    match = disputed_match(recorder)
    log, home = bundle_of(recorder, match).log, recorder.home
    recorder.database.close()
    token = answer("auditors", "add", "Judge", home=home)["token"]
    command("auditors", "add", "Judge", home=home, status=2)
    ruling = "disputes", "rule", f"{match}-0", "--uphold", "--note", "on reflection", "--token", token
    case = answer(*ruling, home=home)
    assert case["status"] == "upheld"
    assert [(each["ruling"]["auditor"], each["ruling"]["supersedes"]) for each in case["rulings"]] == [
        ("first", None),
        ("second", 1),
        ("Judge", 2),
    ]
    assert command("disputes", "show", case["id"], home=home).stdout.count("(superseded)") == 2
    assert answer("disputes", "--status", "open", home=home) == []
    command("auditors", "--home", home, "revoke", "Judge")
    assert "revoked" in command(*ruling, home=home, status=2).output
    assert bundle_of(recorder, match).log == log
    command("audit", match, home=home)


def test_old_seals_survive_a_rotation(recorder, tmp_path):
    match, old = Recording(recorder).rounds(1).seal().id, recorder.keyring.public
    recorder.database.close()
    new = answer("keys", "rotate", home=recorder.home)["key"]
    published = answer("keys", home=recorder.home)
    assert [(each["key"], each["retired"] is None) for each in published] == [(old, False), (new, True)]
    (tmp_path / "keys.json").write_text(json.dumps(published))
    command("export", match, "-o", tmp_path / "out", home=recorder.home)
    for pin in (old, tmp_path / "keys.json"):
        reports = answer("audit", match, tmp_path / "out", "--key", pin, home=recorder.home)
        assert [(each["key"], each["notes"]) for each in reports] == [(old, []), (old, [])]


def test_a_backup_restores_into_either_kind_of_database(recorder, tmp_path, url):
    sealed, live = disputed_match(recorder), Recording(recorder).rounds(1).id
    with recorder.database.write() as connection:
        players.ban(connection, player_id(1), "cheating", now_ms())
    backup, again = tmp_path / "backup", tmp_path / "again"
    assert answer("backup", backup, home=recorder.home) == {"matches": 2, "key": recorder.keyring.public}
    assert (backup / "referee.db").read_bytes()[18] == 1  # no write-ahead log: it opens on read-only media
    assert "not empty" in command("backup", backup, home=recorder.home, status=2).output
    db = ("--db", url.render_as_string(hide_password=False)) if url.host else ()
    command("restore", backup, *db, home=again)
    assert "not empty" in command("restore", backup, *db, home=again, status=2).output
    assert (again / "signing.key").read_bytes() == recorder.keyring.path.read_bytes()
    assert [each["match"] for each in answer("audit", "--all", *db, home=again)] == [sealed, live]
    command("players", "ban", player_id(0), "--reason", "a second ban needs a free id", *db, home=again)
    assert answer("backup", tmp_path / "second", *db, home=again)["matches"] == 2


def test_prune_spares_live_matches_open_disputes_and_evidence(any_recorder):
    recorder = any_recorder
    plain = Recording(recorder, started=JANUARY_2020).rounds(2).seal().id
    live = Recording(recorder, started=JANUARY_2020).rounds(0).id
    evidence, disputed = disputed_match(recorder), disputed_match(recorder)
    recent = Recording(recorder, started=now_ms() + 2000 * DAY).rounds(0).seal().id
    with recorder.database.write() as connection:
        players.ban(connection, player_id(1), "cheating", now_ms())
        connection.execute(text("UPDATE disputes SET status = 'open' WHERE match = :id"), {"id": disputed})
    recorder.database.close()
    where = (*db_of(recorder), "--home", recorder.home)
    prune = "prune", "--before", f"{1970 + now_ms() // (365 * DAY) + 2}-01-01", "--yes", *where

    counts = answer(*prune, "--dry-run")
    assert [counts[name] for name in ("matches", "live", "disputed", "evidence")] == [1, 1, 1, 1]
    assert plain in ids(answer("matches", *where))
    assert answer(*prune) == counts
    assert set(ids(answer("matches", *where))) == {live, evidence, disputed, recent}
    command("audit", live, evidence, recent, *where)
    command("players", "unban", player_id(1), *where)
    assert answer(*prune)["matches"] == 1
    assert "there is no match" in command("audit", evidence, *where, status=2).stdout


def test_prune_spares_a_banned_players_unchecked_matches(any_recorder):
    unchecked = Recording(any_recorder, verify=VerifyMode.BOUNDS).rounds(1).seal().id
    Recording(any_recorder).rounds(1).seal()
    Recording(any_recorder, ("Ada",), verify=VerifyMode.BOUNDS).rounds(1).seal()
    with any_recorder.database.write() as connection:
        players.ban(connection, player_id(1), "a lie that the audit found", now_ms())
        pruning.delete_matches(connection, all_match_ids(connection), now_ms())
    assert ids(answer("matches", *db_of(any_recorder))) == [unchecked]
