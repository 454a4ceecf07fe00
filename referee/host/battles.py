"""Runs each round's field authority: tells it the time, and does what it asks."""

import logging
import math
from collections.abc import Callable, Iterable
from typing import Any, Protocol

from referee.authority.actions import Action, BossRunFailed, Feed, History, Job, Log, Moment, Send, Show
from referee.authority.round import RoundAuthority
from referee.host.config import HostConfig
from referee.host.events import Output
from referee.host.views import Viewer, Views
from referee.protocol.battle import Report, Verdict
from referee.record.battles import BattleEntry, VerifyMode
from rules.api import BattleRound, BossOutcome, Input

log = logging.getLogger(__name__)

EPOCHS_PER_OWNER = 1_000_000  # so that a new owner's epochs lie above all of the last one's


class BattlesOwner(Protocol):
    """The match that the battles belong to."""

    def moment(self) -> Moment: ...

    def feed(self, given: Input) -> object: ...

    def boss_run_failed(self, outcome: BossOutcome) -> None: ...

    def note(self, entry: BattleEntry) -> None: ...


class Battles:
    """An authority outlives its round, until late results have had their verdicts."""

    def __init__(
        self,
        config: HostConfig,
        owner: BattlesOwner,
        views: Views,
        output: Output,
        verify: VerifyMode,
        owner_epoch: int,
    ) -> None:
        self._config = config
        self._owner = owner
        self._views = views
        self._output = output
        self._verify = verify  # the match's own, which a restart with another option does not change
        self._first_epoch = 1 + (owner_epoch - 1) * EPOCHS_PER_OWNER
        self._authorities: list[RoundAuthority] = []  # oldest first
        self._jobs: dict[Job[Any], RoundAuthority] = {}
        self._paused = False

    @property
    def done(self) -> bool:
        return not self._authorities

    @property
    def wake_at(self) -> float:
        return min([each.wake_at for each in self._authorities]) if self._authorities else math.inf

    def open(self, battles: BattleRound, history: History | None = None) -> None:
        authority = RoundAuthority(
            battles,
            self._config.kernel,
            self._verify,
            time_scale=self._config.time_scale,
            first_epoch=self._first_epoch,
            history=history,
        )
        self._authorities.append(authority)
        viewers = {each.number: each.hello.simulate for each in self._views.viewers.values()}
        self._perform(authority, authority.open(self._owner.moment(), viewers, paused=self._paused))

    def attend(self, viewer: Viewer) -> None:
        self._tell_all(lambda each, now: each.attend(now, viewer.number, viewer.hello.simulate))

    def depart(self, viewer: Viewer) -> None:
        self._tell_all(lambda each, now: each.depart(now, viewer.number))

    def watch(self, viewer: Viewer, field_id: str) -> None:
        for authority in self._authorities[-1:]:
            self._perform(authority, authority.watch(self._owner.moment(), viewer.number, field_id))

    def receive(self, seat: int, report: Report) -> bool:
        """False if that changed nothing that anyone must hear of."""
        for authority in self._authorities:
            if report.battle_id in authority.by_id:
                wake_at, actions = authority.wake_at, authority.receive(self._owner.moment(), seat, report)
                if actions or authority.wake_at != wake_at:
                    self._perform(authority, actions)
                    return True
        return False

    def cut(self, battle_id: str, tick: int) -> None:
        self._tell_all(lambda each, now: each.cut(now, battle_id, tick) if battle_id in each.by_id else ())

    def set_paused(self, paused: bool) -> None:
        if paused != self._paused:
            self._paused = paused
            self._tell_all(lambda each, now: each.set_paused(now, paused))

    def wake(self) -> None:
        for authority in tuple(self._authorities):
            if (now := self._owner.moment()).seconds >= authority.wake_at:
                self._perform(authority, authority.wake(now))

    def finish(self, job: Job[Any]) -> None:
        if (authority := self._jobs.pop(job)) in self._authorities:
            self._perform(authority, authority.finished(self._owner.moment(), job))

    def starting_record(self, battle_id: str) -> bytes:
        """Compressed, as its clients got it."""
        (field,) = (each.by_id[battle_id] for each in self._authorities if battle_id in each.by_id)
        return field.state or b""

    def owns(self, job: Job[Any]) -> bool:
        return job in self._jobs

    def close(self) -> None:
        self._tell_all(lambda each, now: each.close(now))

    def abandon(self) -> None:
        """The match is cut off. Verdicts that are owed are given now, and nothing else is done."""
        try:
            for authority in self._authorities:
                for action in authority.close(self._owner.moment(), wait=0):
                    if isinstance(action, Log):
                        self._owner.note(action.entry)
                    elif isinstance(action, Send) and isinstance(action.frame, Verdict):
                        self._views.send(action.viewers, action.frame)
        except Exception:  # the match may be stopping because of a fault in here
            log.exception("the last verdicts could not be given")
        self._authorities.clear()

    def _tell_all(self, tell: Callable[[RoundAuthority, Moment], Iterable[Action]]) -> None:
        for authority in tuple(self._authorities):
            self._perform(authority, tell(authority, self._owner.moment()))

    def _perform(self, authority: RoundAuthority, actions: Iterable[Action]) -> None:
        for action in actions:
            match action:
                case Show(live) if authority is self._authorities[-1]:
                    self._views.set_live(live)
                case Log(entry):
                    self._owner.note(entry)
                case Send(viewers, frame):
                    self._views.send(viewers, frame)
                case Feed(outcome):
                    self._owner.feed(outcome)
                case BossRunFailed(outcome):
                    self._owner.boss_run_failed(outcome)
                case Job():
                    self._jobs[action] = authority
                    self._output.effects.battle_jobs.append(action)
        if authority.done:
            self._authorities.remove(authority)
