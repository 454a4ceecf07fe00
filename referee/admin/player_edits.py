"""Renaming a player, and keeping private notes on them."""

from functools import partial

from sqlalchemy import Connection

from referee.admin.acts import Act, record_act, written
from referee.admin.context import AdminContext
from referee.admin.operator import Operation
from referee.admin.peers import run_everywhere
from referee.admin.players import require_player
from referee.names import clean_name
from rules.refusal import Code, require
from storage.names import fold, replace_name


class TakeName(Operation[None], frozen=True):
    """Changes a name in one server's memory, from which the old one would be stored again."""

    player: str
    name: str

    async def run(self, context: AdminContext) -> None:
        if context.live:
            await context.live.rename(self.player, self.name)


class RenamePlayer(Operation[str], frozen=True):
    """The player may choose another name later, but not the old one. Gives the new name."""

    player: str
    name: str
    reason: str

    async def run(self, context: AdminContext) -> str:
        name, reason = clean_name(self.name), written(self.reason)
        player = await context.read(partial(require_player, player=self.player))
        require(fold(name) != fold(player.name), Code.BAD_NAME, "that is the name that they have")

        def write(db: Connection) -> None:
            replace_name(db, player.id, player.name, name)
            detail = f"from {player.name} to {name}"
            record_act(db, context.actor, Act.RENAME, player=player.id, reason=reason, detail=detail)

        await run_everywhere(context, TakeName(player.id, name))
        await context.write(write)
        return name


class AddNote(Operation[None], frozen=True):
    """Only moderators read it."""

    player: str
    text: str

    async def run(self, context: AdminContext) -> None:
        def write(db: Connection) -> None:
            player = require_player(db, self.player).id
            record_act(db, context.actor, Act.NOTE, player=player, reason=written(self.text, "a note"))

        await context.write(write)
