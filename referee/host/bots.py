"""Paces the automatic seats. Their long thoughts are jobs, and one that fails holds nobody up."""

import logging
import math
from collections import Counter
from collections.abc import Callable, Iterator
from functools import partial

from referee.authority.actions import Job
from referee.host.config import HostConfig
from referee.host.events import Output
from referee.record.logged import LoggedMatch
from rules.api import Act, Event, Input, PhaseChanged
from rules.bots import Bot, BotTurns, Thought
from rules.match import intents
from rules.refusal import RefusedError

log = logging.getLogger(__name__)

# Both shrink with the time scale.
FIRST_MOVE_SECONDS = 0.4
NEXT_MOVE_SECONDS = 0.02
MAX_TRIES_PER_PHASE = 600


class Bots:
    def __init__(
        self,
        config: HostConfig,
        logged: LoggedMatch,
        output: Output,
        feed: Callable[[Input], RefusedError | None],
    ) -> None:
        self.wake_at = math.inf  # never, while they wait for the match to change
        self.thinking: set[int] = set()
        self._config = config
        self._journal = logged.journal
        self._match = logged.match
        self._output = output
        self._feed = feed
        self._turns = BotTurns(len(self._match.setup.seats), self._match.seed)
        self._tries: Counter[int] = Counter()

    def notice(self, events: tuple[Event, ...], now: float) -> None:
        """After each change to the match."""
        new_phase = events and PhaseChanged in map(type, events)
        if new_phase:
            self._tries.clear()
            self.wake_at = math.inf
        for seat in self._match.automatic_seats():
            self._wake_by(now, FIRST_MOVE_SECONDS if new_phase else NEXT_MOVE_SECONDS)
            if events and self._config.bot_emotes and self._journal.has_room_for(seat):
                self._react(self._turns.bots[seat], events)

    def move(self, now: float) -> None:
        """At `wake_at`: one move each, for as long as the phase lasts."""
        self.wake_at, phase = math.inf, self._match.phase
        for bot in self._turns.one_each():
            plays = self._match.is_automatic(bot.seat) and bot.seat not in self.thinking
            if plays and self._move(bot):
                self._tries[bot.seat] += 1
                self._wake_by(now, NEXT_MOVE_SECONDS)
            if self._match.phase is not phase:
                break

    def _wake_by(self, now: float, seconds: float) -> None:
        if self.wake_at == math.inf:
            self.wake_at = now + seconds / self._config.time_scale

    def _move(self, bot: Bot) -> bool:
        """Whether it may have another."""
        if self._tries[bot.seat] >= MAX_TRIES_PER_PHASE:
            any(self._feed(Act(bot.seat, intent)) is None for intent in self._last_resorts())
            return False
        try:
            move = bot.next_move(self._match)
        except Exception:
            log.exception("a bot failed", extra={"match": self._match.setup.match_id})
            self._tries[bot.seat] = MAX_TRIES_PER_PHASE
            return True
        if isinstance(move, Thought):
            self._think(bot, move)
        elif move is not None:
            self._feed(Act(bot.seat, move))
        return move is not None

    def _think(self, bot: Bot, thought: Thought) -> None:
        work = partial(thought.run, self._config.kernel.engine)
        job = Job(work, lambda _: self._thought_done(bot), partial(self._thought_done, bot, failed=True))
        self.thinking.add(bot.seat)
        self._output.effects.bot_jobs.append(job)

    def _thought_done(self, bot: Bot, *, failed: bool = False) -> None:
        self.thinking.discard(bot.seat)
        self.wake_at = 0
        if failed:
            self._tries[bot.seat] = MAX_TRIES_PER_PHASE

    def _react(self, bot: Bot, events: tuple[Event, ...]) -> None:
        for event in events:
            try:
                emote = bot.react(self._match, event)
            except Exception:
                log.exception("a bot could not react")
                return
            if emote is not None:
                self._feed(Act(bot.seat, emote))

    def _last_resorts(self) -> Iterator[intents.Intent]:
        """For a bot that failed or goes in circles, which would hold up an untimed phase for ever."""
        pack = self._match.pack
        yield intents.InfoReady()
        yield intents.Ready()
        yield from (intents.PickChoice(idx) for idx in range(max(pack.match.draft_cards.values())))
        yield from (intents.PickBand(band) for band in pack.bands)
