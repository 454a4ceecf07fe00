"""Records whole matches in virtual time, with the real host, reporters and tables."""

from collections import deque
from collections.abc import Callable, Mapping
from functools import partial
from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace
from sqlalchemy import URL

from referee.admin.home import open_home
from referee.client import Reporter
from referee.client.battles import Cue, ReporterFactory, Reporters
from referee.client.proofs import Proofs
from referee.host.config import HostConfig
from referee.host.draw import take_nonce
from referee.host.events import Attend, Greeting, IntentsSigned, Now, Reported, Request, Stop
from referee.host.host import MatchHost
from referee.host.signatures import header_frame
from referee.host.virtual import VirtualDriver
from referee.protocol.battle import Claim, Result, Start, Verdict
from referee.protocol.match import Reveal
from referee.protocol.proofs import KernelHashes
from referee.protocol.session import Hello, Ok, Welcome, error_frame
from referee.protocol.signatures import Purpose
from referee.record.battles import VerifyMode
from referee.record.content import store_content
from referee.record.entries import Kind
from referee.record.keys import Keyring
from referee.record.logged import UnopenedMatch
from referee.record.recovery import Resumed
from rules.bots import Bot, Thought
from rules.loading.load import load_pack
from rules.match.inputs import Act
from rules.match.intents import Leave
from rules.match.match import Match
from rules.pack.schema import Pack
from rules.pack.settings import GameMode
from rules.refusal import RefusedError
from rules.rng import seed_from_number
from rules.state.setup import SeatSetup, Setup
from sim.build import Kernel
from storage.clock import now_ms
from storage.database import Database, database_url
from storage.logs import Record
from storage.matches import new_match_id
from storage.tokens import token_hash
from storage.writes import AddPlayer, CloseRoom, OpenRoom, Write, write_now

MOST_STEPS = 100_000
THINKING_MS = 400
LATENCY = 0.01  # seconds


def player_id(seat: int) -> str:
    return f"player{seat}"


def player_token(seat: int) -> str:
    return f"token{seat}"


class Recorder:
    """A home that is open for writing."""

    def __init__(self, home: Path, kernel: Kernel, url: URL | None = None, pack: Pack | None = None) -> None:
        self.home = home
        self.kernel = kernel
        self.database = Database(url or database_url(home), write=True)
        self.keyring = Keyring(home)
        with self.database.write() as connection:
            open_home(connection, self.keyring)
            self.content = store_content(connection, pack or load_pack(None), kernel)

    def store(self, writes: list[Write]) -> None:
        with self.database.write() as connection:
            write_now(connection, writes)

    def __enter__(self) -> "Recorder":
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()


class Recording:
    """Bots choose the moves of the named players, whose reporters are honest but for those in `cheats`.

    With `keys` they sign, each with their own of `proofs`. With `nonces`, `seed` is only the server's share.
    """

    def __init__(
        self,
        recorder: Recorder,
        names: tuple[str, ...] = ("Ada", "Bo"),
        *,
        seed: int = 1,
        difficulty: str = "FUNNY",
        verify: VerifyMode = VerifyMode.REPLAY,
        cheats: Mapping[int, ReporterFactory] | None = None,
        started: int | None = None,
        keys: bool = True,
        nonces: bool = False,
    ) -> None:
        self.recorder = recorder
        self.started = started or now_ms()
        self.id = new_match_id(self.started)
        self._room = self.id[-6:]
        self.proofs = [Proofs() for _ in names] if keys else []
        self._cheats = cheats or {}
        self._rids = [0] * len(names)
        self._clients = [
            Reporters(
                lambda _: recorder.kernel.engine,
                self._cheats.get(seat, Reporter),
                partial(self._signed, seat),
            )
            for seat in range(len(names))
        ]
        self._answers: deque[Reported] = deque()
        seats = tuple(SeatSetup(player_id=player_id(seat), name=name) for seat, name in enumerate(names))
        mode = GameMode.COOP if len(names) > 1 else GameMode.SOLO
        setup = Setup(match_id=self.id, mode=mode, difficulty=difficulty, seats=seats)
        self._hellos = {player_id(seat): self._hello(seat, nonces) for seat in range(len(names))}
        unopened = UnopenedMatch.begin(
            recorder.content,
            setup,
            seed_from_number(seed),
            self._hellos,
            room=self._room,
            verify=verify,
            started=self.started,
        )
        for seat, proofs in enumerate(self.proofs):
            if isinstance(reveal := proofs.hear(header_frame(unopened.journal, recorder.keyring)), Reveal):
                take_nonce(unopened, seat, reveal)
        self.logged = unopened.open()
        self.seed = self.logged.match.seed
        self._bots = [Bot(seat, self.seed) for seat in range(len(names))]
        players = (
            AddPlayer(player_id(seat), token_hash(player_token(seat)), name, self.started)
            for seat, name in enumerate(names)
        )
        recorder.store([*players, OpenRoom(self._room, "recording", b"")])
        self._config = HostConfig(kernel=recorder.kernel, content=recorder.content, keyring=recorder.keyring)
        self._run(MatchHost(self._config, self.logged, Now(0, self.started)))

    def resume(self, resumed: Resumed) -> "Recording":
        """Goes on from what a recovery found."""
        self.logged = resumed.logged
        self._run(MatchHost.resume(self._config, resumed, Now(0, self.started), 0, owner_epoch=2))
        return self

    def _run(self, host: MatchHost) -> None:
        self._driver = VirtualDriver(host, self.started, self._deliver)
        for seat, client in enumerate(self._clients):
            client.suspend()
            self._driver.tell(
                Attend(
                    player_id(seat),
                    seat,
                    Greeting(self._hellos[player_id(seat)], self.recorder.content.pack_hash),
                )
            )

    @property
    def at(self) -> int:
        return self._driver.host.time_at(self._driver.seconds)

    def play(self, until: Callable[[Match], bool] = lambda _: False) -> "Recording":
        """Stores what was played, and leaves the match live."""
        match = self.logged.match
        for _ in range(MOST_STEPS):
            if match.finished or until(match):
                self._store()
                return self
            if match.battles is not None or not any([self._move(bot) for bot in self._bots]):  # noqa: C419
                self._wait()
        raise RuntimeError("the match does not come to an end")

    def rounds(self, count: int) -> "Recording":
        return self.play(lambda match: match.round > count)

    def seal(self) -> "Recording":
        while self.logged.match.finished and not self._driver.sealed:
            self._wait()
        self._driver.tell(Stop("the recording ends here"))
        self._store(CloseRoom(self._room), sealed=True)
        return self

    def apply(self, act: Act) -> None:
        """As a request of that seat's player."""
        rid = self._rids[act.seat] = self._rids[act.seat] + 1
        if self.proofs:
            self.proofs[act.seat].sending(act.intent, rid)
        try:
            self._driver.tell(Request(act.seat, act.intent, None if isinstance(act.intent, Leave) else rid))
            answer = Ok(rid=rid)
        except RefusedError as refusal:
            answer = error_frame(refusal, rid)
        if self.proofs and (signed := self.proofs[act.seat].hear(answer)):
            self._driver.tell(IntentsSigned(act.seat, signed))

    def _hello(self, seat: int, nonces: bool) -> Hello:
        if not self.proofs:
            return Hello()
        proofs, player, content = self.proofs[seat], player_id(seat), self.recorder.content
        welcome = Welcome(
            player_id=player,
            name="",
            token=player_token(seat),
            resumed=False,
            last_rid=0,
            server_now=self.started,
            sim_id=content.release.sim_id,
            pack_hash=content.pack_hash,
            certificate=self.recorder.keyring.sign(Purpose.DEVICE, [player, proofs.public_key]),
        )
        proofs.hear(welcome)
        hello = proofs.greeting(Hello())
        return hello if nonces else replace(hello, nonce_commitment=None)

    def _signed(self, seat: int, claim: Claim, start: Start) -> Claim:
        """Honest progress is never logged with its signature, and signing it all would be slow."""
        if not self.proofs or not (isinstance(claim, Result) or seat in self._cheats):
            return claim
        release = self.recorder.content.release
        return self.proofs[seat].signed_report(
            claim, start.state, KernelHashes(release.module, release.layout)
        )

    def _store(self, *more: Write, sealed: bool = False) -> None:
        """A match that has ended by itself stays live until `seal`."""
        writes = self._driver.writes
        ends = (n for n, each in enumerate(writes) if isinstance(each, Record) and each.kind == Kind.RESULT)
        count = len(writes) if sealed else next(ends, len(writes))
        self.recorder.store([*writes[:count], *more])
        del writes[:count]

    def _move(self, bot: Bot) -> bool:
        move = bot.next_move(self.logged.match)
        if isinstance(move, Thought):
            move.run(self.recorder.kernel.engine)
        elif move is not None:
            deadline = self.logged.match.next_deadline
            if deadline is None or self.at + THINKING_MS + 1 < deadline:
                self._driver.seconds += THINKING_MS / 1000
            self.apply(Act(bot.seat, move))
        return move is not None

    def _wait(self) -> None:
        """Until the host or a reporter has something to do."""
        driver = self._driver
        seat, client = min(enumerate(self._clients), key=lambda each: each[1].wake_at)
        if self._answers:
            driver.tell(self._answers.popleft())
        elif client.wake_at < driver.wake_at:
            driver.seconds = max(driver.seconds, client.wake_at)
            for claim in client.poll(driver.seconds):
                if (
                    self.proofs
                    and isinstance(claim, Result)
                    and (signed := self.proofs[seat].signed_intents())
                ):
                    driver.tell(IntentsSigned(seat, signed))
                driver.tell(Reported(seat, claim))
        else:
            driver.wake()

    def _deliver(self, player: str, frame: Struct) -> None:
        seat = int(player.removeprefix("player"))
        if self.proofs:
            self.proofs[seat].hear(frame)
        own = isinstance(frame, Cue) and not (isinstance(frame, Verdict) and frame.seat != seat)
        if own and (evidence := self._clients[seat].follow(frame, self._driver.seconds + LATENCY)):
            self._answers.append(Reported(seat, evidence))
