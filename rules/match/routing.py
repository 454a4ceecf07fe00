"""Takes each intent to its rule, if the phase and the player's state allow it."""

from typing import assert_never

from rules.match import band_draft, briefing, card_draft, flow, intents, prep, presence
from rules.player import board, cards, equipment, shop
from rules.refusal import Code, RefusedError
from rules.state.game import Game
from rules.state.phases import Phase
from rules.state.player import Player

_PHASES: dict[type[intents.Intent], Phase | None] = {  # none is any; all other intents belong to prep
    **dict.fromkeys(
        (intents.InfoReady, intents.SetLoadout, intents.Reroll, intents.RerollVote), Phase.BRIEFING
    ),
    **dict.fromkeys((intents.PickBand, intents.SkipBand, intents.FocusBand), Phase.BAND_DRAFT),
    **dict.fromkeys((intents.Emote, intents.Autoplay, intents.Pause, intents.Leave)),
}


def _admit(game: Game, player: Player, intent: intents.Intent) -> None:
    if player.left:
        raise RefusedError(Code.ELIMINATED, "you have left this match")
    is_draft_pick = type(intent) is intents.PickChoice and intent.choice_id is None
    phase = Phase.CARD_DRAFT if is_draft_pick else _PHASES.get(type(intent), Phase.PREP)
    if phase is None:
        return
    if not player.alive:
        raise RefusedError(Code.ELIMINATED, "you have been eliminated")
    if game.state.phase is not phase:
        raise RefusedError(Code.WRONG_PHASE, "that cannot be done in this phase")
    if player.ready and phase is Phase.PREP and type(intent) is not intents.Ready:
        raise RefusedError(Code.ALREADY_READY, "take back your ready first")


def act(game: Game, player: Player, intent: intents.Intent) -> None:
    _admit(game, player, intent)
    match intent:
        case intents.Refresh():
            shop.refresh(game, player)
        case intents.Buy(slot):
            shop.buy(game, player, slot)
        case intents.Move(uid, to, facing):
            if to.area == "hand":
                board.move_to_hand(game, player, uid, to.idx)
            elif to.row is None or to.col is None:
                raise RefusedError(Code.BAD_MSG, "a move to the board needs a row and a column")
            else:
                board.move_to_tile(game, player, uid, (to.row, to.col), facing)
        case intents.Sell(uid):
            shop.sell(game, player, uid)
        case intents.Freeze():
            shop.set_frozen(player, not player.shop.frozen)
        case intents.LevelUp():
            shop.level_up(game, player)
        case intents.PickReward(index):
            shop.pick_reward(game, player, index)
        case intents.Equip(item, target, replaced):
            equipment.equip(game, player, item, target, replaced)
        case intents.CastArt(item, row, column, facing):
            equipment.cast_art(game, player, item, (row, column), facing)
        case intents.Destroy(uid):
            equipment.destroy(game, player, uid)
        case intents.Ready(ready):
            prep.set_ready(game, player, ready)
        case intents.PickChoice(index, choice_id):
            if choice_id is None:
                card_draft.pick(game, player, index)
            else:
                cards.resolve_choice(game, player, choice_id, index)
        case intents.InfoReady(ready):
            briefing.confirm(game, player, ready)
        case intents.SetLoadout(loadout):
            briefing.set_loadout(game, player, loadout)
        case intents.Reroll(revision):
            briefing.request_reroll(game, player, revision)
        case intents.RerollVote(vote_id, agree):
            briefing.vote(game, player, vote_id, agree)
        case intents.PickBand(key):
            band_draft.pick(game, player, key)
        case intents.SkipBand():
            band_draft.skip(game, player)
        case intents.FocusBand(focused):
            band_draft.focus(game, player, focused)
        case intents.Emote(key):
            presence.emote(game, player, key)
        case intents.Autoplay(on):
            player.autoplay = on
        case intents.Pause(on):
            presence.pause(game, on)
        case intents.Leave():
            flow.leave(game, player)
        case _:
            assert_never(intent)
