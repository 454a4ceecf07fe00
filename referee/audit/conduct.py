"""Reads from a log how each person played: leaving, autoplay, and the timing of their intents."""

from collections.abc import Sequence
from statistics import median
from typing import Any

from referee.record.entries import Kind, State, read_entry, read_header
from rules.match.views import Phase
from storage.conduct import Conduct
from storage.logs import Record

LEAST_GAPS = 30  # between intents, before their timing is judged
QUICKEST_MS = 120  # a person's usual gap is several times this
EVEN_WITHIN_MS = 15
EVEN_SHARE = 0.8
# Pages send these in bursts, and they decide nothing.
UNTIMED = frozenset({"g.bandFocus", "g.emote", "g.loadout"})


def is_inhuman(gaps: Sequence[int]) -> bool:
    """Most gaps are too short for a hand, or nearly all are the same."""
    usual = median(gaps)
    return usual < QUICKEST_MS or sum(abs(gap - usual) <= EVEN_WITHIN_MS for gap in gaps) >= EVEN_SHARE * len(
        gaps
    )


class _Seat:
    def __init__(self) -> None:
        self.alive = True
        self.left = False  # while alive
        self.autoplay = False
        self.rounds: set[int] = set()
        self.autoplayed: set[int] = set()
        self.gaps: list[int] = []
        self.last: int | None = None  # when they last acted in this phase

    def enter(self, state: State, life: int) -> None:
        self.last = None
        if state.round and state.team_lp is None and life <= 0:
            self.alive = False
        if state.phase == Phase.PREP and self.alive:
            self.rounds.add(state.round)

    def act(self, at: int, intent: dict[str, Any], state: State | None) -> None:
        kind = intent.get("t")
        if kind == "g.leave":
            self.left, self.alive = self.left or self.alive, False
        elif kind == "g.autoplay":
            self.autoplay, self.last = bool(intent.get("on", True)), None
        elif self.autoplay:
            if state and state.round in self.rounds and kind not in UNTIMED:
                self.autoplayed.add(state.round)
        elif kind not in UNTIMED:
            if self.last is not None:
                self.gaps.append(at - self.last)
            self.last = at


def conduct_of(log: list[Record]) -> list[Conduct]:
    """It needs no rules, so it reads a match of any revision. Raises `RecordError`."""
    people = {number: seat.player for number, seat in enumerate(read_header(log).seats) if seat.player}
    seats = {number: _Seat() for number in people}
    state: State | None = None
    for record in log:
        if record.kind == Kind.STATE:
            state = entered = read_entry(record)
            for number, life in enumerate(entered.lp):
                if number in seats:
                    seats[number].enter(entered, life)
        elif record.kind == Kind.INPUT:
            given = read_entry(record, dict[str, Any])
            if "intent" in given and given.get("seat") in seats:
                seats[given["seat"]].act(record.at, given["intent"], state)
    shared = len(people) > 1
    return [
        Conduct(
            player=people[number],
            shared=int(shared),
            left=int(shared and seat.left),
            timed=int(timed),
            inhuman=int(timed and is_inhuman(seat.gaps)),
            rounds=len(seat.rounds),
            autoplayed=len(seat.autoplayed),
        )
        for number, seat in seats.items()
        for timed in [len(seat.gaps) >= LEAST_GAPS]
    ]
