import asyncio
import socket
from contextlib import suppress

import pytest

from referee.sessions import connections, http
from tests.referee.server.site import eventually

SCHEMA = b"GET /protocol.schema.json HTTP/1.1\r\nHost: a\r\n\r\n"


async def dial(site, data=b""):
    reader, writer = await asyncio.open_connection("127.0.0.1", site.server.port)
    writer.write(data)
    return reader, writer


async def rest_of(reader, writer):
    try:
        with suppress(ConnectionResetError):
            return await asyncio.wait_for(reader.read(), 30)
        return b""
    finally:
        writer.close()


@pytest.mark.parametrize(
    "start",
    [
        b"",
        b"GET /healthz HTTP/1.1\r\nHost: ",
        b"POST /api/me/disputes HTTP/1.1\r\nAuthorization: Bearer TOKEN\r\nContent-Length: 9000\r\n\r\n{",
    ],
)
async def test_a_request_that_never_ends_is_cut_off(site, monkeypatch, start):
    monkeypatch.setattr(http, "REQUEST_SECONDS", 0.2)
    await site.start()
    token = (await site.player()).token.encode()
    assert await rest_of(*await dial(site, start.replace(b"TOKEN", token))) == b""


async def test_pipelined_requests_are_all_answered(site):
    await site.start()
    last = b"GET /none HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n"
    answers = await rest_of(*await dial(site, SCHEMA * 60 + last))
    assert (answers.count(b"HTTP/1.1 200 OK"), answers.count(b"HTTP/1.1 404")) == (60, 1)


async def test_unread_answers_hold_one_request_and_are_given_up(site, monkeypatch):
    monkeypatch.setattr(http, "REQUEST_SECONDS", 0.2)
    protocols, made = [], http.BoundedHttp.connection_made

    def note(protocol, transport):
        protocols.append(protocol)
        transport.get_extra_info("socket").setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
        made(protocol, transport)

    monkeypatch.setattr(http.BoundedHttp, "connection_made", note)
    await site.start()
    _, writer = await dial(site, SCHEMA * 1000)

    async def given_up():
        assert all(len(each.pipeline) <= 1 for each in protocols)
        return protocols and protocols[0].transport.is_closing()

    await eventually(given_up)
    writer.transport.abort()


@pytest.mark.parametrize(
    ("files", "opened", "cut"), [(10_000, 230, 30), (connections.KEPT_FILES + 70, 90, 20)]
)
async def test_silent_connections_make_way_for_others(site, monkeypatch, files, opened, cut):
    monkeypatch.setattr(connections, "file_limit", lambda: files)
    monkeypatch.setattr(http, "REQUEST_SECONDS", 600)
    await site.start()
    silent = [await dial(site) for _ in range(opened)]
    assert [await rest_of(*each) for each in silent[:cut]] == [b""] * cut
    await (await site.player()).ping()
    assert (await site.get("/healthz")).status_code == 200
    assert not silent[-1][0].at_eof()
    for _, writer in silent:
        writer.close()


async def test_many_browsers_behind_one_address_are_all_answered(site, monkeypatch):
    await site.start()
    probed, dialled = asyncio.Event(), []
    monkeypatch.setattr(site.server.node.commits, "probe", probed.wait)
    for _ in range(250):
        dialled.append(await dial(site, b"GET /healthz HTTP/1.1\r\nConnection: close\r\n\r\n"))
    probed.set()
    assert {(await rest_of(*each))[:12] for each in dialled} == {b"HTTP/1.1 200"}


async def test_a_head_with_too_many_headers_is_refused(site):
    await site.start()
    answer = await rest_of(*await dial(site, b"GET / HTTP/1.1\r\n" + b"a:b\r\n" * 150 + b"\r\n"))
    assert answer.startswith(b"HTTP/1.1 400")
