"""A whole co-op match on a real server, with a cheat and a lost connection."""

import asyncio
from collections.abc import Callable
from contextlib import AsyncExitStack, suppress
from typing import NamedTuple, Protocol

from referee.client import Client, ClosedError, Engines, RefusedError, Reporter, connect
from referee.client.testing import autoplay, boosted, doctoring, offline, only, start_match
from referee.protocol.battle import Start, Verdict
from referee.protocol.catalogue import ServerMessage
from referee.protocol.receipts import Receipt, RoundReceipt
from referee.protocol.room import RoomLeave
from rules.match.intents import InfoReady, PickBand, Ready
from rules.match.views import Phase, PublicView, ResultView
from sim.spec import FieldKind

TIME_SCALE = 60
LONGEST_MATCH = 300  # real seconds; it takes about fifteen
NAMES = ("Honest", "Cheat", "Latecomer", "Dropout")  # by seat
# The last seat is never a shared field's authority beside a partner.
HONEST, CHEAT, LATECOMER, DROPOUT = range(4)
CHEAT_ROUND, DROP_ROUND = 2, 3  # at the earliest
DROP_AFTER, DROP_FOR = 0.1, 0.05  # real seconds, of a battle that lasts about half of one


class Narrator(Protocol):
    def verdict(self, verdict: Verdict) -> None: ...

    def event(self, round: int, text: str) -> None: ...


class Played(NamedTuple):
    result: ResultView
    verdicts: list[Verdict]
    resumed: bool
    receipts: tuple[Receipt | RoundReceipt, ...]  # that the honest player kept


async def play(url: str, narrator: Narrator) -> Played:
    """The server's bot plays every seat, and the clients fight and report the battles."""
    engines = Engines()
    cheat = only(_first_fit_battle(narrator), doctoring(boosted))
    async with asyncio.timeout(LONGEST_MATCH), AsyncExitStack() as stack:
        clients = [
            await stack.enter_async_context(
                connect(url, name, engines=engines, reporter=cheat if seat == CHEAT else Reporter)
            )
            for seat, name in enumerate(NAMES)
        ]
        witness = clients[HONEST]

        def tell(frame: ServerMessage) -> None:
            if isinstance(frame, Verdict):
                narrator.verdict(frame)

        stack.enter_context(witness.listening(tell))
        await start_match(clients)
        await asyncio.gather(
            autoplay(*(client for seat, client in enumerate(clients) if seat != LATECOMER)),
            _come_late(clients[LATECOMER], narrator),
            _drop_out(clients[DROPOUT], narrator),
            _see_through(witness),
        )
        result = await witness.until(lambda: witness.result)
        for client in clients:
            await client.request(RoomLeave())
        return Played(
            result,
            witness.verdicts,
            clients[DROPOUT].resumes > 0,
            tuple(witness.proofs.receipts if witness.proofs else ()),
        )


def _first_fit_battle(narrator: Narrator) -> Callable[[Start], bool]:
    chosen: list[str] = []

    def fits(start: Start) -> bool:
        armed = start.kind is FieldKind.NORMAL and start.spec.players[0].units
        if not chosen and armed and start.round >= CHEAT_ROUND:
            chosen.append(start.battle_id)
            narrator.event(start.round, f"{NAMES[CHEAT]} triples the attack of its operators.")
        return start.battle_id in chosen

    return fits


async def _see_through(client: Client) -> None:
    await client.until(lambda: client.result or client.room is None)
    if client.result is None:
        raise ClosedError("the server closed the room")


async def _view(client: Client, wanted: Callable[[PublicView], object]) -> PublicView:
    return await client.until(lambda: view if (view := client.public) and wanted(view) else None)


async def _come_late(client: Client, narrator: Narrator) -> None:
    """An empty board leaks its whole wave, so that the others have a unite field to fight."""
    with suppress(RefusedError):  # on a slow machine a timer may do these first
        await client.request(InfoReady())
        view = await _view(
            client, lambda view: view.round or (view.draft and view.draft.turn == client.player_id)
        )
        if view.draft:
            await client.request(PickBand(view.draft.options[0]))
        await _view(client, lambda view: view.phase is Phase.PREP or view.fields)
        await client.request(Ready())
    view = await _view(client, lambda view: view.fields)
    narrator.event(view.round, f"{NAMES[LATECOMER]} has bought nothing yet, and needs help.")
    await autoplay(client)


async def _drop_out(client: Client, narrator: Narrator) -> None:
    def cue(frame: object) -> bool:
        own = isinstance(frame, Start) and frame.authoritative and frame.kind is FieldKind.NORMAL
        return isinstance(frame, ResultView) or (
            own and isinstance(frame, Start) and frame.round >= DROP_ROUND
        )

    start = None if client.result else await client.next(object, cue)
    if isinstance(start, Start):
        await asyncio.sleep(DROP_AFTER)
        async with offline(client):
            await asyncio.sleep(DROP_FOR)
        narrator.event(start.round, f"{NAMES[DROPOUT]} lost its connection in mid-battle, and has resumed.")
