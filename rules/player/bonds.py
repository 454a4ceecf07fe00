"""Counting a player's bonds, and adding to their layers."""

from bisect import bisect_right
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping
from functools import lru_cache

from rules.pack.roster import Bond, Counting
from rules.pack.schema import Pack
from rules.state.effect_events import LayersGained
from rules.state.game import CountedBonds, Game
from rules.state.player import BondCount, Piece, PieceKind, Player
from rules.state.roster import Roster

NO_MEMBERS = BondCount(0, 0)


def granted_bonds(roster: Roster, piece: Piece) -> tuple[str, ...]:
    """Those that its equipment makes it a member of."""
    items = roster.pack.items
    for item in piece.items:
        if items[item.id].lends_bonds:
            own, lent = roster.operators[piece.id].bonds, [items[each.id].bond for each in piece.items]
            return tuple(dict.fromkeys(bond for bond in lent if bond and bond not in own))
    return ()


def piece_bonds(roster: Roster, piece: Piece) -> tuple[str, ...]:
    return roster.operators[piece.id].bonds + granted_bonds(roster, piece)


def joined_cores(pack: Pack, counts: Mapping[str, BondCount], own: Collection[str]) -> tuple[str, ...]:
    """The active core bonds whose effects an operator of the bonds `own` enjoys without being a member."""
    if not any(pack.bonds[key].joins_cores and counts.get(key, NO_MEMBERS).tier for key in own):
        return ()
    return tuple(
        key for key, count in counts.items() if count.tier and pack.bonds[key].core and key not in own
    )


def count_bonds(
    roster: Roster,
    board: Iterable[Piece],
    hand: Iterable[Piece],
    bonus: Mapping[str, int],
    switched_off: Collection[str],
) -> dict[str, BondCount]:
    """For any line-up of operators, so that bots can weigh one. Bonds with no member are left out."""
    bonds, operators = roster.pack.bonds, roster.operators
    members: defaultdict[str, list[str]] = defaultdict(list)  # operator ids, a copy each
    elites = []
    for piece in board:
        for key in piece_bonds(roster, piece) if piece.items else operators[piece.id].bonds:
            members[key].append(piece.id)
        if piece.elite:
            elites.append(piece.id)
    on_board = set(members)
    for piece in hand:
        for key in operators[piece.id].bonds:
            if bonds[key].counting is Counting.BOARD_AND_HAND:
                members[key].append(piece.id)
    of_elites = _elite_bonds(roster.pack)
    if elites:
        members.update(dict.fromkeys(of_elites, elites))

    def count(key: str, harmony: int = 0) -> BondCount:
        copies = elites if key in of_elites else members[key]
        return _standing(
            roster.pack, key, len(copies), len(set(copies)), bonus.get(key, 0), harmony, key in switched_off
        )

    counted = {key: count(key) for key in bonds if key in members or key in bonus}
    if harmony := sum([bonds[key].harmony for key, found in counted.items() if found.tier]):
        counted |= {key: count(key, harmony) for key in on_board if bonds[key].core}
    return counted


@lru_cache(maxsize=8)
def _elite_bonds(pack: Pack) -> frozenset[str]:
    return frozenset(key for key, bond in pack.bonds.items() if bond.counting is Counting.ELITES)


@lru_cache(maxsize=4096)
def _standing(
    pack: Pack, key: str, copies: int, different: int, bonus: int, harmony: int, switched_off: bool
) -> BondCount:
    members, tier = _count(pack.bonds[key], copies, different, bonus + harmony)
    return BondCount(members, 0 if switched_off else tier, harmony)


def _count(bond: Bond, copies: int, different: int, extra: int) -> tuple[int, int]:
    """Its members, and the tier that they reach."""
    members = (copies if bond.counting is Counting.ELITES else different) + extra
    if bond.counting is Counting.AT_MOST:
        return members, sum(0 < members <= most for most in bond.thresholds)
    if bond.upper_tiers_count_copies and members >= bond.thresholds[0]:
        members = copies + extra
    return members, bisect_right(bond.thresholds, members)


def bond_counts(game: Game, player: Player) -> dict[str, BondCount]:
    """The player's bonds, recounted only when the line-up has changed. Not to be modified."""
    known = game.counted_bonds.get(player.seat)
    # A bot tries line-ups on copies of its player.
    if known is not None and known.player is player and known.piece_changes == player.piece_changes:
        return known.counts
    roster = game.rosters[player.seat]
    in_hand = roster.counted_in_hand
    # Who is on the board matters, but not where. A piece's id never changes, so the piece stands for it.
    lineup = (
        {piece: (piece.elite, *piece.items) for piece in player.board},
        [piece for piece in player.hand if piece and piece.id in in_hand],
        player.bond_bonus.copy(),
    )
    if known is not None and known.lineup == lineup:
        counted = known.counts
    else:
        hand = [piece for piece in lineup[1] if piece.kind is PieceKind.OPERATOR]
        counted = count_bonds(roster, player.deployed(), hand, player.bond_bonus, game.mode.inactive_bonds)
    game.counted_bonds[player.seat] = CountedBonds(player, player.piece_changes, lineup, counted)
    return counted


def active_bonds(game: Game, player: Player) -> list[str]:
    return [key for key, count in bond_counts(game, player).items() if count.tier]


def activated_layers(game: Game, player: Player) -> int:
    return sum(shown_layers(game, player, key) for key in active_bonds(game, player))


def shown_layers(game: Game, player: Player, bond: str) -> int:
    """With what this round's battle gained, which settlement has yet to credit."""
    layers = player.layers.get(bond, 0)
    if bond in player.pending_layers:
        return min(layers + player.pending_layers[bond], game.pack.battle.layer_cap)
    return layers


def all_shown_layers(game: Game, player: Player) -> Mapping[str, int]:
    if not player.pending_layers:
        return player.layers
    return player.layers | {key: shown_layers(game, player, key) for key in player.pending_layers}


def add_layers(game: Game, player: Player, bond: str, amount: int, reason: str) -> int:
    before = player.layers.get(bond, 0)
    gain = min(amount, game.pack.battle.layer_cap - before)
    if gain <= 0:
        return 0
    player.layers[bond] = before + gain
    game.effects.fire(player, LayersGained(bond, before, before + gain, reason))
    return gain


def can_be_fielded(game: Game, bond: str) -> bool:
    operators = game.pack.operators
    has_members = any(bond in operators[key].bonds for key in game.state.pool.operators)
    counts_elites = game.pack.bonds[bond].counting is Counting.ELITES
    return bond not in game.mode.inactive_bonds and (has_members or counts_elites)
