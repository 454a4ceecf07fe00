"""Tells a broken client from a cheat: many established players of one build fail alike."""

from sqlalchemy import Connection

from sim.model import Model
from storage import faults
from storage.clock import DAY_MS, now_ms
from storage.conduct import count_players_by
from storage.sightings import marks_of

MANY = 3  # established players, no two of whom share a device or an address
WITHIN_DAYS = 7
ESTABLISHED_MATCHES = 5  # with a true report
ESTABLISHED_DAYS = 3  # that those must lie back
MOST_COMPARED = 50
SHOWN_DAYS = 30
MOST_SHOWN = 100


class BuildFailure(Model, frozen=True, kw_only=True):
    """One way in which the players of one build have failed lately."""

    build: str  # empty for clients that name none
    users: int  # players whose last hello named it
    failure: str
    faults: int
    players: int
    established: int  # as they count toward a hold
    widespread: bool
    last: int


def is_established(db: Connection, player: str) -> bool:
    return faults.has_honest_past(db, player, now_ms() - ESTABLISHED_DAYS * DAY_MS, ESTABLISHED_MATCHES)


def window_start() -> int:
    return now_ms() - WITHIN_DAYS * DAY_MS


def count_established(db: Connection, build: str, failure: str) -> int:
    """Identities that are joined by devices or addresses count as one person, and one with none as nobody."""
    ids = faults.established_with(db, build, failure, window_start(), MOST_COMPARED)
    people: list[set[str]] = []
    for marks in filter(None, marks_of(db, ids).values()) if ids else ():
        joined = [each for each in people if each & marks]
        people = [*(each for each in people if not each & marks), marks.union(*joined)]
    return len(people)


def is_widespread(db: Connection, build: str, failure: str) -> bool:
    return count_established(db, build, failure) >= MANY


def build_failures(db: Connection) -> list[BuildFailure]:
    counts = faults.count_failures(db, now_ms() - SHOWN_DAYS * DAY_MS, MOST_SHOWN)
    users = count_players_by(db, "build", list({each.build for each in counts}))
    return [
        BuildFailure(
            build=each.build,
            users=users.get(each.build, 0),
            failure=each.failure,
            faults=each.faults,
            players=each.players,
            established=established,
            widespread=established >= MANY,
            last=each.last,
        )
        for each in counts
        for established in [count_established(db, each.build, each.failure)]
    ]
