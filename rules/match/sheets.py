"""The stats preview. The numbers in force come from the kernel, so they are those of the battle."""

from collections.abc import Iterator

from msgspec.structs import replace

from rules.match import specs
from rules.match.match import Match
from rules.match.views import UnitSheet, UnitStatsView
from rules.pack.schema import Pack
from rules.refusal import Code, require
from rules.state.game import Game
from rules.state.loadout import Loadout
from rules.state.player import Piece, PieceKind, Player
from rules.state.roster import Roster
from sim.battle import Engine
from sim.grid import Facing, range_offsets
from sim.kits import Stats
from sim.sheet import opening_stats


def unit_stats(match: Match, seat: int, engine: Engine, own: bool) -> UnitStatsView:
    """A teammate sees the board alone; its owner also sees the hand, the shop and the offer."""
    game, player = match.game, match.player(seat)
    deployed = _deployed_stats(game, player, engine) if player.board else {}
    pieces = [*player.board, *player.stored(), *_on_display(player)] if own else player.board
    units = (
        _sheet(game.roster(player), piece, player.find(piece.owner), deployed.get(piece.uid))
        for piece in pieces
        if piece.kind is not PieceKind.ITEM
    )
    return UnitStatsView(player_id=game.player_id(seat), units=tuple(units))


def loadout_sheets(pack: Pack, loadout: Loadout, key: str) -> tuple[UnitSheet, ...]:
    """The normal and elite form of an operator or a filled custom slot. It needs no match."""
    stand_in = (key,) if key in loadout.not_owned else ()  # the others would cost time, and change nothing
    roster = Roster(pack, replace(loadout, not_owned=stand_in))
    require(key in roster.operators, Code.BAD_TARGET, "there is no such operator")
    return tuple(_sheet(roster, Piece(0, PieceKind.OPERATOR, key, elite)) for elite in (False, True))


def _deployed_stats(game: Game, player: Player, engine: Engine) -> dict[int, Stats]:
    return opening_stats(engine, specs.preview_spec(game, player))


def _on_display(player: Player) -> Iterator[Piece]:
    slots = [*player.shop.slots, *(slot for offer in player.shop.offers[:1] for slot in offer.slots)]
    for kind, key in dict.fromkeys((slot.kind, slot.id) for slot in slots if slot):
        yield Piece(0, kind, key)


def _sheet(
    roster: Roster, piece: Piece, owner: Piece | None = None, deployed: Stats | None = None
) -> UnitSheet:
    skill, module = None, None
    if piece.kind is PieceKind.SUMMON:
        kit = roster.summon_kit(piece.id, bool(owner and owner.elite))
        name, picture = roster.pack.summons[piece.id].name, kit.attack.range
    else:
        kit, entry = roster.kit(piece.id, piece.elite), roster.entry(piece.id)
        skill, name = entry.skill, roster.operators[piece.id].name
        picture = roster.deployed_range(piece.id, piece.elite)
        module = entry.module if entry.module != "none" and roster.module(piece.id, piece.elite) else None
    return UnitSheet(
        uid=piece.uid or None,
        id=piece.id,
        name=name,
        elite=piece.elite,
        skill=skill,
        module=module,
        base=kit.stats,
        deployed=deployed,
        ranges={facing: range_offsets(picture, facing) for facing in Facing},
    )
