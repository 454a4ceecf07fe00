"""The copies of operators and items that all players draw from, and the bans that shape it."""

from collections.abc import Collection, Iterable

import msgspec

from rules.pack.schema import Pack
from rules.pack.settings import GameMode, Mode
from rules.rng import Rng


class Pool(msgspec.Struct):
    """Copies left. A negative number is a debt, which returned copies repay first."""

    operators: dict[str, int]
    items: dict[str, int]
    banned: tuple[str, ...]


def draw_bans(pack: Pack, mode: Mode, rng: Rng) -> tuple[str, ...]:
    open_bonds = [key for key, bond in pack.bonds.items() if bond.bannable and key not in mode.inactive_bonds]
    core = rng.shuffled([key for key in open_bonds if pack.bonds[key].core])
    addons = rng.shuffled([key for key in open_bonds if not pack.bonds[key].core])
    return (*core[: mode.core_bans], *addons[: mode.addon_bans])


def banned_operators(pack: Pack, disabled_bonds: Iterable[str]) -> tuple[str, ...]:
    disabled = set(disabled_bonds)
    return tuple(
        key
        for key, each in pack.operators.items()
        if not each.hidden and each.bonds and disabled.issuperset(each.bonds)
    )


def full_pool(pack: Pack, mode: GameMode, banned: Collection[str]) -> Pool:
    economy = pack.match.economy
    factor = economy.coop_copies_factor if mode is GameMode.COOP else 1
    return Pool(
        operators={
            key: factor * (economy.copies[operator.tier - 1] if operator.copies is None else operator.copies)
            for key, operator in pack.operators.items()
            if not operator.hidden and key not in banned
        },
        items={
            key: economy.item_stock[item.tier - 1] if item.stock is None else item.stock
            for key, item in pack.items.items()
            if not item.hidden
        },
        banned=tuple(banned),
    )
