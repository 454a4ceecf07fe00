"""What must hold between any two inputs of a match.

It counts and judges for itself, from the state and the pack, so that a fault in a rule cannot hide here too.
"""

from collections import Counter
from collections.abc import Iterator

from rules.match.match import Match
from rules.pack.fighters import is_ranged, talents_of
from rules.pack.roster import Counting, Fighter, ItemKind, Placement, SummonReach
from rules.player.bonds import bond_counts
from rules.state.game import Game
from rules.state.phases import Phase
from rules.state.player import Piece, PieceKind, Player
from sim.grid import COLUMNS, LEGEND, ROWS, DeviceKind, Footing, Terrain, Tile, range_offsets
from sim.kits import SkillKind

_BEFORE_COMBAT = (Phase.ROUND_START, Phase.CARD_DRAFT, Phase.PREP)
_BEFORE_LIFE = (Phase.BRIEFING, Phase.BAND_DRAFT, Phase.RESULT)


def violations(match: Match) -> list[str]:
    """All that one state can show. `Checker` adds what takes its history."""
    game = match.game
    found = [*_pool(game), *_uids(game), *_team_life(game)]
    for player in game.state.players:
        checks = (_numbers, _slots, _board, _merges, _summons, _bonds) if player.alive else (_eliminated,)
        found += [f"seat {player.seat}: {fault}" for check in checks for fault in check(game, player)]
    return found + [f"effect {key} failed {times} times" for key, times in game.effects.errors.items()]


class Checker:
    """Follows one match. Call `check` after every input, since it notes for itself what arrives in temp."""

    def __init__(self, match: Match) -> None:
        self._match = match
        self._due: dict[int, int] = {}  # round, by uid
        self._layers: dict[tuple[int, str], int] = {}

    def check(self) -> list[str]:
        return [*violations(self._match), *self._temp_deadlines(), *self._lost_layers()]

    def _temp_deadlines(self) -> Iterator[str]:
        state, known = self._match.game.state, self._due
        self._due = {}
        prep_ahead = state.phase in _BEFORE_COMBAT
        for player in state.players if state.phase is not Phase.RESULT else ():
            next_chance = state.round if prep_ahead and not player.ready else state.round + 1
            for piece in filter(None, player.temp):
                due = self._due[piece.uid] = min(known.get(piece.uid, next_chance), next_chance)
                if due < state.round + (not prep_ahead):
                    yield f"seat {player.seat}: {piece.id} is in temp after the prep of round {due}"
                elif piece.due != due:
                    yield f"seat {player.seat}: {piece.id} in temp is due in round {piece.due}, not {due}"

    def _lost_layers(self) -> Iterator[str]:
        known, players = self._layers, self._match.game.state.players
        self._layers = {(each.seat, bond): n for each in players for bond, n in each.layers.items()}
        for (seat, bond), before in known.items():
            if self._layers.get((seat, bond), 0) < before:
                yield f"seat {seat}: {bond} has lost layers"


def _loose(player: Player) -> list[Piece]:
    return [piece for piece in (*player.board, *player.hand, *player.temp, *player.waiting) if piece]


def _owned(player: Player) -> list[Piece]:
    return [each for piece in _loose(player) for each in (piece, *piece.items)]


def _held(players: list[Player], kind: PieceKind) -> Counter[str]:
    held: Counter[str] = Counter()
    for player in players:
        for piece in _owned(player):
            if piece.kind is kind and piece.copies:
                held[piece.id] += piece.copies
    return held


def _pool(game: Game) -> Iterator[str]:
    pack, economy, state = game.pack, game.economy, game.state
    factor, disabled = 1 if game.is_solo else economy.coop_copies_factor, set(game.disabled_bonds)
    operators = {
        key: factor * (economy.copies[each.tier - 1] if each.copies is None else each.copies)
        for key, each in pack.operators.items()
        if not each.hidden and not (each.bonds and disabled.issuperset(each.bonds))
    }
    items = {
        key: economy.item_stock[each.tier - 1] if each.stock is None else each.stock
        for key, each in pack.items.items()
        if not each.hidden
    }
    held = _held(state.players, PieceKind.OPERATOR)
    shared = {key: copies for key, copies in held.items() if key not in pack.custom_slots}
    yield from _unbalanced(operators, state.pool.operators, shared)
    yield from _unbalanced(items, state.pool.items, _held(state.players, PieceKind.ITEM))
    for player in state.players:
        if player.loadout.picks or player.custom_stock:
            custom = {key: economy.copies[pack.custom_slots[key].tier - 1] for key in player.loadout.picks}
            own = {key: n for key, n in _held([player], PieceKind.OPERATOR).items() if key in custom}
            yield from _unbalanced(custom, player.custom_stock, own)


def _unbalanced(full: dict[str, int], left: dict[str, int], held: dict[str, int]) -> Iterator[str]:
    found = left | {key: left.get(key, 0) + copies for key, copies in held.items()}
    if found != full:
        for key in full | found:
            if found.get(key) != full.get(key):
                yield f"{key}: {left.get(key)} left and {held.get(key, 0)} held, of {full.get(key)} copies"


def _uids(game: Game) -> Iterator[str]:
    uids = [piece.uid for player in game.state.players for piece in _owned(player)]
    if len(set(uids)) < len(uids):
        yield f"piece {Counter(uids).most_common(1)[0][0]} is in two places"


def _team_life(game: Game) -> Iterator[str]:
    fight, living = game.state.boss, [player for player in game.state.players if player.alive]
    if fight is None or game.state.phase is Phase.RESULT:
        return
    if not 0 <= fight.pool_left <= fight.pool:
        yield f"the boss pool holds {fight.pool_left} of {fight.pool}"
    if sum(player.life for player in living) != fight.life:
        yield f"the shares of life do not add up to {fight.life}"
    brought = sum(player.life_brought for player in living)
    for player in living:
        if abs(player.life * brought - fight.life * player.life_brought) >= brought:
            yield f"seat {player.seat}: a share of {player.life} life is out of proportion"


def _eliminated(game: Game, player: Player) -> Iterator[str]:
    shop = player.shop
    holdings = (player.life, player.funds, player.pending_funds, player.choice, shop.offers, any(shop.slots))
    if _loose(player) or player.bounties or any(holdings):
        yield "is eliminated, but still holds something"


def _numbers(game: Game, player: Player) -> Iterator[str]:
    state, shop, limits = game.state, player.shop, game.limits
    has_life = state.phase not in _BEFORE_LIFE and state.boss is None
    most_life = game.pack.bands[player.band].life if player.band and state.boss is None else None
    ranges = {
        "funds": (player.funds, 0, None),
        "pending funds": (player.pending_funds, 0, None),
        "life": (player.life, int(has_life), most_life),
        "free refreshes": (shop.free_refreshes, 0, None),
        "level-up price": (shop.upgrade_price, 0, None),
        "shop level": (shop.level, 1, len(game.mode.level_prices) + 1),
        "deploy cap": (player.deploy_cap, limits.deployed, limits.most_deployed),
        "arts cast": (player.round_tally.arts, 0, limits.arts_per_round),
    }
    ranges |= {f"{bond} layers": (n, 0, game.pack.battle.layer_cap) for bond, n in player.layers.items()}
    for name, (value, least, most) in ranges.items():
        if type(value) is not int or value < least or (most is not None and value > most):
            yield f"{name} cannot be {value}"
    if player.choice and (player.ready or state.phase not in (Phase.PREP, Phase.RESULT)):
        yield "has a private choice that it cannot make"


def _slots(game: Game, player: Player) -> Iterator[str]:
    if (len(player.hand), len(player.temp)) != (game.limits.hand, game.limits.temp):
        yield "hand or temp has the wrong size"
    if (any(player.temp) and not all(player.hand)) or (player.waiting and not all(player.temp)):
        yield "a piece has overflowed beside a free slot"
    for piece in _loose(player):
        if (piece.tile is not None) != (piece in player.board):
            yield f"{piece.id} is not where its tile says"
        if len(piece.items) > (game.limits.equipment if piece.kind is PieceKind.OPERATOR else 0):
            yield f"{piece.id} wears {len(piece.items)} items"
        for item in piece.items:
            if item.kind is not PieceKind.ITEM or game.pack.items[item.id].kind is ItemKind.ART:
                yield f"{piece.id} wears {item.id}, which is no equipment"


def _fighter(game: Game, player: Player, key: str) -> Fighter:
    pack, loadout = game.pack, player.loadout
    if key in loadout.picks:
        return pack.candidates[loadout.picks[key].candidate]
    operator = pack.operators[key]
    return pack.stand_ins[operator.stand_in or ""] if key in loadout.not_owned else operator


def _footing(game: Game, player: Player, tile: Tile) -> Footing:
    geometry, stage = game.pack.match.geometry, game.pack.stages[game.state.opening.stage]
    (bottom, left), (top, right) = geometry.board
    row, column = tile
    if not (bottom <= row <= top and left <= column <= right):
        return Footing.NONE
    if tile in player.footing:
        return player.footing[tile]
    if game.state.round >= game.boss_round:
        row += geometry.boss_row_shift
        if any(pair[1:] == [player.seat] for pair in game.state.pairs):
            column = COLUMNS - 1 - column
    devices = {
        player.devices.get(number, None if device.hidden else device.kind)
        for number, device in enumerate(stage.devices)
        if device.tile == (row, column)
    }
    ground = LEGEND[stage.tiles[ROWS - 1 - row][column]]
    if DeviceKind.PLATFORM in devices:
        return Footing.HIGH
    if devices - {None, DeviceKind.RAFT, DeviceKind.BUSH}:
        return Footing.NONE
    return Footing.LOW if DeviceKind.RAFT in devices and ground.terrain is Terrain.WATER else ground.footing


def _board(game: Game, player: Player) -> Iterator[str]:
    if sum(piece.kind is PieceKind.OPERATOR for piece in player.board) > player.deploy_cap:
        yield "has deployed more than its cap"
    if len({piece.tile for piece in player.board}) < len(player.board):
        yield "two pieces share a tile"
    for piece in player.board:
        if piece.kind is PieceKind.ITEM or piece.tile is None:
            yield f"{piece.id} cannot be on the board"
            continue
        if piece.kind is PieceKind.SUMMON:
            climbs = game.pack.summons[piece.id].placement is Placement.ANY
        else:
            fighter = _fighter(game, player, piece.id)
            climbs = is_ranged(fighter) or fighter.placement is Placement.ANY
        footing = _footing(game, player, piece.tile)
        if footing is Footing.NONE or (footing is Footing.HIGH and not climbs):
            yield f"{piece.id} may not stand on {piece.tile}"


def _merges(game: Game, player: Player) -> Iterator[str]:
    normal = Counter((piece.kind, piece.id) for piece in _owned(player) if not piece.elite)
    for (kind, key), number in normal.items():
        if kind is PieceKind.OPERATOR:
            operator = game.pack.operators.get(key)
            is_set = number >= ((operator and operator.merge_count) or game.economy.merge_count)
        else:
            merges = kind is PieceKind.ITEM and bool(game.pack.items[key].elite_text)
            is_set = merges and number >= game.economy.item_merge_count
        if is_set:
            yield f"{number} copies of {key} have not merged"


def _summons(game: Game, player: Player) -> Iterator[str]:
    summons = [piece for piece in _loose(player) if piece.kind is PieceKind.SUMMON]
    for piece in summons:
        owner = next((each for each in player.board if each.uid == piece.owner), None)
        if owner is None or owner.tile is None:
            yield f"{piece.id} has no operator on the board"
            continue
        fighter, entry = _fighter(game, player, owner.id), game.roster(player).entry(owner.id)
        skill = fighter.skills[entry.skill]
        modules = fighter.modules[entry.module :][:1] if owner.elite and entry.module != "none" else ()
        talents = talents_of(fighter, owner.elite, next(iter(modules), None), len(fighter.potentials))
        allowed = skill.summons.get(piece.id, 0) + sum(part.summons.get(piece.id, 0) for part in talents)
        kin = [each for each in summons if (each.owner, each.id) == (piece.owner, piece.id)]
        if sum(each.count for each in kin) > allowed or sum(each.tile is None for each in kin) > 1:
            yield f"{owner.id} has too many of {piece.id}, or two stacks"
        if piece.tile:
            offset = (piece.tile[0] - owner.tile[0], piece.tile[1] - owner.tile[1])
            attack = (skill.kind is SkillKind.PASSIVE and skill.attack) or fighter.attack
            is_near = {
                SummonReach.ANYWHERE: True,
                SummonReach.ADJACENT: abs(offset[0]) + abs(offset[1]) == 1,
                SummonReach.OWNER_RANGE: offset in range_offsets(attack.range, owner.facing),
            }
            if piece.count != 1 or not is_near[game.pack.summons[piece.id].reach]:
                yield f"{piece.id} may not stand on {piece.tile}"


def _bonds_of(game: Game, player: Player, piece: Piece) -> set[str]:
    pick, worn = player.loadout.picks.get(piece.id), [game.pack.items[item.id] for item in piece.items]
    own = (game.pack.candidates[pick.candidate] if pick else game.pack.operators[piece.id]).bonds
    borrows = piece.tile and any(item.lends_bonds for item in worn)
    return {*own, *(item.bond for item in worn if borrows and item.bond)}


def _bonds(game: Game, player: Player) -> Iterator[str]:
    """The engine's count, against one made from scratch."""
    members: dict[str, list[Piece]] = {key: [] for key in player.bond_bonus}
    bonds = game.pack.bonds
    of_elites = {key for key, bond in bonds.items() if bond.counting is Counting.ELITES}
    for piece in (*player.board, *player.hand):
        if piece and piece.kind is PieceKind.OPERATOR:
            for key in _bonds_of(game, player, piece) - of_elites | (of_elites if piece.elite else set()):
                if piece.tile or bonds[key].counting is Counting.BOARD_AND_HAND:
                    members.setdefault(key, []).append(piece)

    def tier(key: str, harmony: int) -> int:
        bond, copies = bonds[key], members[key]
        extra = player.bond_bonus.get(key, 0) + harmony * (bond.core and any(each.tile for each in copies))
        distinct = len(copies if key in of_elites else {piece.id for piece in copies}) + extra
        if key in game.mode.inactive_bonds or not distinct:
            return 0
        if bond.counting is Counting.AT_MOST:
            return sum(distinct <= most for most in bond.thresholds)
        upper = len(copies) + extra if bond.upper_tiers_count_copies else distinct
        return sum(upper >= least for least in bond.thresholds) if distinct >= bond.thresholds[0] else 0

    harmony = sum(bonds[key].harmony for key in members if bonds[key].harmony and tier(key, 0))
    expected = {key: reached for key in sorted(members) if (reached := tier(key, harmony))}
    counted = {key: standing.tier for key, standing in bond_counts(game, player).items() if standing.tier}
    if counted != expected:
        yield f"the active bonds are {counted}, not {expected}"
