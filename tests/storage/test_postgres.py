"""A failover between two PostgreSQL servers of the test's own, and databases that cannot hold every name."""

import os
import secrets
import shutil
import socket
import subprocess
import tempfile
from contextlib import ExitStack
from pathlib import Path

import pytest
from sqlalchemy import create_engine, text

from referee.admin.backup import back_up
from storage.database import Database, database_url
from storage.errors import StorageError
from tests.referee.server.site import eventually, opened_site
from tests.storage.databases import postgres_url

PROGRAMS = max(Path("/usr/lib/postgresql").glob("*/bin"), default=None)
OWNER = "postgres" if os.name == "posix" and os.getuid() == 0 else None  # it refuses to run as root


def run(program, *words):
    subprocess.run(
        [PROGRAMS / program, *map(str, words)], user=OWNER, cwd="/", check=True, capture_output=True
    )


class Server:
    def __init__(self, folder):
        self.folder = folder
        with socket.create_server(("127.0.0.1", 0)) as free:
            self.port = free.getsockname()[1]

    def start(self, stack):
        options = f"-p {self.port} -k {self.folder} -c listen_addresses=127.0.0.1 -c fsync=off"
        self.control("start", "-l", f"{self.folder}.log", "-o", options)
        stack.callback(self.control, "stop", "-m", "immediate")

    def control(self, *words):
        run("pg_ctl", "-D", self.folder, "-w", *words)

    def ask(self, statement):
        import psycopg

        with psycopg.connect(f"postgresql://referee@127.0.0.1:{self.port}/postgres", autocommit=True) as link:
            answer = link.execute(statement)
            return answer.fetchall() if answer.description else None


@pytest.fixture
def servers():
    if PROGRAMS is None or "REFEREE_TEST_POSTGRES" not in os.environ:
        pytest.skip("needs PostgreSQL's programs, and REFEREE_TEST_POSTGRES")
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory()))
        if OWNER:
            shutil.chown(folder, OWNER)
        primary, standby = Server(folder / "primary"), Server(folder / "standby")
        run("initdb", "-D", primary.folder, "-U", "referee", "-A", "trust", "-E", "UTF8", "--no-sync")
        primary.start(stack)
        source = "-h", "127.0.0.1", "-p", primary.port, "-U", "referee"
        run("pg_basebackup", *source, "-D", standby.folder, "-R", "-c", "fast", "--no-sync")
        standby.start(stack)
        primary.ask("ALTER SYSTEM SET synchronous_standby_names = '*'")
        primary.control("reload")
        yield primary, standby


async def test_a_node_follows_a_promotion_and_its_match_goes_on(servers, tmp_path, kernel):
    primary, standby = servers
    hosts = f"127.0.0.1:{standby.port},127.0.0.1:{primary.port}"
    db = f"postgresql://referee@{hosts}/postgres?target_session_attrs=read-write"
    async with opened_site(tmp_path / "home", kernel, db) as site:
        await site.start(lease_seconds=5, time_scale=5)
        (peer,) = await site.prep()
        # As a failover manager fences the old primary: its open connections stay, and take no more writes.
        primary.ask("ALTER SYSTEM SET default_transaction_read_only = on")
        primary.control("reload")

        async def frozen():
            site.server.node.commits.submit(())
            return (await site.get("/healthz")).json()["status"] == "storage"

        await eventually(frozen)
        shown = (await site.get("/healthz")).text
        assert not [each for each in ("127.0.0.1", str(primary.port), "referee") if each in shown]
        standby.control("promote")
        await peer.do("g.ready", ready=True)
        await peer.got("b.start")
        late = await site.player("Late")
        await site.resume(late)
        count = "SELECT count(*) FROM players"
        assert (primary.ask(count), standby.ask(count)) == ([(1,)], [(2,)])
        assert (await site.command("audit", "--all")).exit_code == 0


@pytest.mark.parametrize("encoding", ["SQL_ASCII", "LATIN1"])
def test_a_database_that_is_not_utf8_is_refused_and_can_still_be_backed_up(tmp_path, encoding, monkeypatch):
    with postgres_url() as url:
        name, server = f"test_{secrets.token_hex(6)}", create_engine(url, isolation_level="AUTOCOMMIT")
        narrow = url.set(database=name).difference_update_query(["options"])
        with server.connect() as connection:
            connection.execute(
                text(f"CREATE DATABASE {name} ENCODING {encoding} LOCALE 'C' TEMPLATE template0")
            )
            try:
                with pytest.raises(StorageError, match=f"encoding is {encoding}"):
                    Database(narrow, write=True)
                monkeypatch.setattr("storage.database._require_utf8", lambda *_: None)
                Database(narrow, write=True, revision="0003").close()  # as the first release left it
                monkeypatch.undo()
                back_up(tmp_path, narrow, tmp_path / "backup")
                Database(database_url(tmp_path / "backup")).close()
            finally:
                connection.execute(text(f"DROP DATABASE {name} WITH (FORCE)"))
        server.dispose()
