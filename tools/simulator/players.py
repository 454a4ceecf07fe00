"""Simulated people, on the real SDK. They play at random, and some cheat."""

import asyncio
from contextlib import suppress
from random import Random

from referee.client import Client, ClosedError, Engines, RefusedError, Reporter, connect
from referee.client.battles import ReporterFactory
from referee.client.proofs import Proofs
from referee.protocol.codec import Encoding
from referee.protocol.match import UnitStats, Watch
from referee.protocol.room import RoomAddBot, RoomCreate, RoomJoin, RoomReady, RoomSpectate, RoomStart
from rules.match import intents
from rules.match.views import Phase
from tools.simulator.world import World

URL = "ws://simulated/ws"


class Table:
    """What the people of one room tell each other."""

    def __init__(self, create: RoomCreate, people: int, bots: int) -> None:
        self.create = create
        self.people = people
        self.bots = bots
        self.code: str | None = None
        self.started = False


class Person:
    def __init__(
        self, world: World, table: Table, engines: Engines, number: int, reporter: ReporterFactory = Reporter
    ) -> None:
        self.client: Client | None = None
        self.proofs: list[Proofs] = []  # of each tab that they have used
        self.id: str | None = None
        self.is_cheat = reporter is not Reporter
        self.done = False
        self._world = world
        self._random = Random(world.random.random())
        self._table = table
        self._number = number
        self._token: str | None = None
        self._tab: asyncio.Task[None] | None = None
        self._options = {
            "engines": engines,
            "reporter": reporter,
            "sign": self._random.random() < 0.85,
            "simulate": self._random.random() < 0.93,
            "encoding": self._random.choice(list(Encoding)),
        }

    def open_tab(self, same_device: bool = True) -> asyncio.Task[None]:
        key = self.proofs[-1].key if self.proofs and same_device else None
        self._tab = asyncio.create_task(self._use_tab(key))
        return self._tab

    def vanish(self) -> None:
        self._tab.cancel()
        self.done = True

    async def _use_tab(self, key: str | None) -> None:
        tab = asyncio.current_task()
        while tab is self._tab and not self.done:
            name = None if self._token else f"P{self._number}"
            try:
                async with connect(URL, name, token=self._token, key=key, **self._options) as client:
                    self.client, self.id, self._token = client, client.player_id, client.token
                    self.proofs += filter(None, [client.proofs])
                    await self._play(client)
                    self.done = True
            except RefusedError as refusal:
                self.done |= refusal.code == "BANNED"
            except (ClosedError, TimeoutError):
                pass
            await asyncio.sleep(1)

    async def _play(self, client: Client) -> None:
        random, table, patience = self._random, self._table, self._world.seconds + 90
        while not client.result:
            if client.room is None and (table.started or self._world.seconds > patience):
                return
            if client.room and client.room.match_id:
                table.started = True
            elif self._world.seconds > patience:
                return
            with suppress(RefusedError):
                if move := self._match_move(client) if table.started else self._lobby_move(client):
                    await client.request(move)
            await asyncio.sleep(random.choice((0.02, 0.1, 0.5)) if move else 1.5)
            if client.link._failure:
                raise ClosedError("this tab is closed")

    def _lobby_move(self, client: Client):
        table, room = self._table, client.room
        if room is None and table.code is None:
            return table.create if self._number == 0 else None
        if room is None:
            return (RoomJoin if self._number < table.people else RoomSpectate)(code=table.code)
        table.code, seats = room.code, list(filter(None, room.seats))
        if room.host_id != client.player_id:
            unready = any(seat.player_id == client.player_id and not seat.ready for seat in seats)
            return RoomReady() if unready else None
        if sum(seat.is_bot for seat in seats) < table.bots:
            return RoomAddBot()
        everyone = len(seats) == table.people + table.bots
        return RoomStart() if everyone or self._random.random() < 0.02 else None

    def _match_move(self, client: Client):
        random, public, own = self._random, client.public, client.private
        if public is None:
            return None
        if random.random() < 0.03:
            fields = [field.field_id for field in public.fields] or [None]
            return random.choice([Watch(field_id=random.choice(fields)), UnitStats(), intents.Emote("hello")])
        if own is None or not own.alive:
            return None
        if random.random() < 0.03:
            return random.choice([intents.Autoplay(random.random() < 0.3), intents.Pause(not public.paused)])
        if public.paused:
            return intents.Pause(False)
        if public.phase is Phase.BRIEFING and not own.ready:
            return intents.InfoReady() if random.random() < 0.9 else intents.Reroll(0)
        if public.draft and public.draft.turn == own.player_id:
            return intents.PickBand(random.choice(public.draft.options))
        return self._prep_move(client) if public.phase is Phase.PREP and not own.ready else None

    def _prep_move(self, client: Client):
        random, own = self._random, client.private
        held = [piece for piece in (*own.temp, *own.hand) if piece]
        if own.personal_choice:
            return intents.PickChoice(0, own.personal_choice.id)
        if held and held[0].placement and client.brief and random.random() < 0.8:
            row, col = random.choice(client.brief.terrain.tiles[held[0].placement])
            return intents.Move(held[0].uid, intents.Destination("board", row, col))
        if own.funds > 1 and random.random() < 0.9:
            return random.choice(
                [intents.Buy(random.randrange(3))] * 4 + [intents.Refresh(), intents.Freeze()]
            )
        if any(own.temp):
            return random.choice([intents.Sell, intents.Destroy])(held[0].uid)
        return intents.Ready()
