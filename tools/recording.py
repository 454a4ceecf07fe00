"""Records whole matches in virtual time, with the real rules, authority, reporters and tables."""

from collections.abc import Callable, Mapping
from pathlib import Path

from sqlalchemy import URL

from referee.client import Reporter
from referee.client.battles import ReporterFactory
from referee.record.battles import VerifyMode
from referee.record.content import store_content
from referee.record.keys import Keyring
from referee.record.logged import LoggedMatch
from rules.bots import Bot, Thought
from rules.loading.load import load_pack
from rules.match.inputs import Act, Deadline, Input
from rules.match.match import Match
from rules.pack.schema import Pack
from rules.pack.settings import GameMode
from rules.rng import seed_from_number
from rules.state.setup import SeatSetup, Setup
from sim.build import Kernel
from storage.clock import now_ms
from storage.database import Database, database_url
from storage.matches import new_match_id
from storage.tokens import token_hash
from storage.writes import AddPlayer, CloseRoom, OpenRoom, Write, write_now
from tools.arena import Arena

MOST_STEPS = 100_000
THINKING_MS = 400


def player_id(seat: int) -> str:
    return f"player{seat}"


def player_token(seat: int) -> str:
    return f"token{seat}"


class Studio:
    """A home that is open for writing."""

    def __init__(self, home: Path, kernel: Kernel, url: URL | None = None, pack: Pack | None = None) -> None:
        self.home = home
        self.kernel = kernel
        self.database = Database(url or database_url(home), write=True)
        self.keyring = Keyring(home)
        with self.database.write() as connection:
            self.keyring.open(connection)
            self.content = store_content(connection, pack or load_pack(None), kernel)

    def store(self, writes: list[Write]) -> None:
        with self.database.write() as connection:
            write_now(connection, writes)

    def __enter__(self) -> "Studio":
        return self

    def __exit__(self, *_: object) -> None:
        self.database.close()


class Recording:
    """Bots choose the moves of the named players, whose reporters are honest but for those in `cheats`."""

    def __init__(
        self,
        studio: Studio,
        names: tuple[str, ...] = ("Ada", "Bo"),
        *,
        seed: int = 1,
        difficulty: str = "FUNNY",
        verify: VerifyMode = VerifyMode.REPLAY,
        cheats: Mapping[int, ReporterFactory] | None = None,
        started: int | None = None,
    ) -> None:
        self.studio = studio
        self.started = started or now_ms()
        self.id = new_match_id(self.started)
        self.at = 0
        self._room = self.id[-6:]
        self._verify = verify
        self._reporters = dict.fromkeys(range(len(names)), Reporter) | dict(cheats or {})
        seats = tuple(SeatSetup(player_id=player_id(seat), name=name) for seat, name in enumerate(names))
        mode = GameMode.COOP if len(names) > 1 else GameMode.SOLO
        setup = Setup(match_id=self.id, mode=mode, difficulty=difficulty, seats=seats)
        self.seed = seed_from_number(seed)
        self._bots = [Bot(seat, self.seed) for seat in range(len(names))]
        self.logged, _ = LoggedMatch.begin(
            studio.content, setup, self.seed, room=self._room, verify=verify, started=self.started
        )
        players = (
            AddPlayer(player_id(seat), token_hash(player_token(seat)), name, self.started)
            for seat, name in enumerate(names)
        )
        studio.store([*players, OpenRoom(self._room, "recording", b"")])

    def play(self, until: Callable[[Match], bool] = lambda _: False) -> "Recording":
        """Stores what was played, and leaves the match live."""
        for _ in range(MOST_STEPS):
            match = self.logged.match
            if match.finished or until(match):
                self.studio.store(self.logged.take_writes())
                return self
            if match.battles is not None:
                self._fight()
            elif not any([self._move(bot) for bot in self._bots]):  # noqa: C419 - each gets its turn
                assert match.next_deadline is not None, "nobody has a move, and no deadline is set"
                self.at = max(self.at, match.next_deadline)
                self.apply(Deadline())
        raise RuntimeError("the match does not come to an end")

    def rounds(self, count: int) -> "Recording":
        return self.play(lambda match: match.round > count)

    def seal(self) -> "Recording":
        closed = None if self.logged.match.finished else "the recording ends here"
        self.logged.seal(self.at, self.studio.keyring, self.started + self.at, closed)
        self.studio.store([*self.logged.take_writes(), CloseRoom(self._room)])
        return self

    def apply(self, given: Input) -> None:
        self.logged.apply(self.at, given)

    def _move(self, bot: Bot) -> bool:
        move = bot.next_move(self.logged.match)
        if isinstance(move, Thought):
            move.run(self.studio.kernel.engine)
        elif move is not None:
            deadline = self.logged.match.next_deadline
            self.at = min(self.at + THINKING_MS, deadline or self.at + THINKING_MS)
            self.apply(Act(bot.seat, move))
        return move is not None

    def _fight(self) -> None:
        battles = self.logged.match.battles
        assert battles is not None
        arena = Arena(battles, self.studio.kernel, self._verify, self._reporters).run()
        for entry in arena.entries:
            self.logged.note(self.at, entry)
        self.at += int(1000 * (arena.settled_at or 0))
        for outcome in arena.outcomes:
            self.apply(outcome)
