"""Puts a player who has just been banned, or a device that was revoked, off the server."""

import logging
from functools import partial

from referee.admin.bans import ban_notice
from referee.protocol.codec import encode
from referee.protocol.errors import Close
from referee.protocol.room import Departure
from referee.protocol.session import Error
from referee.rooms.commits import Commits
from referee.rooms.directory import Directory
from rules.refusal import Code
from storage.players import Ban

log = logging.getLogger(__name__)


def expel(directory: Directory, commits: Commits, ban: Ban) -> None:
    log.info("player banned", extra={"player": ban.player, "reason": ban.reason})
    player = directory.known_player(ban.player)
    if player is None:
        return
    if room := directory.room_of(player):
        room.turn(partial(room.dismiss, room.state.members[player.id], Departure.BANNED))
    link, player.holder, player.link = player.holder, None, None
    if link is not None:

        def close() -> None:
            link.send(encode(Error(code=Code.BANNED, msg=ban_notice(ban)), link.encoding))
            link.close(Close.REFUSED, Code.BANNED)

        commits.after(commits.submitted, close)


def sign_out(directory: Directory, player_id: str, device: str) -> None:
    """The player keeps their seat, for another device to take."""
    player = directory.known_player(player_id)
    if player is not None and player.device == device and (link := player.holder) is not None:
        player.link = None
        link.send(encode(Error(code=Code.BAD_TOKEN, msg="this device was signed out"), link.encoding))
        link.close(Close.REFUSED, Code.BAD_TOKEN)
