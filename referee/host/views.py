"""Who is looking at a match, and keeping their views current without repeating any."""

import itertools
import math
from collections.abc import Collection, Container
from dataclasses import dataclass
from functools import lru_cache

from msgspec import Struct

from referee.host.events import Output
from referee.protocol.deltas import delta
from referee.protocol.session import Hello
from rules.api import (
    Live,
    Match,
    boss_hit_tickers,
    brief_view,
    private_view,
    public_view,
    public_view_after,
    public_view_in_prep,
)
from rules.match.views import BriefView, PrivateView, PublicView
from sim.spec import MAX_SEATS

PUBLIC_GAP_SECONDS = 0.1
REMEMBERED_SPECTATORS = 64


@dataclass(slots=True)
class Viewer:
    number: int  # a player's seat; spectators have higher numbers
    player: str
    hello: Hello
    private: PrivateView | None = None  # as last sent
    brief: BriefView | None = None

    @property
    def seat(self) -> int | None:
        return self.number if self.number < MAX_SEATS else None


class Views:
    def __init__(self, match: Match, output: Output) -> None:
        self.viewers: dict[str, Viewer] = {}  # those connected, by player id
        self._match = match
        self._output = output
        numbers = itertools.count(MAX_SEATS)
        # A spectator who comes back has the same number, and so the field that they chose.
        self._spectator_number = lru_cache(REMEMBERED_SPECTATORS)(lambda _player_id: next(numbers))
        self._live = Live()
        self._touched: set[int] = set()
        self._public: PublicView | None = None  # as last sent
        self._latest: PublicView | None = None  # as of the match's last step, if that is known
        self._live_moved = False  # since `_latest` was built
        self._public_allowed_at = -math.inf

    @property
    def wake_at(self) -> float:
        return self._public_allowed_at if self._public_stale and self.viewers else math.inf

    @property
    def _public_stale(self) -> bool:
        return self._latest is None or self._latest is not self._public or self._live_moved

    def attend(self, player_id: str, seat: int | None, hello: Hello) -> Viewer:
        """Shows a newcomer everything, without waiting for the next broadcast."""
        known = self.viewers.get(player_id)
        number = known.number if known else self._spectator_number(player_id) if seat is None else seat
        viewer = Viewer(number, player_id, hello)
        self.viewers.pop(player_id, None)  # its new connection has nothing to add a delta to
        public = self._show_public()
        self.viewers[player_id] = viewer
        self._output.send((player_id,), public)
        self._show_private(viewer)
        return viewer

    def send(self, numbers: Container[int] | None, message: Struct) -> None:
        """To the viewers with these numbers, or to all."""
        viewers = self.viewers.values()
        self._output.send(
            [each.player for each in viewers if numbers is None or each.number in numbers], message
        )

    def changed(self, seats: Collection[int]) -> None:
        self._touched.update(seats)
        latest = self._latest
        self._latest = public_view_in_prep(latest, self._match, seats) if latest and seats else None

    def clear_live(self) -> None:
        self._live = Live()

    def set_live(self, live: Live) -> None:
        for ticker in boss_hit_tickers(self._match, self._live, live):
            self.send(None, ticker)
        self._live, self._live_moved = live, True

    def refresh(self, now: float, urgent: bool = False) -> None:
        """The public view waits its turn unless it is urgent, as a change of phase is."""
        if self._public_stale and self.viewers and (urgent or now >= self._public_allowed_at):
            self._public_allowed_at = now + PUBLIC_GAP_SECONDS
            self._show_public()
        if self._touched:
            for viewer in self.viewers.values():
                if viewer.number in self._touched:
                    self._show_private(viewer)
            self._touched.clear()

    def _show_public(self) -> PublicView:
        last, public = self._public, self._latest
        if public is None:
            public = public_view(self._match, self._live)
        elif self._live_moved:
            public = public_view_after(public, self._match, self._live)
        self._public = self._latest = public
        self._live_moved = False
        if last is not None and public != last:
            viewers = self.viewers.values()
            if whole := [each.player for each in viewers if not each.hello.deltas]:
                self._output.send(whole, public)
            if len(whole) < len(viewers):
                self._output.send([each.player for each in viewers if each.hello.deltas], delta(last, public))
        return public

    def _show_private(self, viewer: Viewer) -> None:
        if (seat := viewer.seat) is None:
            return
        brief, private = brief_view(self._match, seat), private_view(self._match, seat)
        if brief is not viewer.brief and brief != viewer.brief:
            self._output.send((viewer.player,), brief)
        if private != viewer.private:
            last = viewer.private if viewer.hello.deltas else None
            self._output.send((viewer.player,), private if last is None else delta(last, private))
        viewer.brief, viewer.private = brief, private
