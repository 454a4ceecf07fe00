"""Holds players' receipts against a log. One that the server did not sign proves nothing against it."""

from collections.abc import Callable, Sequence

from referee.audit.report import Check, Finding, Report
from referee.audit.signers import claimed_keys
from referee.audit.trust import AnyReceipt, Trust
from referee.protocol.receipts import IntentsSoFar, Receipt, RoundReceipt
from referee.record.bundle import MatchBundle
from referee.record.keys import with_successors


class ReceiptAudit:
    """Adds its findings to a report. `heads` are the chain's, by the number of records under them."""

    def __init__(
        self, bundle: MatchBundle, heads: Sequence[str], seal: Receipt | None, trust: Trust, report: Report
    ) -> None:
        self._heads = heads
        self._seal = seal
        self._report = report
        self._own_keys = claimed_keys(bundle, seal)
        self._pinned = with_successors(trust.keys, bundle.handovers)
        self._agreeing: list[RoundReceipt] = []
        for receipt in sorted(trust.receipts_of(bundle.match), key=lambda each: each.statement.records):
            report.receipt_checked = True
            self._check(receipt)

    def check_intents(self, logged: Callable[[int], tuple[IntentsSoFar, ...]]) -> None:
        """A server could sign the true log, and yet tell a client that it holds other intents."""
        for receipt in self._agreeing:
            if receipt.statement.intents != logged(receipt.statement.records):
                cause = f"{_name(receipt)} vouches for other intents than the log holds"
                self._report.fault(Check.RECEIPT, None, cause)

    def _check(self, receipt: AnyReceipt) -> None:
        key, report = receipt.signature.key, self._report
        contradiction = self._contradiction(receipt)
        if not receipt.genuine:
            self._set_aside(f"{_name(receipt)} proves nothing: its own signature does not match it")
        elif key not in self._own_keys and self._pinned and key not in self._pinned:
            self._set_aside(f"{_name(receipt)} proves nothing: its key {key} is not a pinned one")
        elif contradiction is None:
            if key not in self._own_keys | self._pinned:
                return
            report.receipts_agreeing += 1
            if isinstance(receipt, RoundReceipt):
                self._agreeing.append(receipt)
        elif not any(each.check is Check.RECEIPT for each in report.findings):  # later ones would repeat it
            if key not in self._own_keys | self._pinned:
                contradiction += f", unless the receipt is forged: check who holds its key {key}"
            report.fault(Check.RECEIPT, None, contradiction)

    def _set_aside(self, cause: str) -> None:
        self._report.unconfirmed.append(Finding(Check.RECEIPT, None, cause))

    def _contradiction(self, receipt: AnyReceipt) -> str | None:
        signed, records = receipt.statement, len(self._heads) - 1
        if isinstance(receipt, Receipt):
            if receipt == self._seal:
                return None
            cause = f"the receipt, signed by {receipt.signature.key}, is not this log's seal"
            return f"{cause}: the history was rewritten or re-signed"
        if not 0 <= signed.records <= records:
            cause = f"{_name(receipt)} is for {signed.records} records, and the log has {records}"
            return f"{cause}: the match was rolled back"
        if self._heads[signed.records] == signed.head:
            return None
        if signed.records == 1:
            return (
                "the header is not the one that the player was shown: a key, a nonce or the pack was changed"
            )
        agreed = self._agreeing[-1].statement.records if self._agreeing else 0
        return (
            f"{_name(receipt)} signs another history: the log was forked, rolled back or rewritten "
            f"between records {agreed} and {signed.records - 1}"
        )


def _name(receipt: AnyReceipt) -> str:
    return (
        "the receipt" if isinstance(receipt, Receipt) else f"the receipt of round {receipt.statement.round}"
    )
