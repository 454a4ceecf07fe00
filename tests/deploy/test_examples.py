"""The files in deploy/, with only their ports and paths changed."""

import asyncio
import os
import re
import shutil
import socket
import ssl
import subprocess
import sys
from pathlib import Path

import httpx
import pytest
from websockets.exceptions import InvalidStatus

from referee.client import connect
from referee.client.testing import autoplay, local_server, own_verdict, start_match
from referee.protocol.room import RoomCreate, RoomStart
from tests.referee.client.test_example import example, needs_node
from tests.referee.server.peer import PATIENCE, Peer
from tests.referee.server.site import eventually

DEPLOY = Path(__file__).parents[2] / "deploy"
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def program(name):
    return (
        shutil.which(name) or shutil.which(name, path="/usr/sbin") or pytest.skip(f"{name} is not installed")
    )


def adapted(name, changes):
    text = (DEPLOY / name).read_text()
    for old, new in changes.items():
        assert old in text
        text = text.replace(old, new)
    return text


def configure_nginx(folder, upstream, prefix):
    """Returns the plain port and the TLS one."""
    subject = ("-subj", "/CN=127.0.0.1", "-addext", "subjectAltName=IP:127.0.0.1")
    request = (
        "req",
        "-x509",
        "-newkey",
        "rsa:2048",
        "-nodes",
        "-keyout",
        "privkey.pem",
        "-out",
        "fullchain.pem",
    )
    subprocess.run([program("openssl"), *request, *subject], cwd=folder, check=True, capture_output=True)
    with socket.create_server(("127.0.0.1", 0)) as first, socket.create_server(("127.0.0.1", 0)) as second:
        plain, secure = first.getsockname()[1], second.getsockname()[1]
    changes = {
        "listen 80;": f"listen 127.0.0.1:{plain};",
        "listen 443 ": f"listen 127.0.0.1:{secure} ",
        "127.0.0.1:8400": f"127.0.0.1:{upstream}",
        "/etc/ssl/referee": str(folder),
    }
    if prefix:  # as docs/deployment.md says
        changes |= {"location ~ ^/": f"location ~ ^{prefix}/", "location / {": f"location {prefix}/ {{"}
        changes |= {"location = /ws": f"location = {prefix}/ws"}
    paths = "".join(f"{each}_temp_path {folder / each};" for each in TEMPORARY)
    process = f"daemon off; master_process off; pid {folder / 'pid'}; events {{}}"
    (folder / "nginx.conf").write_text(
        f"{process} http {{ access_log off; {paths}\n{adapted('nginx.conf', changes)} }}"
    )
    return plain, secure


@pytest.fixture(params=["", "/game"])
async def proxied(tmp_path, kernel, monkeypatch, request):
    """The plain and the secure URL of nginx, in front of a server."""
    nginx = program("nginx")
    async with local_server(
        kernel, time_scale=50, trusted_proxies=("127.0.0.1",), max_per_address=2
    ) as server:
        plain, secure = configure_nginx(tmp_path, server.port, request.param)
        monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "fullchain.pem"))
        process = await asyncio.create_subprocess_exec(nginx, "-e", "stderr", "-c", tmp_path / "nginx.conf")

        async def listening():
            assert process.returncode is None
            return (tmp_path / "pid").exists()

        await eventually(listening)
        yield f"http://127.0.0.1:{plain}", f"https://127.0.0.1:{secure}{request.param}"
        process.terminate()
        await process.wait()


async def test_battles_are_played_and_verified_through_nginx(proxied):
    _, url = proxied
    async with connect(url, "Ada") as ada, connect(url, "Bo") as bo, asyncio.timeout(PATIENCE):
        await start_match([ada, bo])
        await autoplay(ada, bo)
        assert [(await own_verdict(each)).verdict for each in (ada, bo)] == ["verified"] * 2


@needs_node
async def test_the_example_client_joins_through_nginx(proxied, monkeypatch):
    _, url = proxied
    monkeypatch.setenv("NODE_EXTRA_CA_CERTS", os.environ["SSL_CERT_FILE"])
    async with connect(url, "Ada") as ada, asyncio.timeout(PATIENCE):
        await ada.request(RoomCreate())
        process = await example(url, ada.room.code)
        try:
            await ada.until(lambda: ada.room.seats[1] and ada.room.seats[1].ready)
            await ada.request(RoomStart())
            await autoplay(ada)
            assert await process.stdout.readline() == b"round 1 normal: verified\n"
        finally:
            process.kill()
            await process.wait()


async def test_nginx_hides_what_is_for_operators_and_keeps_origin_and_address_true(proxied):
    plain, url = proxied
    async with httpx.AsyncClient(verify=ssl.create_default_context(), trust_env=False) as http:
        assert (await http.get(plain)).headers["location"].startswith("https://")
        assert (await http.get(f"{url}/api/keys")).status_code == 200
        console = await http.get(f"{url}/audit/", follow_redirects=True)
        script = console.url.join(re.search(r'src="([^"]+)"', console.text)[1])
        assert (str(console.url), (await http.get(script)).status_code) == (f"{url}/audit", 200)
        for path in ("healthz", "metrics", "%6detrics"):
            assert (await http.get(f"{url}/{path}")).status_code == 404
        assert (await http.post(f"{url}/api/operator/Drain")).status_code == 404
    socket_url = url.replace("https", "wss") + "/ws"
    with pytest.raises(InvalidStatus, match="403"):
        await Peer.connect(socket_url, origin="https://other.example")
    claims = ({"x-forwarded-for": f"192.0.2.{each}"} for each in range(3))
    peers = [
        await Peer.connect(socket_url, origin=url.removesuffix("/game"), additional_headers=each)
        for each in claims
    ]
    assert (await peers[0].hello())["t"] == "welcome"
    assert await peers[2].close_code() == 1013
    await asyncio.gather(*(peer.close() for peer in peers))


def test_systemd_accepts_the_unit(tmp_path):
    unit = tmp_path / "referee.service"
    unit.write_text(adapted(unit.name, {"/opt/referee/bin/referee": sys.executable}))
    checked = subprocess.run([program("systemd-analyze"), "verify", unit], capture_output=True, text=True)
    assert (checked.returncode, unit.name in checked.stderr) == (0, False), checked.stderr
