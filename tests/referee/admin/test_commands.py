"""What the operator's commands refuse to destroy, and how they read what people type."""

import resource
import signal
import sqlite3
import ssl
import subprocess
import threading
from contextlib import closing, contextmanager
from http.server import BaseHTTPRequestHandler, HTTPServer

from referee.admin import peers
from referee.admin.rooms import ListOwnRooms
from referee.record.keys import KEY_FILE
from storage.nodes import NodeRow
from tests.referee.record.helpers import answer, command
from tools.recording import Recording, player_id


@contextmanager
def files_limited_to(size):
    """As on a disk that fills up."""
    handler, limits = signal.signal(signal.SIGXFSZ, signal.SIG_IGN), resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, limits[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
        signal.signal(signal.SIGXFSZ, handler)


def test_an_export_that_fails_midway_leaves_the_earlier_one(recorder, tmp_path):
    match, file = Recording(recorder).rounds(0).seal().id, tmp_path / "out" / "match"
    file.parent.mkdir()
    command("export", match, "-o", file, home=recorder.home)
    earlier = file.read_bytes()
    with files_limited_to(len(earlier) // 2):
        failed = command("export", match, "-o", file, home=recorder.home, status=2)
    assert "cannot write" in failed.stderr
    assert [each.read_bytes() for each in file.parent.iterdir()] == [earlier]


def test_the_export_of_another_match_is_replaced_only_on_request(recorder, tmp_path):
    (first, second), file = (Recording(recorder).rounds(0).seal().id for _ in range(2)), tmp_path / "out"
    command("export", first, "-o", file, home=recorder.home)
    assert "--force" in command("export", second, "-o", file, home=recorder.home, status=2).stderr
    assert answer("audit", file)[0]["match"] == first
    command("export", second, "-o", file, "--force", home=recorder.home)
    assert answer("audit", file)[0]["match"] == second


def test_a_future_date_prunes_nothing_unconfirmed(recorder):
    Recording(recorder).rounds(0).seal()
    recorder.database.close()
    assert "future" in command("prune", "--before", "2999-01-01", home=recorder.home, status=2).stderr
    assert answer("prune", "--before", "2999-01-01", "--dry-run", home=recorder.home)["matches"] == 1
    assert answer("prune", "--before", "2999-01-01", "--yes", home=recorder.home)["matches"] == 1


def test_keys_keep_their_order_when_the_clock_steps_back(recorder, tmp_path, monkeypatch):
    match, keys = Recording(recorder).rounds(0).seal().id, [recorder.keyring.public]
    recorder.database.close()
    for date in (2000, 1000):
        monkeypatch.setattr("referee.record.keys.now_ms", lambda date=date: date)
        keys.append(answer("keys", "rotate", home=recorder.home)["key"])
    assert [each["key"] for each in answer("keys", home=recorder.home)] == keys
    command("export", match, "-o", tmp_path / "out", home=recorder.home)
    command("audit", tmp_path / "out", "--key", keys[0])


def test_a_rotation_keeps_a_key_file_that_is_not_the_databases(recorder):
    recorder.database.close()
    recorder.keyring.path.write_text("another key")
    command("keys", "rotate", home=recorder.home)
    assert [each.read_text() for each in recorder.home.glob(f"{KEY_FILE}.unused-*")] == ["another key"]


def test_ids_may_be_typed_in_capitals_and_with_spaces(recorder, tmp_path):
    match, home = Recording(recorder, ("Éva",)).rounds(0).seal().id, recorder.home
    recorder.database.close()
    invite = answer("players", "invite", home=home)["invite"]["id"]

    def typed(text):
        return f" {text.upper()}\t"

    player = typed(player_id(0))
    for who in (player, "éva"):
        assert [each["id"] for each in answer("matches", "--player", who, home=home)] == [match]
    assert answer("players", "ban", player, home=home)["player"] == player_id(0)
    assert answer("players", "show", player, home=home)["ban"]
    assert answer("players", "unban", player, home=home)["lifted"]
    assert answer("players", "revoke", typed(invite), home=home) == {"revoked": invite}
    assert answer("export", typed(match), "-o", tmp_path / "out", home=home)["match"] == match
    assert answer("audit", typed(match), home=home)[0]["match"] == match


async def test_health_and_metrics_start_complete_and_name_no_path(site):
    await site.start()
    metrics = (await site.get("/metrics")).text.splitlines()
    assert 'referee_verdicts_total{verdict="mismatch"} 0.0' in metrics
    assert 'referee_refusals_total{code="BANNED"} 0.0' in metrics
    with closing(sqlite3.connect(site.home / "referee.db", isolation_level=None)) as other:
        other.execute("BEGIN IMMEDIATE")
        assert (await site.get("/healthz")).json()["reason"] == "the database takes no writes: it is locked"


async def test_calls_between_nodes_trust_the_systems_certificates(recorder, tmp_path, monkeypatch):
    class Peer(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers["content-length"]))
            self.wfile.write(b"HTTP/1.0 200 OK\r\ncontent-length: 2\r\n\r\n[]")

    certificate, key = tmp_path / "certificate", tmp_path / "key"
    request = "openssl req -x509 -newkey ed25519 -nodes -subj /CN=node -addext subjectAltName=IP:127.0.0.1"
    subprocess.run([*request.split(), "-keyout", key, "-out", certificate], check=True, capture_output=True)  # noqa: ASYNC221
    monkeypatch.setenv("SSL_CERT_FILE", str(certificate))
    peers.system_trust.cache_clear()
    (tls := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate, key)
    with HTTPServer(("127.0.0.1", 0), Peer) as server:
        server.socket = tls.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.handle_request, daemon=True).start()
        node = NodeRow("n", f"https://127.0.0.1:{server.server_port}", *[""] * 6, True)
        assert await peers.ask(recorder.keyring, node, ListOwnRooms()) == []
    peers.system_trust.cache_clear()
