"""Names the pack that a match was played on, and holds it against the one that the auditor expects."""

from referee.audit.report import Check, PackUsed, Report
from referee.audit.resources import AuditResources
from referee.audit.trust import BUNDLED, Trust
from referee.record.entries import Header

EARLIER_BUNDLED_PACKS = (
    "9dad3ac750c0039414a2dd872b63febe26a4080b2d96ba53a0c0ee267279e04b",
)  # of release 0.1.0


def check_pack(header: Header, trust: Trust, resources: AuditResources, report: Report) -> None:
    bundled = header.pack in EARLIER_BUNDLED_PACKS or header.pack == resources.bundled_pack
    expected = None if trust.pack is None else bundled if trust.pack == BUNDLED else header.pack == trust.pack
    report.pack = PackUsed(header.pack, bundled, expected)
    if expected is False:
        wanted = "the bundled one" if trust.pack == BUNDLED else trust.pack
        report.fault(Check.PACK, 0, f"the match was played on the pack {header.pack}, and not on {wanted}")
