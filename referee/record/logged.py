"""A match together with its log: the one way in which a served match is moved."""

from collections.abc import Mapping
from typing import NamedTuple

from msgspec.structs import replace

from referee.protocol.proofs import joint_seed
from referee.protocol.receipts import Receipt, SealKind
from referee.protocol.session import Hello
from referee.record.battles import VerifyMode
from referee.record.content import Content
from referee.record.entries import FORMAT, Header, Opening, Seat, State
from referee.record.journal import Journal
from referee.record.keys import Keyring
from referee.record.texts import new_text
from rules.api import (
    Input,
    Match,
    Pack,
    PhaseChanged,
    SeatSetup,
    Setup,
    Step,
    mode_id,
    result_view,
    seed_commitment,
)
from rules.match.views import ResultView


class UnopenedMatch(NamedTuple):
    """Its log has a header, and its players' nonces may still come."""

    journal: Journal
    pack: Pack
    setup: Setup
    secret: bytes

    @classmethod
    def begin(
        cls,
        content: Content,
        setup: Setup,
        secret: bytes,
        hellos: Mapping[str, Hello],
        *,
        room: str,
        verify: VerifyMode,
        started: int,
    ) -> "UnopenedMatch":
        """`hellos` are by player id. `setup.match_id` must come from `new_match_id(started)`."""
        names = {
            seat.player_id: new_text(setup.match_id, seat.player_id, seat.name)
            for seat in setup.seats
            if not seat.is_bot
        }

        def listed(seat: SeatSetup) -> Seat:
            if seat.is_bot:
                return Seat(player=None, name=seat.name)
            hello = hellos.get(seat.player_id, Hello())
            return Seat(
                player=seat.player_id,
                name="",
                name_hash=names[seat.player_id].hash,
                key=hello.public_key,
                nonce_commitment=hello.public_key and hello.nonce_commitment,
            )

        header = Header(
            format=FORMAT,
            release=content.release,
            pack=content.pack_hash,
            commitment=seed_commitment(secret),
            verify=verify,
            room=room,
            mode=mode_id(setup.mode, setup.difficulty),
            started=started,
            seats=tuple(map(listed, setup.seats)),
        )
        journal = Journal.begin(setup.match_id, header, [seat.name for seat in setup.seats])
        journal.writes += names.values()
        nameless = tuple(seat if seat.is_bot else replace(seat, name="") for seat in setup.seats)
        journal.append(0, Opening(seed=secret, setup=replace(setup, seats=nameless)))
        return cls(journal, content.pack, setup, secret)

    def open(self) -> "LoggedMatch":
        """At match time 0, on the nonces that have come."""
        seed = joint_seed(self.secret, [seat.nonce for seat in self.journal.seats])
        match = Match(self.pack, self.setup, seed)
        self.journal.append(0, state_after(match, match.start()))
        return LoggedMatch(match, self.journal, self.secret)


class LoggedMatch:
    def __init__(self, match: Match, journal: Journal, secret: bytes) -> None:
        self.match = match
        self.journal = journal
        self.secret = secret  # the server's share of the seed

    def apply(self, at: int, given: Input) -> Step:
        step = self.match.apply(at, given)
        if step.error is None:
            self.journal.append(at, given)
            if (state := state_after(self.match, step)) is not None:
                self.journal.append(at, state)
        return step

    def seal(self, at: int, keyring: Keyring, ended: int, closed: str | None = None) -> Receipt:
        """Ends the log. `closed` is the reason for stopping a match that has not finished."""
        if closed is None:
            self.journal.append(at, self._logged_result())
        ending, reason = ending_of(self.match) if closed is None else (SealKind.CLOSED, closed)
        return self.journal.seal(
            at, keyring, ended=ended, ending=ending, rounds=self.match.round, reason=reason
        )

    def _logged_result(self) -> ResultView:
        """With the header's names, which from format 2 on are blank but for bots."""
        result, seats = result_view(self.match), self.journal.header.seats
        return replace(
            result, players=tuple(replace(row, name=seats[row.seat].name) for row in result.players)
        )


def state_after(match: Match, step: Step) -> State | None:
    """The record that must follow a step, if it changed the phase."""
    if not step.events or PhaseChanged not in map(type, step.events):
        return None
    team_life, lives = match.team_life, match.lives()
    return State(
        phase=match.phase.value, round=match.round, digest=match.digest(), lp=lives, team_lp=team_life
    )


def ending_of(match: Match) -> tuple[SealKind, str]:
    result = result_view(match, None)
    return SealKind.VICTORY if result.victory else SealKind.DEFEAT, result.reason.value
