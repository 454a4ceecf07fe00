"""The bonds that a bot builds around, and those that it leaves to its teammates."""

from collections import Counter
from typing import NamedTuple

from rules.pack.roster import Counting
from rules.player import bonds
from rules.state.game import Game
from rules.state.player import Player

COMMITMENT = 1.0  # in members: what another bond must lead by to take over
TEAMMATE_PENALTY = 0.9
LAYERS_PER_MEMBER = 20


class Focus(NamedTuple):
    core: str | None = None
    second: str | None = None


def reserved_bonds(game: Game, player: Player) -> set[str]:
    """Those that living teammates' bands are built around."""
    bands = [mate.band for mate in game.living() if mate is not player and mate.band]
    return {bond for band in bands for bond in game.pack.bands[band].bonds}


def _main_bond(game: Game, player: Player) -> str | None:
    """As its bond strip shows it."""
    counts = bonds.bond_counts(game, player)
    active = [key for key, standing in counts.items() if standing.tier and game.pack.bonds[key].core]
    return max(active, key=lambda key: counts[key].members, default=None)


def choose_focus(game: Game, player: Player, before: Focus, pool: dict[str, int]) -> Focus:
    operators = game.roster(player).operators
    held = dict.fromkeys(piece.id for piece in player.operators())
    members = Counter(bond for key in held for bond in operators[key].bonds)
    supply: Counter[str] = Counter()
    for key, copies in pool.items():
        for bond in operators[key].bonds:
            supply[bond] += copies
    wanted = reserved_bonds(game, player) | {
        _main_bond(game, mate) for mate in game.living() if mate is not player
    }
    own = game.pack.bands[player.band].bonds if player.band else ()
    most = max(supply.values(), default=0) or 1

    def appeal(key: str) -> float:
        return (
            members[key]
            + player.layers.get(key, 0) / LAYERS_PER_MEMBER
            + 1.5 * supply[key] / most
            + 1.5 * (key in own)
            + COMMITMENT * (key in before)
            - TEAMMATE_PENALTY * (key in wanted)
        )

    playable = [
        key
        for key, bond in game.pack.bonds.items()
        if key not in game.mode.inactive_bonds
        and bond.counting is Counting.BOARD
        and (bond.grants or bond.core)
        and supply[key]
    ]
    core = max((key for key in playable if game.pack.bonds[key].core), key=appeal, default=None)
    addons = [key for key in playable if not game.pack.bonds[key].core and members[key]]
    return Focus(core, max(addons, key=appeal, default=None))
