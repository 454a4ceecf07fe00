"""What one player sees of their own game, and what teammates may see of it."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import repeat

from rules.match import combat, specs, views
from rules.match.match import Match
from rules.match.view_cache import ComingWave, OwnPieces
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


def _summon_basis(player: Player, owner: int, ground: views.TerrainView) -> object:
    """A summon's tiles also depend on where its owner stands, and on the ground."""
    stands = [(each.tile, each.facing) for each in player.board if each.uid == owner]
    return owner, stands, ground


def _own_piece_views(match: Match, player: Player, ground: views.TerrainView) -> OwnPieces:
    """Only those that changed since the last call are built anew."""
    game, cache = match.game, match.view_caches[player.seat]
    if cache.pieces is not None and cache.pieces[0] == player.piece_changes and cache.pieces[1] is ground:
        return cache.pieces[2]
    known, current = cache.piece_views, {}
    shown: dict[Piece | None, views.PieceView] = {}
    for piece in filter(None, (*player.hand, *player.temp, *player.waiting, *player.board)):
        worn = [(item, item.elite) for item in piece.items] if piece.items else None
        tie = None if piece.owner is None else _summon_basis(player, piece.owner, ground)
        basis = (piece.elite, piece.tile, piece.facing, piece.due, piece.count, worn, tie)
        entry = known.get(piece)
        if entry is None or entry[0] != basis:
            entry = basis, piece_view(game, player, piece)
        current[piece], shown[piece] = entry, entry[1]
    own = (
        tuple(map(shown.get, player.hand)),
        tuple(map(shown.get, player.temp)),
        tuple(map(shown.__getitem__, player.waiting)),
        tuple(map(shown.__getitem__, player.board)),
    )
    cache.piece_views, cache.pieces = current, (player.piece_changes, ground, own)
    return own


def bond_views(game: Game, player: Player, counted: dict[str, BondCount]) -> tuple[views.BondView, ...]:
    """Every bond with members or layers, in the pack's order."""
    layers = bonds.all_shown_layers(game, player)
    return tuple(
        [
            _bond_view(key, counted.get(key, bonds.NO_MEMBERS), layers.get(key, 0))
            for key in game.pack.bonds
            if key in counted or key in player.layers
        ]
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


def _slot_views(slots: Iterable[ShopSlot | None], prices: Iterator[int]) -> list[views.SlotView | None]:
    return [
        views.SlotView(slot.kind, slot.id, next(prices), slot.sold, slot.frozen) if slot else None
        for slot in slots
    ]


def _shop_view(game: Game, player: Player) -> views.ShopView:
    state = player.shop
    prices = iter(game.effects.prices(player, list(filter(None, state.slots))))
    offer = None
    if state.offers:
        slots = tuple(filter(None, _slot_views(state.offers[0].slots, repeat(0))))
        offer = views.OfferView(label=state.offers[0].label, slots=slots, queued=len(state.offers) - 1)
    return views.ShopView(
        level=state.level,
        upgrade_price=shop.upgrade_price(game, player),
        refresh_price=shop.refresh_price(game, player),
        free_refreshes=state.free_refreshes,
        frozen=state.frozen,
        slots=tuple(_slot_views(state.slots, prices)),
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


def private_view(match: Match, seat: int) -> views.PrivateView:
    game, player = match.game, match.player(seat)
    draft = game.state.band_draft
    hand, temp, waiting, board = _own_piece_views(match, player, terrain.terrain(game, player))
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
        hand=hand,
        temp=temp,
        waiting=waiting,
        board=board,
        deploy_cap=player.deploy_cap,
        arts_left=equipment.arts_left(game, player),
        bonds=current_bond_views(match, player),
        effects=_effect_views(game, player) if player.lasting or player.bounties else (),
        personal_choice=_choice_view(game, player),
    )


def brief_view(match: Match, seat: int) -> views.BriefView:
    """Asked for after every intent, so it is rebuilt only when something that it shows has changed."""
    game, player, state = match.game, match.player(seat), match.game.state
    mates = specs.field_mates(game, player) if player.alive and state.round else []
    ground = terrain.terrain(game, player)
    bounties = [(mate.seat, taken.bounty) for mate in mates for taken in mate.bounties]
    shown = (state.round, state.revision, ground, player.loadout, mates, bounties, len(state.losses))
    cache = match.view_caches[seat]
    if cache.brief is None or cache.brief[0] != shown:
        enemies, entrances, lanes = _coming_wave(match, player, mates, ground) if mates else (None, (), ())
        cache.brief = (
            shown,
            views.BriefView(
                loadout=player.loadout,
                terrain=ground,
                next_enemies=enemies,
                entrances=entrances,
                lanes=lanes,
                losses=tuple(loss for loss in game.state.losses if loss.seat == seat),
            ),
        )
    return cache.brief[1]


def _coming_wave(match: Match, player: Player, mates: list[Player], ground: views.TerrainView) -> ComingWave:
    """Players without bounties mostly face the same wave on the same ground, so the last one is kept."""
    game = match.game
    wave, known = specs.round_wave_for(game, mates), match.coming_wave
    if known is None or known[0] != (wave, ground, player.devices, game.state.opening):
        enemies, geometry = preview(game.pack, game.state.opening, wave), game.pack.match.geometry
        entrances = tuple(terrain.board_tile(geometry, ground.side, each.gate) for each in enemies.gates)
        coming = enemies, entrances, _lane_views(game, player, ground.side, wave)
        known = match.coming_wave = (wave, ground, player.devices.copy(), game.state.opening), coming
    return known[1]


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
