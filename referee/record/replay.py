"""Rebuilds a match from its log. Recovery, audits and disputes all come through here."""

from collections.abc import Sequence
from itertools import takewhile

from msgspec.structs import replace

from referee.protocol.proofs import joint_seed, nonce_commitment
from referee.record.entries import INPUT_KINDS, Header, Kind, Opening, State, read_entry
from referee.record.errors import RecordError
from referee.record.logged import state_after
from referee.record.seats import LoggedNonce
from referee.record.version import predates_revisions
from rules.api import BindingError, Input, Match, Pack, PackError, Setup, Step, mode_id, seed_commitment
from storage.logs import Record

NOTHING = Step()


class UnplayableError(RecordError):
    """This installation cannot play the match's pack, as when it lacks a plug-in."""


def read_opening(header: Header, log: list[Record]) -> tuple[Opening, bytes]:
    """With the match's seed. Both are held against what the header committed to."""
    if len(log) < 2 or log[1].kind != Kind.OPENING:
        raise RecordError(1, "the header is not followed by the match's opening")
    opening: Opening = read_entry(log[1])
    setup = opening.setup
    if seed_commitment(opening.seed) != header.commitment:
        raise RecordError(1, "the seed is not the one that the match committed to")
    team = [(None if seat.is_bot else seat.player_id, seat.name) for seat in setup.seats]
    listed = [(seat.player, seat.name) for seat in header.seats]
    if (setup.match_id, mode_id(setup.mode, setup.difficulty), team) != (log[1].match, header.mode, listed):
        raise RecordError(1, "the opening names another match, mode or team than the header")
    nonces: list[str | None] = [None] * len(listed)
    for record in takewhile(lambda record: record.kind == Kind.NONCE, log[2:]):
        entry: LoggedNonce = read_entry(record)
        seat = header.seats[entry.seat] if 0 <= entry.seat < len(listed) and not nonces[entry.seat] else None
        if seat is None or seat.nonce_commitment != nonce_commitment(seat.key or "", entry.nonce):
            raise RecordError(record.seq, "this nonce is not one that a seat committed to")
        nonces[entry.seat] = entry.nonce
    return opening, joint_seed(opening.seed, nonces)


class Replay:
    """Feed it each record after the opening, or after the state record that `saved` was taken at.

    `names` are by seat; from format 2 on, a log has only its bots'.
    """

    def __init__(
        self,
        pack: Pack,
        header: Header,
        log: list[Record],
        names: Sequence[str] = (),
        saved: bytes | None = None,
    ) -> None:
        opening, seed = read_opening(header, log)
        self.secret = opening.seed
        self.given: Input | None = None  # the last input that it applied
        self._header = header
        self._has_digests = saved is not None or not predates_revisions(header, header.release)
        self._drawing = saved is None  # nonces may still come
        try:
            self.match = Match(pack, named(opening.setup, names), seed, saved=saved)
            self._due = None if saved else state_after(self.match, self.match.start())
        except (BindingError, PackError) as error:
            raise UnplayableError(1, f"the match's pack cannot be played here: {error}") from error
        except Exception as error:  # the pack may be anyone's, and the rules newer than it
            raise RecordError(1, f"the rules cannot start this match: {error!r}") from error

    def feed(self, record: Record) -> Step:
        """Applies an input or checks a state digest. Other records do not move the match."""
        if record.kind in INPUT_KINDS and self._due is None:
            return self._apply(record)
        if self._drawing and (
            record.kind == Kind.NONCE or (record.kind == Kind.SEAL and self._header.format > 1)
        ):
            return NOTHING  # a match may be closed before its seed is drawn
        due, self._due, self._drawing = self._due, None, False
        if record.kind == Kind.STATE:
            _compare(record, due, self._has_digests)
        elif due is not None:
            raise RecordError(
                record.seq, f"the match has entered {due.phase}, but no state digest was logged"
            )
        elif record.kind == Kind.UPGRADE:
            # Once a log has digests it keeps them, whichever release it claims to go back to.
            self._has_digests |= not predates_revisions(self._header, read_entry(record))
        elif record.kind == Kind.NONCE:
            raise RecordError(record.seq, "a nonce comes after the seed was drawn")
        elif record.kind in (Kind.HEADER, Kind.OPENING):
            raise RecordError(record.seq, f"a log has only one {record.kind}")
        return NOTHING

    def finish(self, seq: int) -> None:
        """An input and its state digest are stored together, so a log cannot end between them."""
        if self._due is not None and not (self._drawing and self._header.format > 1):
            raise RecordError(seq, f"the log ends without the state digest of {self._due.phase}")

    def _apply(self, record: Record) -> Step:
        given = self.given = read_entry(record)
        try:
            step = self.match.apply(record.at, given)
            self._due = state_after(self.match, step)
        except BindingError as error:
            raise UnplayableError(record.seq, f"the match's pack cannot be played here: {error}") from error
        except Exception as error:
            raise RecordError(record.seq, f"the rules fail on this input: {error!r}") from error
        if step.error is not None:
            raise RecordError(record.seq, f"the rules refuse this input: {step.error}")
        return step


def named(setup: Setup, names: Sequence[str]) -> Setup:
    seats = tuple(replace(seat, name=name) for seat, name in zip(setup.seats, names, strict=False))
    return replace(setup, seats=seats) if names else setup


def _compare(record: Record, due: State | None, with_digest: bool) -> None:
    logged: State = read_entry(record)
    if due is None:
        raise RecordError(record.seq, f"the log enters {logged.phase} here, but the replayed match does not")
    if (logged.phase, logged.round) != (due.phase, due.round):
        cause = f"the replay enters {due.phase} of round {due.round} instead"
    elif (logged.lp, logged.team_lp) != (due.lp, due.team_lp):
        cause = f"the replay has life {_life(due)}, and the log {_life(logged)}"
    elif with_digest and logged.digest != due.digest:
        cause = "the state digest differs from the replay's"
    else:
        return
    raise RecordError(record.seq, f"on entering {logged.phase} of round {logged.round}, {cause}")


def _life(state: State) -> str:
    return f"{list(state.lp[:8])}" + ("" if state.team_lp is None else f" ({state.team_lp} for the team)")
