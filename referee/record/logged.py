"""A match together with its log: the one way in which a served match is moved."""

from referee.protocol.receipts import Receipt, SealKind
from referee.record.battles import BattleEntry, VerifyMode
from referee.record.content import Content
from referee.record.entries import FORMAT, Header, Opening, Seat, State
from referee.record.journal import Journal
from referee.record.keys import Keyring
from rules.match.inputs import Input
from rules.match.match import Match
from rules.match.results import result_view
from rules.pack.schema import mode_id
from rules.rng import seed_commitment
from rules.state.events import PhaseChanged, Step
from rules.state.setup import Setup
from storage.writes import Write


class LoggedMatch:
    """After any call, submit `take_writes()` as one batch, and show nothing until that is durable."""

    def __init__(self, match: Match, journal: Journal) -> None:
        self.match = match
        self._journal = journal

    @classmethod
    def begin(
        cls, content: Content, setup: Setup, seed: bytes, *, room: str, verify: VerifyMode, started: int
    ) -> "LoggedMatch":
        """Starts at match time 0. `setup.match_id` must come from `new_match_id(started)`."""
        header = Header(
            format=FORMAT,
            release=content.release,
            pack=content.pack_hash,
            commitment=seed_commitment(seed),
            verify=verify,
            room=room,
            mode=mode_id(setup.mode, setup.difficulty),
            started=started,
            seats=seats_of(setup),
        )
        logged = cls(Match(content.pack, setup, seed), Journal.begin(setup.match_id, header))
        logged._log(0, Opening(seed=seed, setup=setup), logged.match.start())
        return logged

    @property
    def header(self) -> Header:
        return self._journal.header

    @property
    def receipt(self) -> Receipt | None:
        return self._journal.receipt

    def has_room_for(self, seat: int) -> bool:
        return self._journal.shares.has_room_for(seat)

    def apply(self, at: int, given: Input) -> Step:
        step = self.match.apply(at, given)
        if step.error is None:
            self._log(at, given, step)
        return step

    def note(self, at: int, entry: BattleEntry) -> None:
        """Logs what a field's authority saw or decided."""
        self._journal.append(at, entry)

    def seal(self, at: int, keyring: Keyring, ended: int, closed: str | None = None) -> Receipt:
        """Ends the log. `closed` is the reason for stopping a match that has not finished."""
        if closed is None:
            self._journal.append(at, result_view(self.match))
        ending, reason = ending_of(self.match) if closed is None else (SealKind.CLOSED, closed)
        return self._journal.seal(
            at, keyring, ended=ended, ending=ending, rounds=self.match.round, reason=reason
        )

    def take_writes(self) -> list[Write]:
        return self._journal.take_writes()

    def _log(self, at: int, cause: Input | Opening, step: Step) -> None:
        self._journal.append(at, cause)
        if (state := state_after(self.match, step)) is not None:
            self._journal.append(at, state)


def seats_of(setup: Setup) -> tuple[Seat, ...]:
    return tuple(Seat(player=None if seat.is_bot else seat.player_id, name=seat.name) for seat in setup.seats)


def state_after(match: Match, step: Step) -> State | None:
    """The record that must follow a step, if it changed the phase."""
    if PhaseChanged not in map(type, step.events):
        return None
    team_life, lives = match.team_life, match.lives()
    return State(
        phase=match.phase.value, round=match.round, digest=match.digest(), lp=lives, team_lp=team_life
    )


def ending_of(match: Match) -> tuple[SealKind, str]:
    result = result_view(match, None)
    return SealKind.VICTORY if result.victory else SealKind.DEFEAT, result.reason.value
