"""Preps with a known shop and purse, on the tiny pack."""

from rules.loading.load import load_pack
from tests.rules.harness import Table
from tests.rules.tiny import every_mode, tiny_pack

BUNDLED = load_pack(None)
LONG = {
    "modes": every_mode(prepSeconds=[60] * 15),
    "modeWaves": every_mode(templates=["round"] * 13, combatSeconds=[40] * 13),
}


def scene(funds=0, shop=(), round=1, cap=8, players=1, bots=(0,), bands=(), **content):
    """A match of 14 rounds. Levels and refreshes are out of reach, unless a test cheapens them."""
    match = {"economy": {"refreshPrice": 99}, "limits": {"deployed": cap}} | content.pop("match", {})
    pack = tiny_pack(**LONG | content | {"match": match})
    table = Table(pack, players, bots=bots, bands=bands).to_prep(round)
    player = table.player
    player.funds, player.shop.upgrade_price = funds, 99
    player.shop.slots = [None] * len(player.shop.slots)
    for slot, key in enumerate(shop):
        table.stock_shop(key, slot)
    return table


def fielded(table, seat=0):
    return sorted(piece.id for piece in table.players[seat].deployed())


def of_kind(moves, kind):
    return [move for move in moves if isinstance(move, kind)]
