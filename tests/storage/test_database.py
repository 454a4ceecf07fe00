from functools import partial

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from storage import auditors, disputes, matches, players
from storage.database import Database, database_url
from storage.errors import InUseError, StorageError
from storage.faults import counting_faults
from storage.logs import Record
from storage.matches import MatchFilter, MatchRow, SeatRow, VerdictRow, new_match_id
from storage.schema import revision_of
from storage.tables import REVISION, metadata
from storage.tokens import token_hash
from storage.writes import AddPlayer, SavePlayer


def test_the_migrations_give_the_declared_tables(database):
    with database.read() as connection:
        assert revision_of(connection) == REVISION
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []


def test_a_second_writer_of_one_file_is_refused_but_readers_are_not(tmp_path):
    url = database_url(tmp_path / "100% odd? home")
    with Database(url, write=True):
        with pytest.raises(InUseError, match="in use"):
            Database(url, write=True)
        with (
            Database(url) as reader,
            pytest.raises(StorageError, match="readonly"),
            reader.read() as connection,
        ):
            players.ban(connection, "p", "no", 1)
    Database(url, write=True).close()


def test_a_newer_schema_is_refused(database):
    with database.write() as connection:
        connection.execute(text("UPDATE alembic_version SET version_num = '9999'"))
    database.close()
    for write in (True, False):
        with pytest.raises(StorageError, match="does not know"):
            Database(database.url, write=write)


def test_a_file_that_is_no_database_is_named_and_kept(tmp_path):
    (tmp_path / "referee.db").write_bytes(b"notes" * 1000)
    with pytest.raises(StorageError, match=r"referee\.db: file is not a database"):
        Database(database_url(tmp_path), write=True)
    assert (tmp_path / "referee.db").read_bytes() == b"notes" * 1000


def test_a_failed_connection_shows_no_password(tmp_path):
    pytest.importorskip("psycopg")
    with pytest.raises(StorageError) as raised:
        Database(database_url(tmp_path, f"postgresql://ada:s3%25cret@/game?host={tmp_path}"), write=True)
    assert "s3" not in str(raised.value).replace(str(tmp_path), "")


@pytest.mark.parametrize("password", ["top@secret", "top@secret/too"])
def test_a_password_with_a_bare_at_sign_is_refused_unshown(tmp_path, password):
    with pytest.raises(StorageError, match="%40") as raised:
        database_url(tmp_path, f"postgresql://ada:{password}@127.0.0.1/game")
    assert "secret" not in str(raised.value)
    assert database_url(tmp_path, "postgresql://ada:top%40secret@127.0.0.1/game").password == "top@secret"


def test_players_are_found_by_token_and_by_literal_name(writing):
    writing.store([AddPlayer("a", token_hash("secret"), "100% Ada", 1), AddPlayer("b", b"other", "Bo", 2)])
    assert writing.run(lambda c: players.player_by_token(c, "secret")).id == "a"
    assert writing.run(lambda c: players.player_by_token(c, "\ud800")) is None
    assert [each.id for each in writing.run(lambda c: players.list_players(c, name="%"))] == ["a"]


def test_bans_expire_and_can_be_lifted(database):
    with database.write() as connection:
        players.ban(connection, "p", "first", now=10, expires=20)
        assert players.active_ban(connection, "p", 19).reason == "first"
        assert players.active_ban(connection, "p", 20) is None
        players.ban(connection, "p", "second", now=30)
        assert players.unban(connection, "p", 40)
        assert not players.unban(connection, "p", 41)
        assert [each.lifted for each in players.ban_history(connection, "p")] == [None, 40]


def test_an_invite_is_spent_and_expires(database):
    with database.write() as connection:
        _, code = players.create_invite(connection, "", now=1, uses=2, expires=10)
        assert [bool(players.redeem_invite(connection, code, now)) for now in (10, 2, 3, 4)] == [
            False,
            True,
            True,
            False,
        ]


def test_a_revoked_auditor_can_be_given_a_new_token(database):
    with database.write() as connection:
        first = auditors.add_auditor(connection, "Judge", 1)
        assert auditors.add_auditor(connection, "Judge", 2) is None
        auditors.revoke_auditor(connection, "Judge", 3)
        second = auditors.add_auditor(connection, "Judge", 4)
        assert auditors.auditor_by_token(connection, first) is None
        assert auditors.auditor_by_token(connection, second).name == "Judge"


@pytest.mark.parametrize("few", [1, 5000])
def test_pages_of_matches_follow_on_in_the_order_of_play_whatever_the_clock_said(writing, monkeypatch, few):
    monkeypatch.setattr(matches, "FEW_VERDICTS", few)
    ids = [new_match_id(started) for started in (50, 60, 10, 20, 70)]
    rows = [VerdictRow(match, seq, "b", 1, "p", "mismatch", True, "") for match in ids for seq in (1, 2)]
    writing.store([*(MatchRow(match, "AAAA", "solo-FUNNY", 0) for match in ids), *rows])
    page = MatchFilter(verdict="mismatch", before=ids[3], limit=2)
    assert [row.id for row in writing.run(lambda c: matches.search_matches(c, page))] == [ids[2], ids[1]]
    history = writing.run(lambda c: matches.verdict_history(c, "p"))
    assert [row.match for row in history[::2]] == ids[::-1]


def test_faults_count_afresh_after_a_ban_whatever_the_clock_said(writing):
    def cheat(started, seq=1, match=None):
        match = match or new_match_id(started)
        writing.store(
            [SeatRow(match, 0, "p", "Ada"), VerdictRow(match, seq, "b", 1, "p", "mismatch", True, "")]
        )
        return match

    first = cheat(9000)
    writing.run(lambda c: players.ban(c, "p", "cheating", now=5000))
    cheat(None, 2, first)  # a verdict that was still owed
    assert writing.run(lambda c: len(counting_faults(c, "p"))) == 0
    cheat(1000)
    assert writing.run(lambda c: len(counting_faults(c, "p"))) == 1


def test_disputes_players_and_invites_keep_their_order_when_the_clock_steps_back(writing):
    for name, date in (("first", 9), ("second", 5)):
        writing.store([AddPlayer(name, name.encode(), name, date)])
        writing.run(
            partial(disputes.add_dispute, record=Record(name, 0, date, "dispute", b"", b""), player="p")
        )
        writing.run(partial(players.create_invite, note=name, now=date))
    queue = writing.run(partial(disputes.list_disputes, status="open"))
    assert [each.match for each in queue] == ["first", "second"]
    assert [each.note for each in writing.run(players.list_invites)] == ["second", "first"]
    assert [each.id for each in writing.run(players.list_players)] == ["second", "first"]


@pytest.mark.parametrize(
    ("name", "typed"),
    [("Éva", "éva"), ("Éva", "E\u0301V"), ("Straße", "STRASSE"), ("\uff21da", "ada"), ("A\u200bda", " ADA ")],
)
def test_a_player_is_found_under_any_spelling_of_a_name_that_they_played_with(writing, name, typed):
    def found(text):
        return [each.id for each in writing.run(partial(players.list_players, name=text))]

    writing.store([AddPlayer("p1", b"1", name, 1), AddPlayer("p2", b"2", "Bo", 2)])
    assert found(typed) == ["p1"]
    writing.store([SeatRow("m", 0, "p1", name), SeatRow("m", 1, None, name), SavePlayer("p1", "Zoë", None)])
    assert found(typed) == found("ZOË") == found(" P1") == ["p1"]


@pytest.mark.parametrize("url", ["sqlite"], indirect=True)
def test_sqlite_commits_reach_the_drive(database):
    with database.write() as connection:
        assert [connection.scalar(text(f"PRAGMA {each}")) for each in ("synchronous", "fullfsync")] == [2, 1]


@pytest.mark.parametrize("url", ["postgres"], indirect=True)
@pytest.mark.parametrize(
    ("default", "pinned"), [("off", "on"), ("local", "on"), ("remote_apply", "remote_apply")]
)
def test_postgres_commits_are_synchronous_whatever_the_default(url, default, pinned):
    lax = url.update_query_dict({"options": f"{url.query['options']} -csynchronous_commit={default}"})
    with Database(lax, write=True) as database, database.write() as connection:
        assert connection.scalar(text("SHOW synchronous_commit")) == pinned


def test_a_url_may_list_several_hosts(tmp_path):
    url = database_url(tmp_path, "postgres://ada:a,b@one,[::1]:5433/game?target_session_attrs=read-write")
    assert (url.username, url.password, url.database) == ("ada", "a,b", "game")
    assert url.query == {"host": "one,::1", "port": "5432,5433", "target_session_attrs": "read-write"}
