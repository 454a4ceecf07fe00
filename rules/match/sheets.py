"""The stats preview. The numbers in force come from the kernel, so they are those of the battle."""

from collections.abc import Iterator

from rules.game import Game
from rules.match import specs
from rules.match.match import Match
from rules.match.views import UnitSheet, UnitStatsView
from rules.player.state import Piece, PieceKind, Player
from sim.battle import Engine
from sim.grid import Facing, range_offsets
from sim.kits import SkillKind, Stats
from sim.sheet import opening_stats


def unit_stats(match: Match, seat: int, engine: Engine, own: bool) -> UnitStatsView:
    """A teammate sees the board alone; its owner also sees the hand, the shop and the offer."""
    game, player = match.game, match.player(seat)
    deployed = _deployed_stats(game, player, engine) if player.board else {}
    pieces = [*player.board, *player.stored(), *_on_display(player)] if own else player.board
    units = (_sheet(game, player, piece, deployed) for piece in pieces if piece.kind is not PieceKind.ITEM)
    return UnitStatsView(player_id=game.player_id(seat), units=tuple(units))


def _deployed_stats(game: Game, player: Player, engine: Engine) -> dict[int, Stats]:
    return opening_stats(engine, specs.preview_spec(game, player))


def _on_display(player: Player) -> Iterator[Piece]:
    slots = [*player.shop.slots, *(slot for offer in player.shop.offers[:1] for slot in offer.slots)]
    for kind, key in dict.fromkeys((slot.kind, slot.id) for slot in slots if slot):
        yield Piece(0, kind, key)


def _sheet(game: Game, player: Player, piece: Piece, deployed: dict[int, Stats]) -> UnitSheet:
    roster, skill, module = game.roster(player), None, None
    if piece.kind is PieceKind.SUMMON:
        owner = player.find(piece.owner)
        kit = roster.summon_kit(piece.id, bool(owner and owner.elite))
        picture = kit.attack.range
    else:
        kit, entry = roster.kit(piece.id, piece.elite), roster.entry(piece.id)
        skill, picture = entry.skill, roster.deployed_range(piece.id)
        module = entry.module if entry.module != "none" and roster.module(piece.id, piece.elite) else None
    return UnitSheet(
        uid=piece.uid or None,
        id=piece.id,
        name=game.piece_name(player, piece),
        elite=piece.elite,
        skill=skill,
        module=module,
        base=kit.stats,
        deployed=deployed.get(piece.uid),
        ranges={facing: range_offsets(picture, facing) for facing in Facing},
    )
