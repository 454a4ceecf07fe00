"""Seals a match: the last record of its log, and the last frames of its players."""

import logging

from msgspec import Struct
from msgspec.structs import replace

from referee.protocol.match import Sealed
from referee.record.keys import Keyring
from referee.record.logged import LoggedMatch
from rules.api import result_view
from rules.match.views import EndReason

log = logging.getLogger(__name__)


def seal(logged: LoggedMatch, keyring: Keyring, at: int, date: int, cause: str | None) -> list[Struct]:
    """`cause` is why the match is stopped, if it has not come to its own end."""
    match = logged.match
    cause = None if match.finished else cause
    receipt, nonces = (
        logged.seal(at, keyring, date, closed=cause),
        tuple(seat.nonce for seat in logged.journal.seats),
    )
    frames: list[Struct] = [Sealed(receipt=receipt, secret=logged.secret.hex(), nonces=nonces)]
    try:
        result = result_view(match, None)
        frames.append(result if cause is None else replace(result, reason=EndReason.ERROR))
    except Exception:  # the match may be stopping because its state is broken
        log.exception("no result could be built")
    log.info("match sealed", extra={"match": match.setup.match_id, "cause": cause})
    return frames
