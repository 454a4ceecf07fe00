"""Plays the automatic seats: one move a turn, with the long thinking done off the event loop."""

import logging
import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from referee.rooms.services import Services
from referee.rooms.turns import Turn, off_loop
from rules.bots import Bot, Thought
from rules.match import intents
from rules.match.inputs import Act, Input
from rules.match.match import Match
from rules.refusal import RefusedError
from rules.state.events import Event, PhaseChanged

log = logging.getLogger(__name__)

# Both shrink with the time scale.
FIRST_MOVE_SECONDS = 0.4
NEXT_MOVE_SECONDS = 0.02
MAX_TRIES_PER_PHASE = 600


@dataclass(slots=True)
class _Driver:
    seat: int
    bot: Bot
    due: float = 0  # never, while it waits for the match to change
    tries: int = 0
    thinking: bool = False


class Bots:
    def __init__(
        self,
        services: Services,
        match: Match,
        seed: bytes,
        feed: Callable[[Input], RefusedError | None],
        turn: Turn,
    ) -> None:
        self._services = services
        self._match = match
        self._feed = feed
        self._turn = turn
        self._scale = services.settings.time_scale
        self._drivers = [_Driver(seat, Bot(seat, seed)) for seat in range(len(match.setup.seats))]

    @property
    def wake_at(self) -> float:
        return min((driver.due for driver in self._drivers if not driver.thinking), default=math.inf)

    def notice(self, events: tuple[Event, ...], now: float) -> None:
        """After each change to the match."""
        new_phase = any(type(event) is PhaseChanged for event in events)
        for driver in self._drivers:
            if new_phase:
                driver.tries, driver.due = 0, math.inf
            if self._match.is_automatic(driver.seat):
                if driver.due == math.inf:
                    driver.due = now + (FIRST_MOVE_SECONDS if new_phase else NEXT_MOVE_SECONDS) / self._scale
                if events and self._services.settings.bot_emotes:
                    self._react(driver, events)

    def move(self, now: float) -> None:
        due = [driver for driver in self._drivers if driver.due <= now and not driver.thinking]
        if not due:
            return
        driver = min(due, key=lambda each: each.due)
        driver.due = math.inf
        if not self._match.is_automatic(driver.seat):
            return
        if driver.tries >= MAX_TRIES_PER_PHASE:
            any(self._feed(Act(driver.seat, intent)) is None for intent in self._ways_out())
            return
        move = self._next_move(driver)
        if isinstance(move, Thought):
            driver.thinking = True
            think = partial(move.run, self._services.kernel.engine)
            off_loop(self._services.thought_pool, think, self._turn, partial(self._thought, driver))
        elif move is not None:
            self._feed(Act(driver.seat, move))
        if move is not None or driver.tries >= MAX_TRIES_PER_PHASE:
            driver.tries += 1
            driver.due = now + NEXT_MOVE_SECONDS / self._scale

    def _next_move(self, driver: _Driver) -> intents.Intent | Thought | None:
        try:
            return driver.bot.next_move(self._match)
        except Exception as error:
            self._give_up(driver, error)
            return None

    def _react(self, driver: _Driver, events: tuple[Event, ...]) -> None:
        for event in events:
            try:
                emote = driver.bot.react(self._match, event)
            except Exception:
                log.exception("a bot could not react")
                return
            if emote is not None:
                self._feed(Act(driver.seat, emote))

    def _thought(self, driver: _Driver, error: BaseException | None) -> None:
        driver.thinking = False
        if error is not None:
            self._give_up(driver, error)

    def _give_up(self, driver: _Driver, error: BaseException) -> None:
        log.error("a bot failed", exc_info=error, extra={"match": self._match.setup.match_id})
        driver.tries = MAX_TRIES_PER_PHASE

    def _ways_out(self) -> Iterator[intents.Intent]:
        """For a bot that failed or goes in circles, which would hold up an untimed phase for ever."""
        pack = self._match.pack
        yield intents.InfoReady()
        yield intents.Ready()
        yield from (intents.PickChoice(idx) for idx in range(max(pack.match.draft_cards.values())))
        yield from (intents.PickBand(band) for band in pack.bands)
