"""What one player sees of their own game, and what teammates may see of it."""

from collections.abc import Iterable
from functools import lru_cache

from rules.match import combat, specs, views
from rules.match.match import Match
from rules.pack.roster import ItemKind, SummonReach
from rules.player import bonds, equipment, shop, terrain
from rules.refusal import Code, require
from rules.state.battles import Field
from rules.state.game import Game
from rules.state.phases import Phase
from rules.state.player import BondCount, Piece, PieceKind, Player, ShopSlot
from rules.waves import Wave, preview
from sim.grid import Facing, range_offsets
from sim.lanes import route_tiles
from sim.spec import FieldKind


def piece_view(game: Game, player: Player, piece: Piece) -> views.PieceView:
    if piece.kind is PieceKind.ITEM:
        item = game.pack.items[piece.id]
        ranges = (
            {way: range_offsets(item.range, way) for way in Facing} if item.kind is ItemKind.ART else None
        )
        return views.PieceView(
            uid=piece.uid,
            kind=piece.kind,
            id=piece.id,
            elite=piece.elite,
            ranges=ranges,
            due_round=piece.due or None,
        )
    is_summon = piece.kind is PieceKind.SUMMON
    is_tied = is_summon and game.pack.summons[piece.id].reach is not SummonReach.ANYWHERE
    return views.PieceView(
        uid=piece.uid,
        kind=piece.kind,
        id=piece.id,
        elite=piece.elite,
        items=tuple(piece_view(game, player, item) for item in piece.items) if piece.items else (),
        tile=piece.tile,
        facing=piece.facing if piece.tile else None,
        count=piece.count,
        owner_uid=piece.owner,
        placement=terrain.placement_of(game, player, piece),
        tiles=terrain.legal_tiles(game, player, piece) if is_tied else None,
        granted_bonds=bonds.granted_bonds(game.roster(player), piece),
        due_round=piece.due or None,
    )


def piece_views(game: Game, player: Player, pieces: Iterable[Piece]) -> tuple[views.PieceView, ...]:
    return tuple([piece_view(game, player, piece) for piece in pieces])


def fighters_of(game: Game, player: Player, pieces: Iterable[Piece]) -> dict[str, str]:
    fighters = game.roster(player).fighters
    return {piece.id: fighters[piece.id] for piece in pieces if piece.id in fighters}


def _summon_basis(game: Game, player: Player, owner: int) -> object:
    """A summon's tiles also depend on where its owner stands, and on the ground."""
    stands = [(each.tile, each.facing) for each in player.board if each.uid == owner]
    return owner, stands, terrain.terrain(game, player)


def _own_piece_views(match: Match, player: Player) -> dict[Piece | None, views.PieceView]:
    """Only those that changed since the last call are built anew."""
    game, cache = match.game, match.view_caches[player.seat]
    known, current = cache.piece_views, {}
    shown: dict[Piece | None, views.PieceView] = {}
    for piece in filter(None, (*player.hand, *player.temp, *player.waiting, *player.board)):
        worn = [(item, item.elite) for item in piece.items] if piece.items else None
        tie = None if piece.owner is None else _summon_basis(game, player, piece.owner)
        basis = (piece.elite, piece.tile, piece.facing, piece.due, piece.count, worn, tie)
        entry = known.get(piece)
        if entry is None or entry[0] != basis:
            entry = basis, piece_view(game, player, piece)
        current[piece], shown[piece] = entry, entry[1]
    cache.piece_views = current
    return shown


def bond_views(game: Game, player: Player, counted: dict[str, BondCount]) -> tuple[views.BondView, ...]:
    """Every bond with members or layers, in the pack's order."""
    return tuple(
        _bond_view(key, counted.get(key, bonds.NO_MEMBERS), bonds.shown_layers(game, player, key))
        for key in game.pack.bonds
        if key in counted or key in player.layers
    )


def current_bond_views(match: Match, player: Player) -> tuple[views.BondView, ...]:
    counted, cache = bonds.bond_counts(match.game, player), match.view_caches[player.seat]
    if cache.bond_views[0] != (counted, player.layers, player.pending_layers):
        basis = counted, player.layers.copy(), player.pending_layers.copy()
        cache.bond_views = basis, bond_views(match.game, player, counted)
    return cache.bond_views[1]


@lru_cache(maxsize=4096)
def _bond_view(key: str, standing: BondCount, layers: int) -> views.BondView:
    members, tier, harmony = standing
    return views.BondView(id=key, count=members, tier=tier, layers=layers, harmony=harmony)


def _slot_view(slot: ShopSlot, price: int) -> views.SlotView:
    return views.SlotView(kind=slot.kind, id=slot.id, price=price, sold=slot.sold, frozen=slot.frozen)


def _shop_view(game: Game, player: Player) -> views.ShopView:
    state = player.shop
    prices = iter(game.effects.prices(player, [slot for slot in state.slots if slot]))
    offer = None
    if state.offers:
        slots = tuple(_slot_view(slot, 0) for slot in state.offers[0].slots)
        offer = views.OfferView(label=state.offers[0].label, slots=slots, queued=len(state.offers) - 1)
    return views.ShopView(
        level=state.level,
        upgrade_price=shop.upgrade_price(game, player),
        refresh_price=shop.refresh_price(game, player),
        free_refreshes=state.free_refreshes,
        frozen=state.frozen,
        slots=tuple([_slot_view(slot, next(prices)) if slot else None for slot in state.slots]),
        reward_offer=offer,
    )


def _effect_views(game: Game, player: Player) -> tuple[views.EffectView, ...]:
    """A bounty's counter is the battles that it has left."""
    lasting = [
        views.EffectView(id=each.id, name=each.name, text=each.text, counter=each.counter)
        for each in player.lasting
        if not each.hidden
    ]
    bounties = [
        views.EffectView(
            id=f"bounty:{index}",
            name=each.name,
            text=f"{each.bounty.count} more of {game.pack.enemies[each.bounty.enemy].name} in each battle",
            counter=each.battles_left,
        )
        for index, each in enumerate(player.bounties)
    ]
    return (*lasting, *bounties)


def _choice_view(game: Game, player: Player) -> views.ChoiceView | None:
    if player.choice is None:
        return None
    cards = (
        views.CardView(idx=at, id=key, card=game.pack.cards[key])
        for at, key in enumerate(player.choice.cards)
    )
    return views.ChoiceView(id=player.choice.id, cards=tuple(cards))


def private_view(
    match: Match, seat: int, known_bonds: tuple[views.BondView, ...] | None = None
) -> views.PrivateView:
    """`known_bonds` are the player's current ones, if the caller has them at hand."""
    game, player = match.game, match.player(seat)
    draft = game.state.band_draft
    shown = _own_piece_views(match, player)
    return views.PrivateView(
        player_id=game.player_id(seat),
        seat=seat,
        alive=player.alive,
        ready=player.ready,
        lp=player.life,
        band_id=player.band,
        band_focus=draft.focus.get(seat) if draft and not player.band else None,
        funds=player.funds,
        pending_funds=player.pending_funds,
        shop=_shop_view(game, player),
        hand=tuple(map(shown.get, player.hand)),
        temp=tuple(map(shown.get, player.temp)),
        waiting=tuple(map(shown.__getitem__, player.waiting)),
        board=tuple(map(shown.__getitem__, player.board)),
        deploy_cap=player.deploy_cap,
        arts_left=equipment.arts_left(game, player),
        bonds=known_bonds or current_bond_views(match, player),
        effects=_effect_views(game, player),
        personal_choice=_choice_view(game, player),
    )


def brief_view(match: Match, seat: int) -> views.BriefView:
    """Asked for after every intent, so it is rebuilt only when something that it shows has changed."""
    game, player, state = match.game, match.player(seat), match.game.state
    mates = specs.field_mates(game, player) if player.alive and state.round else []
    ground = terrain.terrain(game, player)
    bounties = [[taken.bounty for taken in mate.bounties] for mate in mates]
    shown = (state.round, state.revision, ground, player.loadout, bounties, len(game.state.losses))
    cache = match.view_caches[seat]
    if cache.brief is None or cache.brief[0] != shown:
        wave = specs.round_wave_for(game, mates) if mates else None
        enemies = preview(game.pack, state.opening, wave) if wave else None
        gates, geometry = enemies.gates if enemies else (), game.pack.match.geometry
        cache.brief = (
            shown,
            views.BriefView(
                loadout=player.loadout,
                terrain=ground,
                next_enemies=enemies,
                entrances=tuple(terrain.board_tile(geometry, ground.side, each.gate) for each in gates),
                lanes=_lane_views(game, player, ground.side, wave) if wave else (),
                losses=tuple(loss for loss in game.state.losses if loss.seat == seat),
            ),
        )
    return cache.brief[1]


def _lane_views(game: Game, player: Player, side: views.Side, wave: Wave) -> tuple[views.LaneView, ...]:
    """Those of enemies that move."""
    stage, geometry = game.pack.stages[game.state.opening.stage], game.pack.match.geometry
    devices = tuple(terrain.standing_devices(stage, player.devices))
    ways = dict.fromkeys(
        (group.route, enemy.flying)
        for group in wave.groups
        for arrival in group.arrivals
        if (enemy := game.pack.enemies[arrival.enemy]).stats.move_speed
    )
    paths = dict.fromkeys(
        (flying, route_tiles(stage.tiles, devices, route, flying)) for route, flying in ways
    )
    return tuple(
        views.LaneView(flying=flying, tiles=tuple(terrain.board_tile(geometry, side, tile) for tile in tiles))
        for flying, tiles in paths
    )


def scout_view(match: Match, seat: int) -> views.ScoutView:
    """The board of the player in `seat`. Their hand and shop stay private."""
    game, player = match.game, match.player(seat)
    require(player.alive and game.state.phase is not Phase.RESULT, Code.BAD_TARGET, "there is no such field")
    return views.ScoutView(
        field_id=combat.own_field_id(game, seat),
        stage_id=game.state.opening.stage,
        prep=True,
        terrain=terrain.terrain(game, player),
        units=piece_views(game, player, player.board),
        fighters=fighters_of(game, player, player.board),
    )


def may_watch(match: Match, seat: int | None, field: Field) -> None:
    """Raises the refusal, if there is one. Spectators, who have no seat, and the eliminated see any field."""
    if seat is None or seat in field.seats or not match.player(seat).alive:
        return
    require(field.spec.kind is not FieldKind.BOSS, Code.BAD_TARGET, "the other pair's field is hidden")
    is_fighting = any(seat in each.seats for each in combat.open_fields(match.game))
    require(not is_fighting, Code.WRONG_PHASE, "your own battle is still running")
