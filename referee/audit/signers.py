"""Which keys an audit takes for the server's."""

from referee.audit.trust import Trust
from referee.protocol.receipts import Receipt
from referee.record.bundle import MatchBundle
from referee.record.keys import with_successors


def later_signers(bundle: MatchBundle, seal: Receipt | None, trust: Trust) -> set[str]:
    """Rulings and exports may follow a rotation, so a known key's successors can sign them too."""
    vouching = {each.signature.key for each in trust.receipts_of(bundle.match) if each.genuine}
    known = trust.keys or vouching & claimed_keys(bundle, seal)
    return with_successors(known, bundle.handovers)


def claimed_keys(bundle: MatchBundle, seal: Receipt | None) -> set[str]:
    """Those that the record itself calls the server's."""
    keys = {key for each in bundle.handovers for key in (each.signature.key, each.successor)}
    keys |= set(bundle.index.keys if bundle.index else ())
    return keys | {each.key for each in (seal and seal.signature, bundle.signature) if each}
