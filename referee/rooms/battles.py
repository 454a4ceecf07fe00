"""Runs each round's field authority: tells it the time, and does what it asks."""

import logging
import math
import time
from collections.abc import Callable, Iterable
from functools import partial
from typing import Any, Protocol

from referee.authority.actions import Action, BossRunFailed, Feed, History, Job, Log, Moment, Send, Show
from referee.authority.round import RoundAuthority
from referee.protocol.battle import Report, Verdict
from referee.record.battles import BattleEntry, VerifyMode
from referee.rooms.screens import Screens, Viewer
from referee.rooms.services import Services
from referee.rooms.turns import Turn, off_loop
from rules.match.inputs import BossOutcome, Input
from rules.state.battles import BattleRound

log = logging.getLogger(__name__)

EPOCHS_PER_OWNER = 1_000_000  # so that a new owner's epochs lie above all of the last one's


class Table(Protocol):
    """The match that the battles belong to."""

    def field_tick(self) -> int: ...

    def feed(self, given: Input) -> object: ...

    def spoil(self, outcome: BossOutcome) -> None: ...

    def note(self, entry: BattleEntry) -> None: ...


class Battles:
    """An authority outlives its round, until late results have had their verdicts."""

    def __init__(
        self,
        services: Services,
        table: Table,
        screens: Screens,
        turn: Turn,
        owner_epoch: int,
        verify: VerifyMode,
    ) -> None:
        self._services = services
        self._table = table
        self._screens = screens
        self._turn = turn
        self._verify = verify  # the match's own, which a restart with another option does not change
        self._first_epoch = 1 + (owner_epoch - 1) * EPOCHS_PER_OWNER
        self._authorities: list[RoundAuthority] = []  # oldest first
        self._paused = False

    @property
    def done(self) -> bool:
        return not self._authorities

    @property
    def wake_at(self) -> float:
        return min((each.wake_at for each in self._authorities), default=math.inf)

    def open(self, battles: BattleRound, history: History | None = None) -> None:
        authority = RoundAuthority(
            battles,
            self._services.kernel,
            self._verify,
            time_scale=self._services.settings.time_scale,
            first_epoch=self._first_epoch,
            history=history,
        )
        self._authorities.append(authority)
        viewers = {each.number: each.link.simulates for each in self._screens.viewers.values()}
        self._perform(authority, authority.open(self._now(), viewers, paused=self._paused))

    def attend(self, viewer: Viewer) -> None:
        self._tell_all(lambda each, now: each.attend(now, viewer.number, viewer.link.simulates))

    def depart(self, viewer: Viewer) -> None:
        self._tell_all(lambda each, now: each.depart(now, viewer.number))

    def watch(self, viewer: Viewer, field_id: str) -> None:
        for authority in self._authorities[-1:]:
            self._perform(authority, authority.watch(self._now(), viewer.number, field_id))

    def receive(self, seat: int, report: Report) -> None:
        self._tell_all(
            lambda each, now: each.receive(now, seat, report) if report.battle_id in each.by_id else ()
        )

    def cut(self, battle_id: str, tick: int) -> None:
        self._tell_all(lambda each, now: each.cut(now, battle_id, tick) if battle_id in each.by_id else ())

    def set_paused(self, paused: bool) -> None:
        if paused != self._paused:
            self._paused = paused
            self._tell_all(lambda each, now: each.set_paused(now, paused))

    def wake(self) -> None:
        self._tell_all(lambda each, now: each.wake(now) if now.seconds >= each.wake_at else ())

    def close(self) -> None:
        self._tell_all(lambda each, now: each.close(now))

    def abandon(self) -> None:
        """The match is cut off. Verdicts that are owed are given now, and nothing else is done."""
        try:
            for authority in self._authorities:
                for action in authority.close(self._now(), wait=0):
                    if isinstance(action, Log):
                        self._table.note(action.entry)
                    elif isinstance(action, Send) and isinstance(action.frame, Verdict):
                        self._screens.send(action.viewers, action.frame)
        except Exception:  # the room may be closing because of a fault in here
            log.exception("the last verdicts could not be given")
        self._authorities.clear()

    def _now(self) -> Moment:
        return Moment(time.monotonic(), self._table.field_tick())

    def _tell_all(self, tell: Callable[[RoundAuthority, Moment], Iterable[Action]]) -> None:
        for authority in tuple(self._authorities):
            self._perform(authority, tell(authority, self._now()))

    def _perform(self, authority: RoundAuthority, actions: Iterable[Action]) -> None:
        for action in actions:
            match action:
                case Log(entry):
                    self._table.note(entry)
                case Send(viewers, frame):
                    self._screens.send(viewers, frame)
                case Feed(outcome):
                    self._table.feed(outcome)
                case BossRunFailed(outcome):
                    self._table.spoil(outcome)
                case Show(live) if authority is self._authorities[-1]:
                    self._screens.set_live(live)
                case Job():
                    then = partial(self._job_finished, authority, action)
                    off_loop(self._services.battle_pool, action.run, self._turn, then)
        if authority.done:
            self._authorities.remove(authority)

    def _job_finished(self, authority: RoundAuthority, job: Job[Any], _: object) -> None:
        if job.error is not None:
            log.error("a battle could not be run", exc_info=job.error)
        if authority in self._authorities:
            self._perform(authority, authority.finished(self._now(), job))
