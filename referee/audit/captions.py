"""A match's inputs in words. An intent names slots and uids, so it is read against the state before it."""

from collections.abc import Sequence
from contextlib import suppress

from referee.record.entries import Kind, read_entry
from referee.record.errors import RecordError
from rules.match import intents
from rules.match.inputs import Act, Connection, Deadline, Input
from rules.match.match import Match
from rules.state.events import Step
from rules.state.game import Game
from rules.state.player import Piece, Player, ShopSlot
from storage.logs import Record


class Captions:
    """Watches a replay. `by_seq` reaches as far as today's rules follow the log."""

    def __init__(self, log: Sequence[Record]) -> None:
        self.by_seq: dict[int, str | None] = {}
        self._following = {record.seq - 1: record for record in log if record.kind == Kind.INPUT}
        self._next: str | None = None
        self._vouched = 0  # the seq of the last state digest that held

    def __call__(self, record: Record, match: Match, _: Step) -> None:
        self.by_seq[record.seq], self._next = self._next, None
        if record.kind == Kind.STATE:
            self._vouched = record.seq
        if following := self._following.get(record.seq):
            with suppress(LookupError, RecordError):  # the replay is about to refuse that input
                self._next = caption(match.game, read_entry(following))

    def drop_unvouched(self) -> None:
        """A replay that diverged may have had other shops and hands since its last good digest."""
        self.by_seq = {seq: text for seq, text in self.by_seq.items() if seq < self._vouched}


def caption(game: Game, given: Input) -> str | None:
    """Without its subject, which is the input's seat."""
    match given:
        case Act(seat, intent):
            player = game.state.players[seat]
            return _shopping(game, player, intent) or _handling(game, player, intent) or _other(game, intent)
        case Connection(connected=connected):
            return "reconnected" if connected else "lost the connection"
        case Deadline():
            return "a timer ran out"
    return None


def _shopping(game: Game, player: Player, intent: intents.Intent) -> str | None:
    def ware(slot: ShopSlot | None) -> str:
        return game.piece_name(player, Piece(0, slot.kind, slot.id)) if slot else "nothing"

    shop, draft = player.shop, game.state.card_draft
    match intent:
        case intents.Buy(slot):
            return f"bought {ware(shop.slots[slot])}"
        case intents.PickReward(index):
            return f"took {ware(shop.offers[0].slots[index])} as a reward"
        case intents.Refresh():
            return "refreshed the shop"
        case intents.Freeze():
            return "unfroze the shop" if shop.frozen else "froze the shop"
        case intents.LevelUp():
            return f"raised the shop to level {shop.level + 1}"
        case intents.PickChoice(index, None) if draft:
            return f"drafted the card {draft.cards[index][1].name}"
        case intents.PickChoice(index) if player.choice:
            return f"chose the card {game.pack.cards[player.choice.cards[index]].name}"
    return None


def _handling(game: Game, player: Player, intent: intents.Intent) -> str | None:
    def held(uid: int) -> str:
        piece = player.find(uid)
        return game.piece_name(player, piece) if piece else "nothing"

    match intent:
        case intents.Sell(uid):
            return f"sold {held(uid)}"
        case intents.Destroy(uid):
            return f"destroyed {held(uid)}"
        case intents.Move(uid, to) if to.area == "hand":
            return f"moved {held(uid)} to the hand"
        case intents.Move(uid, to, facing):
            return f"placed {held(uid)} on tile ({to.row}, {to.col})" + (
                f", facing {facing}" if facing else ""
            )
        case intents.Equip(item, target, replaced):
            instead = "" if replaced is None else f" in place of {held(replaced)}"
            return f"equipped {held(target)} with {held(item)}{instead}"
        case intents.CastArt(item, row, column, facing):
            return f"cast {held(item)} on tile ({row}, {column}), facing {facing}"
    return None


def _other(game: Game, intent: intents.Intent) -> str | None:
    match intent:
        case intents.Ready(ready) | intents.InfoReady(ready):
            return "was ready" if ready else "was no longer ready"
        case intents.SetLoadout():
            return "changed the loadout"
        case intents.Reroll():
            return "asked for another opening"
        case intents.RerollVote(agree=agree):
            return f"voted {'for' if agree else 'against'} another opening"
        case intents.PickBand(band):
            return f"took the band {game.pack.bands[band].name}"
        case intents.SkipBand():
            return "put off the choice of a band"
        case intents.FocusBand(band):
            return f"pointed at the band {game.pack.bands[band].name}" if band else "pointed at no band"
        case intents.Emote(emote):
            return f"said “{game.pack.emotes[emote].text}”"
        case intents.Autoplay(on):
            return "turned autoplay on" if on else "turned autoplay off"
        case intents.Pause(on):
            return "paused the battle" if on else "resumed the battle"
        case intents.Leave():
            return "left the match"
    return None
