"""What goes wrong, at seeded moments."""

import asyncio
from contextlib import suppress

from referee.admin.bans import BanPlayer
from referee.client import ClientError
from referee.protocol.errors import Close
from referee.protocol.room import RoomKick, RoomLeave
from rules.refusal import RefusedError
from storage.errors import StorageError
from tools.simulator.network import Socket
from tools.simulator.players import Person, Table
from tools.simulator.servers import Servers
from tools.simulator.world import World
from tools.snapshot_faults import SnapshotFaults


class Faults:
    """Each method is one kind. It returns False if it did not happen, or is counted when it does."""

    def __init__(self, world: World, servers: Servers, table: Table, people: list[Person]) -> None:
        self._world = world
        self._random = world.random
        self._servers = servers
        self._table = table
        self._people = people
        self._snapshots = SnapshotFaults(world.random)

    async def run(self, seconds: float, only: str | None = None) -> None:
        """Each seed has a few kinds of its own, so that they meet each other often."""
        random, until = self._random, self._world.seconds + seconds
        common = [
            self.lost_frames,
            self.late_frames,
            self.repeated_frame,
            self.slow_reader,
            self.crash,
            self.crash,
        ]
        common += [
            self.commit_fails,
            self.commit_hangs,
            self.commit_answer_lost,
            self.host_sleep,
            self.restart,
        ]
        common += [self.wall_clock_step, self.second_tab, self.second_owner, self.bad_snapshot]
        final = [self.kick, self.ban, self.leave, self.vanish, self.room_closed]
        kinds, gap = random.sample(common, random.randint(2, 6)), seconds / random.choice((4, 12, 30))
        kinds = [getattr(self, only)] if only else kinds
        while self._world.seconds < until and not all(person.done for person in self._people):
            await asyncio.sleep(random.expovariate(1 / gap))
            with (connection := self._servers.disk.connection).begin():
                self._snapshots.look(connection)
            kind = random.choice(final if random.random() < 0.07 else kinds)
            if self._servers.current and self._servers.current.alive and kind() is not False:
                self._world.fault(kind.__name__.replace("_", " "))

    def lost_frames(self) -> bool | None:
        knows = self._random.choice(((True, True), (True, False), (False, True)))
        return bool(socket := self._socket()) and socket.cut(client_knows=knows[0], server_knows=knows[1])

    def late_frames(self) -> bool | None:
        """They arrive on the old socket, after those of the next."""
        return bool(socket := self._socket()) and socket.cut(late=self._random.choice((0.05, 1, 5)))

    def repeated_frame(self) -> bool | None:
        socket = self._socket()
        return bool(socket and socket.sent[1:]) and socket.repeat(self._random.choice(socket.sent[1:][-8:]))

    def slow_reader(self) -> bool:
        if socket := self._socket():
            socket.down.stalled_until = self._world.seconds + (seconds := self._random.choice((1, 5, 15)))
            if seconds > 5:
                self._world.loop.call_later(5, socket.far.close, Close.TOO_SLOW, "too slow")
        return bool(socket)

    def crash(self) -> bool:
        self._servers.current.crash_in = self._random.randrange(40)
        return False

    def restart(self) -> None:
        async def stop(server) -> None:
            await server.node.stop_rooms()
            server.die()

        self._servers.spawn(stop(self._servers.current))

    def second_owner(self) -> bool | None:
        """Another server claims the rooms, while the first runs on for a while and keeps its sockets."""
        servers, first = self._servers, self._servers.current

        async def overtake() -> None:
            servers.current = None
            await servers.start()
            await asyncio.sleep(self._random.choice((1, 8)))
            first.die()

        return self._table.started and bool(servers.spawn(overtake()))

    def commit_fails(self) -> None:
        self._servers.disk.fails_until = self._world.seconds + self._random.choice((0.1, 3, 25))

    def commit_hangs(self) -> None:
        self._servers.disk.hangs_until = self._world.seconds + self._random.choice((0.5, 3, 15))

    def commit_answer_lost(self) -> None:
        self._servers.disk.loses_an_answer = True

    def bad_snapshot(self) -> bool:
        """As the server crashes. It is counted by its kind, if there was a snapshot to spoil."""
        snapshots, connection = self._snapshots, self._servers.disk.connection
        spoil = self._random.choice((snapshots.missing, snapshots.stale, snapshots.damaged))
        with connection.begin():
            if spoil(connection):
                self._world.fault(f"{spoil.__name__} snapshot")
        self._servers.current.die()
        return False

    def host_sleep(self) -> None:
        self._world.slept += self._random.choice((1, 4, 60))

    def wall_clock_step(self) -> None:
        self._world.date_offset += self._random.choice((-3600, -2, 2, 3600))

    def second_tab(self) -> bool:
        if person := self._person():
            person.open_tab(same_device=self._random.random() < 0.5)
        return bool(person)

    def kick(self) -> bool | None:
        host, target = self._people[0], self._person()
        return bool(target and host.client) and self._try(host.client.request(RoomKick(player_id=target.id)))

    def leave(self) -> bool | None:
        return bool(person := self._person()) and self._try(person.client.request(RoomLeave()))

    def vanish(self) -> bool | None:
        return bool(person := self._person()) and person.vanish()

    def ban(self) -> bool | None:
        admin = self._servers.current.node.admin
        return bool(person := self._person()) and self._try(BanPlayer(person.id, "simulated").run(admin))

    def room_closed(self) -> bool | None:
        return self._table.started and self._try(self._servers.current.node.close_room(self._table.code))

    def _try(self, work) -> None:
        async def attempt() -> None:
            with suppress(ClientError, RefusedError, StorageError):
                await work

        self._servers.spawn(attempt()).add_done_callback(lambda _: work.close())

    def _socket(self) -> Socket | None:
        found = [each for each in self._servers.sockets if each.close_code is None and not each.up.broken]
        return self._random.choice(found) if found else None

    def _person(self) -> Person | None:
        found = [each for each in self._people if each.client and not each.done]
        return self._random.choice(found) if found else None
