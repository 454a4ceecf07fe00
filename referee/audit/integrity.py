"""The checks that need neither rules nor kernel: chains, signatures, stored files and the search index."""

from collections.abc import Set

import msgspec

from referee.audit.publication import PublicationAudit
from referee.audit.receipts import ReceiptAudit
from referee.audit.report import Check, Report
from referee.audit.signers import later_signers
from referee.audit.trust import Trust
from referee.protocol.receipts import Receipt
from referee.protocol.signatures import Purpose, Signature
from referee.record import index
from referee.record.bundle import Index, MatchBundle, blob_names
from referee.record.chain import Chain
from referee.record.disputes import DisputeChain
from referee.record.entries import Header, Kind, read_entry
from referee.record.errors import RecordError
from referee.record.keys import with_successors
from referee.record.texts import by_hash, named_seats
from storage.blobs import blob_hash

NO_ATTACHMENTS = MatchBundle(match="", log=[], disputes=[], blobs={}).attachments_hash  # as in format 1


class Integrity:
    """Adds its findings to a report. `intact` is the log up to the first break in its chain."""

    def __init__(self, bundle: MatchBundle, trust: Trust, report: Report) -> None:
        self._bundle = bundle
        self._trust = trust
        self._report = report
        self._heads = [Chain(bundle.match).head.hex()]  # by the number of records under them
        self._follow_chain()
        self.intact = bundle.log[: len(self._heads) - 1]
        self.seal: Receipt | None = None
        self.receipts: ReceiptAudit | None = None

    def check(self, header: Header) -> None:
        if len(self.intact) < len(self._bundle.log):
            return  # all that follows would only repeat that the chain is broken
        self._check_seal()
        self.receipts = ReceiptAudit(self._bundle, self._heads, self.seal, self._trust, self._report)
        self._check_files()
        if not all(handover.genuine for handover in self._bundle.handovers):
            self._report.fault(Check.KEY, None, "the handover from one key to the next is forged")
        try:
            disputes = DisputeChain(self._bundle.match, self._bundle.disputes, by_hash(self._bundle.texts))
        except RecordError as error:
            self._report.fault(Check.DISPUTES, None, f"dispute record {error.seq}: {error}")
            return
        self._check_disputes(disputes)
        publication = PublicationAudit(self._bundle, self.seal, self._trust, self._report)
        publication.check(header, self._heads[1], disputes)
        if self._bundle.index is not None:
            self._check_index(self._bundle.index, header, disputes)
        else:
            self._check_manifest(disputes)

    def _follow_chain(self) -> None:
        chain = Chain(self._bundle.match)
        try:
            for record in self._bundle.log:
                chain.follow(record)
                self._heads.append(chain.head.hex())
        except RecordError as error:
            self._report.fault(Check.CHAIN, error.seq, str(error))

    def _check_seal(self) -> None:
        log, report = self._bundle.log, self._report
        record = next((each for each in log if each.kind == Kind.SEAL), None)
        if record is None:
            self._check_live()
            return
        if record is not log[-1]:
            report.fault(Check.SEAL, record.seq + 1, "it follows the seal")
        self.seal = seal = read_entry(record, Receipt)
        sealed = seal.statement
        report.key, report.pinned = seal.signature.key, bool(self._trust.keys)
        report.ending, report.reason, report.rounds = sealed.ending.value, sealed.reason, sealed.rounds
        if not seal.genuine:
            report.fault(Check.SEAL, record.seq, "the seal's signature does not match it")
        elif (sealed.match, sealed.records, sealed.at) != (record.match, record.seq, record.at):
            report.fault(
                Check.SEAL, record.seq, f"the seal was made for {sealed.records} records of {sealed.match}"
            )
        elif sealed.head != self._heads[record.seq]:
            report.fault(
                Check.SEAL, record.seq, "the log is not the one that was sealed: its chain was rebuilt"
            )
        self._check_key(seal.signature, record.seq, "the seal", self._trust.keys)

    def _check_live(self) -> None:
        stored = self._bundle.index
        if stored and stored.match and stored.match.ended is None and stored.room_open:
            self._report.notes.append("The match is live: no seal vouches for its log yet.")
        else:
            cause = "the log has no seal, and no room is playing it: its tail was cut"
            self._report.fault(Check.SEAL, len(self._bundle.log), cause)

    def _check_key(self, signature: Signature, seq: int | None, what: str, pinned: Set[str]) -> None:
        stored = self._bundle.index
        if pinned and signature.key not in pinned:
            self._report.fault(
                Check.KEY, seq, f"{what} is signed by {signature.key}, which is not a pinned key"
            )
        elif stored is not None and signature.key not in stored.keys:
            self._report.fault(
                Check.KEY, seq, f"{what} is signed by {signature.key}, which was never published"
            )

    def _check_files(self) -> None:
        blobs, named = self._bundle.blobs, blob_names(self._bundle.log)
        for name in sorted(named | blobs.keys()):
            if name not in blobs:
                self._report.fault(Check.FILES, 0, f"the pack or kernel file {name} is missing")
            elif name not in named or blob_hash(blobs[name]) != name:
                self._report.fault(Check.FILES, 0, f"the file {name} is not one that the log names")

    def _check_disputes(self, disputes: DisputeChain) -> None:
        self._report.disputes = len(disputes.cases)
        heads, pinned = dict(enumerate(self._heads)), later_signers(self._bundle, self.seal, self._trust)
        for case in disputes.cases.values():
            if heads.get(case.filing.log_records) != case.filing.log_head:
                self._report.fault(Check.DISPUTES, None, f"dispute {case.id} was filed against another log")
            self._check_key(case.signature, None, f"dispute {case.id}", pinned)
            for given in case.rulings:
                self._check_key(given.signature, None, f"a ruling on dispute {case.id}", pinned)

    def _check_manifest(self, disputes: DisputeChain) -> None:
        manifest, signature = self._bundle.manifest, self._bundle.signature
        ends, pinned = (
            (self._heads[-1], disputes.chain.head.hex()),
            later_signers(self._bundle, self.seal, self._trust),
        )
        if manifest is None or (manifest.log_head, manifest.disputes_head) != ends:
            self._report.fault(
                Check.FILES, None, "the log or its disputes do not end where the manifest says"
            )
        elif (manifest.attachments or NO_ATTACHMENTS) != self._bundle.attachments_hash:
            self._report.fault(Check.FILES, None, "the texts or proofs are not those that the manifest names")
        elif signature is None:
            cause = "the export is unsigned, so disputes or rulings may have been left out"
            if pinned:
                self._report.fault(Check.KEY, None, cause)
            else:
                self._report.notes.append(f"{cause.capitalize()}.")
        elif not signature.covers(Purpose.EXPORT, manifest):
            self._report.fault(Check.FILES, None, "the manifest's signature does not match it")
        elif pinned:
            self._check_key(signature, None, "the export", pinned)
        elif signature.key not in with_successors([self._report.key or ""], manifest.handovers):
            self._report.notes.append(
                f"The export is signed by {signature.key}, which did not seal the match or succeed the key "
                "that did, so its disputes and rulings may not be the referee's."
            )

    def _check_index(self, stored: Index, header: Header, disputes: DisputeChain) -> None:
        match, texts = self._bundle.match, by_hash(self._bundle.texts)
        row = index.match_row(match, header)
        if self.seal is not None:
            end = index.finish_row(self.seal)
            row = msgspec.structs.replace(
                row, ended=end.ended, ending=end.ending, rounds=end.rounds, receipt=end.receipt
            )
        verdicts = (record for record in self._bundle.log if record.kind == Kind.VERDICT)
        agrees = {
            "matches": stored.match == row,
            "seats": index.seats_agree(stored.seats, match, named_seats(header, texts)),
            "texts": set(stored.text_hashes) == texts.keys(),
            "verdicts": stored.verdicts
            == [index.verdict_row(each, header, read_entry(each)) for each in verdicts],
            "disputes": set(stored.disputes) == {case.row for case in disputes.cases.values()},
        }
        for table in (name for name, same in agrees.items() if not same):
            self._report.fault(
                Check.INDEX, None, f"the database's table of {table} disagrees with the record"
            )
