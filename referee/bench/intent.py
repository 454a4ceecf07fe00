"""Server CPU for one durable intent: 100 rooms of four seats refresh their shops, over real sockets."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import AsyncExitStack, suppress
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import msgspec
import tomli_w

from referee.bench.bare_client import BareClient, bare_client
from referee.bench.base import Bench, Figure
from referee.bench.server_process import ServerProcess, server_process
from referee.client import Client, connect
from referee.client.errors import RefusedError
from referee.client.testing import start_match
from referee.host.views import PUBLIC_GAP_SECONDS
from referee.load import strategy
from referee.load.team import together
from referee.process import run_busy
from referee.protocol.codec import Encoding
from referee.protocol.session import Hello
from rules.api import Pack
from rules.match import intents
from sim.spec import MAX_SEATS

ROOMS_PER_MATCH = 20  # of `--matches`, whose default makes 100 rooms
BACK_TO_BACK = 40  # intents of each seat
PACED = 10
PACE = 2.5  # intents a second of each seat: 1,000 in all, from 100 rooms
MOST_MOVES = 100
SETUP_SECONDS = 120
FUNDS = 1000
PREP_SECONDS = 3600


class IntentFigure(Figure, frozen=True, kw_only=True):
    cpu_us: int  # back to back, in JSON
    paced_cpu_us: int
    cbor_cpu_us: int
    cbor_paced_cpu_us: int
    rooms: int
    view_bytes: int  # of the whole private view that each intent changes, in JSON

    def describe(self) -> str:
        return (
            f"{self.cpu_us} µs of server CPU a durable intent back to back, and {self.paced_cpu_us} µs at"
            f" {self.rooms * MAX_SEATS * PACE:.0f} a second ({self.cbor_cpu_us} and {self.cbor_paced_cpu_us}"
            f" in CBOR), over {self.rooms} rooms"
        )


def measure(bench: Bench) -> IntentFigure:
    rooms = min(100, ROOMS_PER_MATCH * len(bench.seeds))
    with TemporaryDirectory() as name:
        _write_rich_pack(bench.pack, Path(name) / "pack")
        return run_busy(_measure(Path(name), rooms), sockets=MAX_SEATS * rooms)


def _write_rich_pack(pack: Pack, folder: Path) -> None:
    """The same game, with the funds and the time for all those refreshes."""
    tables = _without_nulls(msgspec.json.decode(msgspec.json.encode(pack)))
    assert isinstance(tables, dict)
    tables["match"]["economy"]["income"] = [FUNDS]
    tables["match"]["timers"] |= {"battleCheck": 0.1, "roundStart": 0.1}
    for mode in tables["modes"].values():
        mode["prepSeconds"] = [PREP_SECONDS] * len(mode["prepSeconds"])
    for band in tables["bands"].values():
        band.pop("effects", None)  # one may withhold the income
    folder.mkdir()
    (folder / "pack.toml").write_bytes(tomli_w.dumps(tables).encode())


def _without_nulls(value: object) -> object:
    if isinstance(value, dict):
        return {key: _without_nulls(each) for key, each in value.items() if each is not None}
    return [_without_nulls(each) for each in value] if isinstance(value, list) else value


async def _measure(folder: Path, rooms: int) -> IntentFigure:
    options = ("--pack", str(folder / "pack"), "--max-per-address", "1000", "--max-rate", "1000")
    async with server_process(folder / "home", *options) as server, AsyncExitStack() as stack:
        seats = [client for _ in range(rooms) for client in await _open_room(server.url, stack)]
        await asyncio.wait_for(together([_furnish(client) for client in seats]), SETUP_SECONDS)
        view_bytes = sum(len(msgspec.json.encode(client.private)) for client in seats) // len(seats)
        hellos = [_resuming(client) for client in seats]
        figures = await _both_ways(server, hellos, Encoding.JSON)
        cbor = await _both_ways(server, hellos, Encoding.CBOR)
    return IntentFigure(
        cpu_us=figures[0],
        paced_cpu_us=figures[1],
        cbor_cpu_us=cbor[0],
        cbor_paced_cpu_us=cbor[1],
        rooms=rooms,
        view_bytes=view_bytes,
    )


async def _open_room(url: str, stack: AsyncExitStack) -> list[Client]:
    clients = [
        await stack.enter_async_context(connect(url, "Bench", simulate=False, encoding=Encoding.JSON))
        for _ in range(MAX_SEATS)
    ]
    await start_match(clients)
    return clients


async def _furnish(client: Client) -> None:
    """Plays up to the first prep and fills the board, so that its views are as large as in mid-match."""
    rng = Random()
    for _ in range(MOST_MOVES):
        await client.until(
            lambda: client.public and client.private and strategy.has_move(client.public, client.private)
        )
        assert client.public and client.private and client.brief
        if len(client.private.board) >= client.private.deploy_cap:
            return
        for move in strategy.moves(client.public, client.private, client.brief.terrain, rng):
            with suppress(RefusedError):
                await client.request(move)
                break
        if isinstance(move, intents.InfoReady | intents.PickBand):
            await asyncio.sleep(PUBLIC_GAP_SECONDS)


def _resuming(client: Client) -> Hello:
    assert client.proofs is not None
    return client.proofs.greeting(Hello(token=client.token, simulate=False, deltas=True))


async def _both_ways(server: ServerProcess, hellos: Sequence[Hello], encoding: Encoding) -> tuple[int, int]:
    async with AsyncExitStack() as stack:
        seats = [await stack.enter_async_context(bare_client(server.url, each, encoding)) for each in hellos]
        return await _cpu_us(server, seats, BACK_TO_BACK, 0), await _cpu_us(server, seats, PACED, 1 / PACE)


async def _cpu_us(server: ServerProcess, seats: Sequence[BareClient], count: int, gap: float) -> int:
    """Each seat waits for its changed view and its acknowledgement before it sends the next."""

    async def refresh(client: BareClient, first: float) -> None:
        for number in range(count):
            if gap:
                await asyncio.sleep(first + number * gap - time.monotonic())
            await client.request(intents.Refresh())

    before, now = server.cpu_seconds(), time.monotonic()
    await together([refresh(client, now + gap * n / len(seats)) for n, client in enumerate(seats)])
    return round(1e6 * (server.cpu_seconds() - before) / (count * len(seats)))
