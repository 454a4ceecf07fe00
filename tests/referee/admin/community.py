"""A home with no server, on which the moderators' operations run as commands run them."""

import itertools

import pytest

from referee.admin.accusations import notice_faults
from referee.admin.context import AdminContext
from referee.admin.profiles import LogQuery, log_page
from referee.admin.roles import Actor
from referee.client.testing import boosted, doctoring, only
from rules.api import load_pack
from storage.clock import DAY_MS, now_ms
from storage.matches import MatchRow, SeatRow, VerdictRow, new_match_id
from storage.players import active_ban
from storage.sightings import ADDRESS, Sighting
from storage.tokens import token_hash
from storage.writes import AddPlayer, SaveBuild
from tests.referee.authority import scripted_match
from tools.recording import Recorder

CHEAT = only(lambda start: start.round == 1 and start.kind == "normal", doctoring(boosted))


class Community:
    def __init__(self, recorder):
        self.recorder = recorder
        self.context = AdminContext(
            recorder.home, recorder.database, recorder.keyring, kernel=recorder.kernel
        )
        self._seqs = itertools.count()

    def staff(self, name="Mod"):
        return self.context.acting_for(Actor(name=name, role="moderator"))

    def read(self, query, *args):
        with self.recorder.database.read() as connection:
            return query(connection, *args)

    def ban_of(self, player):
        return self.read(active_ban, player, now_ms())

    def acts(self, **query):
        """Oldest first."""
        return [(each.actor, each.act) for each in reversed(self.read(log_page, LogQuery(**query)))]

    def join(self, player, build="page 1", matches=0, days_ago=10, address=None, name=None):
        """With so many honest matches behind them."""
        now = now_ms()
        seen = Sighting(player, address or player, ADDRESS, build, now, now)
        self.recorder.store(
            [AddPlayer(player, token_hash(player), name or player, now), SaveBuild(player, build), seen]
        )
        for _ in range(matches):
            self._judge(player, "verified", now - days_ago * DAY_MS)

    async def fail(self, player, policy=None, verdict="mismatch"):
        self._judge(player, verdict, now_ms())
        await notice_faults(self.context, policy)

    def _judge(self, player, verdict, started):
        match = new_match_id(started)
        given = VerdictRow(match, next(self._seqs), "b", 1, player, verdict, verdict != "verified", "why")
        self.recorder.store(
            [MatchRow(match, "ROOM", "solo-FUNNY", started), SeatRow(match, 0, player, player), given]
        )


@pytest.fixture(scope="session")
def drilled(tmp_path_factory):
    return load_pack(scripted_match.write_pack(tmp_path_factory.mktemp("drill") / "pack", rounds=2))


@pytest.fixture
def community(tmp_path, kernel, drilled):
    with Recorder(tmp_path / "home", kernel, pack=drilled) as recorder:
        yield Community(recorder)


@pytest.fixture
def any_community(tmp_path, kernel, drilled, url):
    """On each kind of database."""
    with Recorder(tmp_path / "home", kernel, url, drilled) as recorder:
        yield Community(recorder)
