"""Holds a match against what the public log says of it, and against a checkpoint saved earlier."""

from collections.abc import Sequence

from msgspec.structs import replace

from referee.audit.report import Check, Finding, Publication, Report
from referee.audit.signers import claimed_keys
from referee.audit.trust import Trust
from referee.protocol.receipts import Receipt
from referee.record.bundle import MatchBundle
from referee.record.disputes import REDACTED, DisputeChain
from referee.record.entries import Header
from referee.record.public_entries import (
    Entry,
    RulingEntry,
    SealEntry,
    StartEntry,
    read_log_entry,
    seal_entry,
)
from referee.record.public_log.checkpoints import Checkpoint, read_checkpoint
from referee.record.public_log.proofs import proven_entries

FORKED = "the public log does not extend the saved checkpoint: it was forked or rolled back"

Logged = StartEntry | SealEntry | RulingEntry


class PublicationAudit:
    """Adds its findings to a report."""

    def __init__(self, bundle: MatchBundle, seal: Receipt | None, trust: Trust, report: Report) -> None:
        self._bundle = bundle
        self._seal = seal
        self._trust = trust
        self._report = report
        self._keys = claimed_keys(bundle, seal) | trust.keys

    def check(self, header: Header, first_head: str, disputes: DisputeChain) -> None:
        due = self._due(first_head, disputes)
        try:
            found = self._proven(), self._unproven()
        except ValueError as error:
            self._fault(f"a proof of inclusion is false: {error}")
            return
        proven, others = map(self._own, found)
        logged = [*proven, *others]
        for entry in dict.fromkeys(entry for entry in logged if entry not in due):
            self._fault(_contradiction(entry, disputes, self._seal))
        self._check_redactions(header, [*found[0], *found[1]])
        if header.format > 1 and self._bundle.index is not None and not self._failed:
            for entry in (entry for entry in due if entry not in logged):
                self._fault(f"the public log lacks the match's {entry.__struct_config__.tag}")
        if (publication := self._report.public_log) is not None:
            publication.included = all(entry in proven for entry in due)
        if self._trust.checkpoint is not None:
            self._check_saved(self._trust.checkpoint)

    @property
    def _failed(self) -> bool:
        return any(finding.check is Check.LOG for finding in self._report.findings)

    def _fault(self, cause: str) -> None:
        self._report.fault(Check.LOG, None, cause)

    def _due(self, first_head: str, disputes: DisputeChain) -> list[Logged]:
        match = self._bundle.match
        due: list[Entry] = [StartEntry(match=match, head=first_head)]
        due += [read_log_entry(seal_entry(self._seal).data)] if self._seal else []
        due += [RulingEntry(match=match, seq=seq, head=head.hex()) for seq, head in disputes.ruling_heads()]
        return self._own(due)

    def _own(self, entries: Sequence[Entry]) -> list[Logged]:
        """Whether an entry was made late does not matter here."""
        own = [entry for entry in entries if isinstance(entry, Logged) and entry.match == self._bundle.match]
        return [replace(entry, late=False) for entry in own]

    def _proven(self) -> list[Entry]:
        if self._bundle.inclusion is None:
            return []
        checkpoint, entries = proven_entries(self._bundle.inclusion)
        if not any(map(checkpoint.signed_by, self._keys)):
            raise ValueError("its checkpoint is not signed by the server's key")
        late = any(getattr(entry, "late", False) for entry in entries)
        self._report.public_log = Publication(origin=checkpoint.origin, size=checkpoint.size, late=late)
        return entries

    def _unproven(self) -> list[Entry]:
        stored, excerpt = self._bundle.index, self._bundle.excerpt
        entries = stored.log_entries if stored else excerpt.entries if excerpt else ()
        return list(map(read_log_entry, entries))

    def _check_redactions(self, header: Header, entries: Sequence[Entry]) -> None:
        """A redacted record is tied to its original by the server's word alone, so only old ones may be."""
        redacted = {record.seq for record in self._bundle.disputes if record.kind == REDACTED}
        rulings = (
            each for each in entries if isinstance(each, RulingEntry) and each.match == self._bundle.match
        )
        if redacted and (
            header.format > 1 or any(each.seq in redacted and not each.late for each in rulings)
        ):
            self._fault("a dispute or ruling was replaced by a redacted one, though it had no text in plain")
        elif redacted:
            self._report.notes.append(
                "Some dispute records lack their notes; that they are true is the operator's word."
            )

    def _check_saved(self, saved: Checkpoint) -> None:
        if not any(map(saved.signed_by, self._keys)):
            cause = "the saved checkpoint proves nothing: its key is neither in this record nor pinned"
        elif (extends := self._extends(saved)) is None:
            cause = (
                f"the saved checkpoint, of size {saved.size} in {saved.origin}, cannot be compared with this "
                "record; `referee monitor` compares it with the whole log"
            )
        else:
            self._report.checkpoint_checked = True
            if not extends:
                self._fault(FORKED)
            return
        self._report.unconfirmed.append(Finding(Check.LOG, None, cause))

    def _extends(self, saved: Checkpoint) -> bool | None:
        bundle = self._bundle
        if bundle.index is not None:
            return bundle.index.extends_checkpoint
        own = bundle.inclusion and read_checkpoint(bundle.inclusion.checkpoint)
        if not own or own.origin != saved.origin:
            return None
        root = own.root if own.size == saved.size else bundle.excerpt and bundle.excerpt.root_at(saved.size)
        return None if root is None else root == saved.root


def _contradiction(entry: Logged, disputes: DisputeChain, seal: Receipt | None) -> str:
    if isinstance(entry, StartEntry):
        return "the public log holds another header for this match: it was rewritten or started twice"
    if isinstance(entry, SealEntry):
        fate = "the match was rewritten or sealed twice" if seal else "the match was rolled back"
        return f"the public log holds a seal that this log lacks: {fate}"
    fate = "deleted" if entry.seq >= disputes.chain.length else "changed"
    return f"the public log holds a ruling that was {fate} here: dispute record {entry.seq}"
