"""The digest of a match's state, which a log holds for each phase.

The lists below are part of the log format (docs/log-format.md), and stored matches are compared by them.
Never add to them or reorder them. They hold no names of fields or counters, so a rename changes nothing.
"""

from hashlib import sha256

import cbor2

from rules.state.match import MatchState
from rules.state.player import Piece, Player, ShopSlot

DIGEST_BYTES = 16


def state_digest(state: MatchState) -> bytes:
    opening, boss = state.opening, state.boss
    values = [
        str(state.phase),
        state.round,
        [opening.stage, opening.leader, opening.hidden_leader, state.drawn_bans],
        [_counts(state.pool.operators), _counts(state.pool.items)],
        [state.draft_rng.draws, state.effect_rng.draws],
        boss and [boss.life, boss.pool, boss.pool_left],
        state.leader_beaten,
        [_player(player) for player in state.players],
    ]
    # With no maps and no floats, the plain encoding is the canonical one.
    return sha256(cbor2.dumps(values)).digest()[:DIGEST_BYTES]


def _player(player: Player) -> list[object]:
    shop = player.shop
    return [
        [player.life, player.funds, player.pending_funds, player.deploy_cap, player.band],
        [player.left, player.eliminated_round, player.rounds_passed],
        [shop.level, shop.upgrade_price, shop.free_refreshes, shop.rng.draws],
        [_slot(slot) for slot in shop.slots if slot],
        [[_slot(slot) for slot in offer.slots] for offer in shop.offers],
        [_piece(piece) for piece in player.board],
        [_piece(piece) for piece in player.stored()],
        sorted((bond, layers) for bond, layers in player.layers.items() if layers),
        [effect.id for effect in player.lasting],
        [[each.bounty.enemy, each.battles_left] for each in player.bounties],
    ]


def _piece(piece: Piece) -> list[object]:
    place = piece.tile and [*piece.tile, str(piece.facing)]
    return [
        piece.uid,
        piece.id,
        piece.elite,
        piece.count,
        place,
        piece.items and list(map(_piece, piece.items)),
    ]


def _slot(slot: ShopSlot) -> list[object]:
    return [slot.id, slot.price, slot.sold, slot.frozen]


def _counts(counts: dict[str, int]) -> list[int]:
    """In the order of their ids."""
    return list(map(counts.__getitem__, sorted(counts)))
