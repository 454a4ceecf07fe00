"""Using items: equipping and replacing them, consumables, arts, and destroying them."""

from rules.pack.roster import ItemKind
from rules.player import hand, pieces, stock
from rules.player.terrain import is_on_board
from rules.refusal import Code, RefusedError, require
from rules.state.effect_events import ArtCast, Destroyed, Equipped
from rules.state.game import Game
from rules.state.player import Area, Piece, PieceKind, Player
from sim.grid import Facing, Tile, range_offsets


def _loose_item(player: Player, uid: int) -> Piece:
    item = hand.owned(player, uid, PieceKind.ITEM)
    require(player.area_of(item) is not Area.EQUIPPED, Code.BAD_TARGET, "equipped items are locked")
    return item


def _require_no_objection(game: Game, player: Player, event: Equipped | ArtCast) -> None:
    if objection := game.effects.objection(player, event):
        raise RefusedError(Code.BAD_TARGET, objection)


def equip(game: Game, player: Player, item_uid: int, target_uid: int, replace_uid: int | None) -> None:
    item = _loose_item(player, item_uid)
    kind = game.pack.items[item.id].kind
    require(kind is not ItemKind.ART, Code.BAD_TARGET, "an art is cast on a tile")
    target = hand.owned(player, target_uid, PieceKind.OPERATOR)
    named = [worn for worn in target.items if replace_uid in (None, worn.uid)]
    require(named or replace_uid is None, Code.BAD_TARGET, "it does not wear the item to replace")
    event = Equipped(item, target, keep=kind is ItemKind.EQUIPMENT)
    _require_no_objection(game, player, event)

    replaced = named[0] if len(target.items) >= game.limits.equipment else None
    if replaced:
        pieces.discard(game, player, replaced)
    # A consumable is in nobody's slot while it works, so that what it grants can take its place.
    hand.remove(player, item)
    if event.keep:
        attach(player, item, target)
    hand.close_gaps(game, player)
    player.count("items_equipped")
    game.effects.fire(player, event)
    if kind is ItemKind.CONSUMABLE:
        _finish_consumable(game, player, event)
    if replaced:
        game.effects.fire(player, Destroyed(replaced, target, "replaced"))


def attach(player: Player, item: Piece, target: Piece) -> None:
    item.due = 0
    target.items.append(item)
    player.piece_changes += 1


def _finish_consumable(game: Game, player: Player, event: Equipped) -> None:
    target = event.target
    if event.keep and player.area_of(target) and len(target.items) < game.limits.equipment:
        attach(player, event.item, target)
    else:
        stock.give_back(game, player, event.item)


def arts_left(game: Game, player: Player) -> int:
    return game.limits.arts_per_round - player.round_tally.arts


def cast_art(game: Game, player: Player, item_uid: int, tile: Tile, facing: Facing) -> None:
    item = _loose_item(player, item_uid)
    art = game.pack.items[item.id]
    require(art.kind is ItemKind.ART, Code.BAD_TARGET, "that item is not an art")
    require(arts_left(game, player) > 0, Code.LIMIT, "you have cast this round's arts")
    require(is_on_board(game.pack.match.geometry, tile), Code.BAD_TILE, "that tile is off your board")
    covered = [(tile[0] + row, tile[1] + column) for row, column in range_offsets(art.range, facing)]
    event = ArtCast(item, tile, [piece for piece in player.board if piece.tile in covered])
    _require_no_objection(game, player, event)

    player.count("arts")
    game.effects.fire(player, event)
    if event.used and player.area_of(item):
        pieces.discard(game, player, item)


def destroy(game: Game, player: Player, uid: int) -> None:
    item = _loose_item(player, uid)
    pieces.discard(game, player, item)
    game.effects.fire(player, Destroyed(item, None, "player"))
