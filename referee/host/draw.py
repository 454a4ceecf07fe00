"""Draws a match's seed from the server's secret and its players' nonces, before the match opens."""

from referee.host.signatures import signed_by
from referee.protocol import proofs
from referee.protocol.match import Reveal
from referee.protocol.signatures import Purpose
from referee.record.logged import UnopenedMatch
from referee.record.seats import LoggedNonce

REVEAL_SECONDS = 2  # from when the header is durable; a nonce that comes later is left out


def awaits_nonces(unopened: UnopenedMatch) -> bool:
    journal = unopened.journal
    seats = zip(journal.header.seats, journal.seats, strict=True)
    return any(listed.nonce_commitment is not None and standing.nonce is None for listed, standing in seats)


def take_nonce(unopened: UnopenedMatch, seat: int, reveal: Reveal) -> None:
    """If it is the one that the seat committed to, and comes with the seat's signature of the header."""
    journal = unopened.journal
    match, listed, standing = journal.chain.match, journal.header.seats[seat], journal.seats[seat]
    head = proofs.next_head(bytes(32), match, 0, 0, "header", journal.header_body)
    if (
        standing.nonce is None
        and listed.nonce_commitment == proofs.nonce_commitment(listed.key or "", reveal.nonce)
        and signed_by(standing, reveal.signature, Purpose.HEADER, [match, head.hex()])
    ):
        journal.append(0, LoggedNonce(seat=seat, nonce=reveal.nonce, signature=reveal.signature))
