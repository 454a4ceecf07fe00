"""Takes a player who has just been banned out of their room, and closes their socket."""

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
