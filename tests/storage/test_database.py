import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import text

from storage import auditors, matches, players
from storage.database import Database, database_url
from storage.errors import InUseError, StorageError
from storage.matches import MatchFilter, MatchRow, VerdictRow, new_match_id
from storage.schema import revision_of
from storage.tables import REVISION, metadata
from storage.tokens import token_hash
from storage.writes import AddPlayer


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
        assert [players.redeem_invite(connection, code, now) for now in (10, 2, 3, 4)] == [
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
        assert [auditors.auditor_by_token(connection, each) for each in (first, second)] == [None, "Judge"]


def test_pages_of_matches_follow_on_and_faults_count_from_a_date(writing):
    ids = [new_match_id(started) for started in range(5)]
    rows = [VerdictRow(match, seq, "b", 1, "p", "mismatch", True, "") for match in ids for seq in (1, 2)]
    writing.store([*(MatchRow(match, "AAAA", "solo-FUNNY", 0) for match in ids), *rows])
    page = MatchFilter(verdict="mismatch", before=ids[3], limit=2)
    assert [row.id for row in writing.run(lambda c: matches.search_matches(c, page))] == [ids[2], ids[1]]
    assert writing.run(lambda c: matches.fault_count(c, "p", since=3)) == 4
