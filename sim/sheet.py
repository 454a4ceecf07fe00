"""The stats that units start a battle with, as the kernel itself works them out."""

import msgspec

from sim.battle import Battle
from sim.engine import Engine
from sim.kernel.codes import Role, Stat
from sim.kernel.limits import MILLI, SECOND
from sim.kits import Stats
from sim.scene import Figure
from sim.spec import BattleSpec
from sim.start import starting_record


def opening_stats(engine: Engine, spec: BattleSpec) -> dict[int, Stats]:
    """By uid: each unit's stats once all are deployed and their opening abilities have run."""
    figures = Battle(engine, starting_record(spec)).snapshot().units
    units = {
        (player, place): unit
        for player, side in enumerate(spec.players)
        for place, unit in enumerate(side.units)
    }
    return {
        unit.uid: _stats(unit.kit.stats, figure)
        for figure in figures
        if figure.role == Role.PLACED and (unit := units[figure.player, figure.place])
    }


def _stats(base: Stats, figure: Figure) -> Stats:
    found = {
        stat.name.lower(): value if stat < Stat.MOVE_SPEED else value / MILLI
        for stat, value in zip(Stat, figure.stats, strict=True)
    }
    found["interval"] = round(figure.stats[Stat.INTERVAL] / (MILLI * SECOND), 3)
    return msgspec.structs.replace(
        base, **{name: found[name] for name in base.__struct_fields__ if name in found}
    )
