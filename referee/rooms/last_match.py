"""A room's last match: its verdicts, receipt and result, kept for those who were away as it ended."""

from collections.abc import Iterable, Iterator
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from referee.protocol.battle import Verdict
from referee.protocol.codec import Decoder, Encoding, encode
from referee.protocol.match import Sealed
from referee.rooms.state import LastMatch
from rules.match.views import ResultView
from rules.refusal import RefusedError

_DECODER: Decoder[Sealed | ResultView | Verdict] = Decoder([Sealed, ResultView, Verdict])


def last_match(players: Iterable[str], witnesses: Iterable[str], frames: Iterable[Struct]) -> LastMatch:
    texts = tuple(str(encode(each, Encoding.JSON)) for each in frames)
    return LastMatch(players=tuple(players), witnesses=tuple(witnesses), frames=texts)


def stored_frames(last: LastMatch, player: str) -> Iterator[Struct]:
    """None for a newcomer, who would take them for the end of their own match."""
    for frame in last.frames if player in last.witnesses else ():
        with suppress(RefusedError):
            yield addressed(_DECODER.decode(frame).message, last, player)


def addressed(frame: Struct, last: LastMatch, player: str) -> Struct:
    seated = isinstance(frame, ResultView) and player in last.players
    return replace(frame, player_id=player) if seated else frame
