"""Sealing a match, and showing its receipt and result, to those who were away as well."""

import logging
from collections.abc import Iterable
from contextlib import suppress

from msgspec import Struct
from msgspec.structs import replace

from referee.protocol.codec import Decoder, Encoding, encode
from referee.protocol.match import Sealed
from referee.rooms.game import Game
from referee.rooms.outbox import Outbox
from referee.rooms.player import Player
from referee.rooms.services import Services
from referee.rooms.state import Ending
from rules.match.results import result_view
from rules.match.views import EndReason, ResultView
from rules.refusal import RefusedError
from storage.clock import now_ms

log = logging.getLogger(__name__)


def seal(
    services: Services, outbox: Outbox, game: Game, cause: str | None, witnesses: Iterable[str]
) -> Ending:
    """`cause` is why the room stops the match, if it has not come to its own end."""
    game.battles.abandon()
    cause = None if game.match.finished else cause
    receipt = game.logged.seal(game.at, services.keyring, now_ms(), closed=cause)
    outbox.store(*game.logged.take_writes())
    frames: list[Struct] = [Sealed(receipt=receipt)]
    try:
        result = result_view(game.match, None)
        frames.append(result if cause is None else replace(result, victory=False, reason=EndReason.ERROR))
    except Exception:  # the match may be stopping because its state is broken
        log.exception("no result could be built")
    setup = game.match.setup
    log.info("match sealed", extra={"match": setup.match_id, "cause": cause})
    return ending_of([seat.player_id for seat in setup.seats], witnesses, frames)


def ending_of(players: list[str], witnesses: Iterable[str], frames: list[Struct]) -> Ending:
    texts = tuple(str(encode(each, Encoding.JSON)) for each in frames)
    return Ending(players=tuple(players), witnesses=tuple(witnesses), frames=texts)


def show(outbox: Outbox, ending: Ending, player: Player) -> None:
    if player.id not in ending.witnesses:  # a newcomer would take it for the end of their own match
        return
    decoder: Decoder[Sealed | ResultView] = Decoder([Sealed, ResultView])
    for frame in ending.frames:
        with suppress(RefusedError):
            message = decoder.decode(frame).message
            if isinstance(message, ResultView) and player.id in ending.players:
                message = replace(message, player_id=player.id)
            outbox.send(player.link, message)
