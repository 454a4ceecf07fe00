"""Filing disputes and ruling on them."""

from typing import Annotated

import msgspec
from sqlalchemy import Connection

from referee.admin.acts import written
from referee.admin.context import AdminContext
from referee.admin.dispute_effects import after_filing, after_ruling
from referee.audit import jobs
from referee.audit.turns import Requester
from referee.protocol.dispute import Dispute, DisputeFiled, Note
from referee.record.bundle import no_such_match
from referee.record.disputes import (
    MAX_DISPUTES,
    MAX_RULINGS,
    Case,
    Decision,
    DisputeChain,
    Ruling,
    Wording,
    find_case,
    named,
    read_dispute_chain,
)
from referee.record.errors import RecordError
from referee.record.public_entries import ruling_entry
from rules.refusal import Code, RefusedError, require
from storage import disputes
from storage.clock import now_ms
from storage.errors import DamagedError, StorageError
from storage.ids import plain_id
from storage.matches import seats_of
from storage.public_log import queue_entries
from storage.texts import add_texts


class Judgement(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """`supersedes` is the seq of the last ruling that its author saw, or null. It may be left out."""

    decision: Decision
    note: Annotated[Note, msgspec.Meta(min_length=1)]
    supersedes: int | msgspec.UnsetType | None = msgspec.UNSET


async def file_dispute(context: AdminContext, player: str, dispute: Dispute) -> DisputeFiled:
    """Raises only `RefusedError`. Filing an open dispute again gives the first one's id."""
    dispute = msgspec.structs.replace(dispute, match_id=plain_id(dispute.match_id))
    try:
        case = await context.read(lambda connection: _filed_before(connection, player, dispute))
        case = case or await _file(context, player, dispute)
    except (DamagedError, RecordError) as error:
        raise RefusedError(Code.INTERNAL, f"the match's record is damaged: {error}") from None
    except StorageError:
        raise RefusedError(Code.BUSY, "the database is not available; try again shortly") from None
    return DisputeFiled(dispute_id=case.id, match_id=case.match, summary=case.filing.examination.summary)


async def _file(context: AdminContext, player: str, dispute: Dispute) -> Case:
    def store(connection: Connection) -> Case:
        chain = _locked_disputes(connection, context, dispute.match_id)
        if (case := _filed_before(connection, player, dispute)) is not None:
            return case
        record, text = chain.add(filing, wording, now_ms(), context.keyring)
        add_texts(connection, [text])
        disputes.add_dispute(connection, record, player, filing.battle_id)
        after_filing(connection, chain.cases[record.seq])
        return chain.cases[record.seq]

    filing, wording = await context.replays.run(Requester(player), jobs.filing, player, dispute)
    return await context.write(store)


def _filed_before(connection: Connection, player: str, dispute: Dispute) -> Case | None:
    """Also refuses a player who may not file."""
    require_seat(connection, dispute.match_id, player)
    own = [
        case
        for case in read_dispute_chain(connection, dispute.match_id).cases.values()
        if case.filing.player == player
    ]
    asked = dispute.subject, dispute.round, dispute.note, dispute.claimed
    for case in own:
        filing = case.filing
        same_battle = filing.battle_id is None or dispute.battle_id in (None, filing.battle_id)
        if same_battle and (filing.subject, filing.round, filing.note, filing.claimed) == asked:
            again = f"you filed this dispute before, and it was {case.status}; say in its note what is new"
            require(not case.rulings, Code.WRONG_PHASE, again)
            return case
    if len(own) >= MAX_DISPUTES:
        raise RefusedError(Code.LIMIT, f"a player may file {MAX_DISPUTES} disputes in one match")
    return None


def require_seat(connection: Connection, match: str, player: str) -> None:
    """A stranger is not told that the match exists."""
    if all(seat.player != player for seat in seats_of(connection, [match])):
        raise no_such_match(match)


async def rule(context: AdminContext, dispute: str, judgement: Judgement) -> Case:
    """A later ruling supersedes an earlier one, and both stay on the record. A retry is stored once."""
    auditor, note = context.actor.name, written(judgement.note)

    def store(connection: Connection) -> Case:
        found = find_case(connection, dispute)
        chain = _locked_disputes(connection, context, found.match)
        case = chain.case(found.id)
        if _is_given(case, auditor, judgement.decision, note, judgement.supersedes):
            return named(connection, [case])[0]
        if judgement.supersedes not in (msgspec.UNSET, case.standing):
            other = case.rulings[-1].ruling.auditor if case.rulings else "nobody"
            raise RefusedError(
                Code.STALE, f"{other} has ruled on this dispute meanwhile, and it is {case.status}"
            )
        if len(case.rulings) >= MAX_RULINGS:
            raise RefusedError(Code.LIMIT, f"a dispute may have {MAX_RULINGS} rulings")
        ruling = Ruling(
            dispute=case.seq,
            supersedes=case.standing,
            auditor=auditor,
            decision=judgement.decision,
            note="",
        )
        record, text = chain.add(ruling, Wording(note=note), now_ms(), context.keyring)
        add_texts(connection, [text])
        disputes.add_ruling(connection, record, case.seq, case.status)
        queue_entries(connection, [ruling_entry(chain.chain)])
        after_ruling(connection, context.actor, case, note)
        return named(connection, [case])[0]

    return await context.write(store)


def _is_given(case: Case, auditor: str, decision: Decision, note: str, supersedes: object) -> bool:
    rulings = [given.ruling for given in case.rulings]
    rivals = (
        rulings[-1:]
        if supersedes is msgspec.UNSET
        else [each for each in rulings if each.supersedes == supersedes]
    )
    return any((each.auditor, each.decision, each.note) == (auditor, decision, note) for each in rivals)


def _locked_disputes(connection: Connection, context: AdminContext, match: str) -> DisputeChain:
    if not disputes.lock_match(connection, match):
        raise no_such_match(match)
    context.keyring.open(connection)
    return read_dispute_chain(connection, match)
