"""Rebuilds a match from its log. Recovery, audits and disputes all come through here."""

from referee.record.entries import Header, Kind, Opening, State, read_entry
from referee.record.errors import RecordError
from referee.record.logged import seats_of, state_after
from referee.record.version import predates_revisions
from rules.api import BindingError, Match, Pack, PackError, Step, mode_id, seed_commitment
from storage.logs import Record

NOTHING = Step()


class UnplayableError(RecordError):
    """This installation cannot play the match's pack, as when it lacks a plug-in."""


class Replay:
    """Starts from the log's second record, the opening. Feed it each later record in turn."""

    def __init__(self, pack: Pack, header: Header, record: Record) -> None:
        if record.kind != Kind.OPENING:
            raise RecordError(record.seq, "the header is not followed by the match's opening")
        opening: Opening = read_entry(record)
        setup = opening.setup
        if seed_commitment(opening.seed) != header.commitment:
            raise RecordError(record.seq, "the seed is not the one that the match committed to")
        described = setup.match_id, mode_id(setup.mode, setup.difficulty), seats_of(setup)
        if described != (record.match, header.mode, header.seats):
            raise RecordError(record.seq, "the opening names another match, mode or team than the header")
        self._header = header
        self._has_digests = not predates_revisions(header, header.release)
        try:
            self.match = Match(pack, setup, opening.seed)
            self._due = state_after(self.match, self.match.start())
        except (BindingError, PackError) as error:
            raise UnplayableError(record.seq, f"the match's pack cannot be played here: {error}") from error
        except Exception as error:  # the pack may be anyone's, and the rules newer than it
            raise RecordError(record.seq, f"the rules cannot start this match: {error!r}") from error

    def feed(self, record: Record) -> Step:
        """Applies an input or checks a state digest. Other records do not move the match."""
        due, self._due = self._due, None
        if record.kind == Kind.STATE:
            _compare(record, due, self._has_digests)
        elif due is not None:
            raise RecordError(
                record.seq, f"the match has entered {due.phase}, but no state digest was logged"
            )
        elif record.kind in (Kind.INPUT, Kind.OUTCOME):
            return self._apply(record)
        elif record.kind == Kind.UPGRADE:
            # Once a log has digests it keeps them, whichever release it claims to go back to.
            self._has_digests |= not predates_revisions(self._header, read_entry(record))
        elif record.kind in (Kind.HEADER, Kind.OPENING):
            raise RecordError(record.seq, f"a log has only one {record.kind}")
        return NOTHING

    def finish(self, seq: int) -> None:
        """An input and its state digest are stored together, so a log cannot end between them."""
        if self._due is not None:
            raise RecordError(seq, f"the log ends without the state digest of {self._due.phase}")

    def _apply(self, record: Record) -> Step:
        given = read_entry(record)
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
