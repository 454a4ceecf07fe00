"""How enemies grow. The tables hold the size of each change; which rounds have it is known only from play."""

from msgspec.structs import replace

from rules.importer.blackboard import Blackboard
from rules.importer.match_side.tables import MatchTables
from rules.importer.recipe_files import recipes
from rules.pack.schema import Pack
from rules.pack.world import Scaling


def with_scaling(tables: MatchTables, pack: Pack) -> Pack:
    """`pack` has the bundled scaling, which stays wherever the tables lack a figure."""
    recipe, waves = recipes("match")["scaling"], pack.waves
    spared = str(_values(tables, recipe["healthStep"]).get("enemy_exclude", "")).split("|")
    return replace(
        pack,
        waves=replace(
            waves,
            attack_step_percent=_percent(tables, recipe["step"], "atk", waves.attack_step_percent),
            health_step_percent=_percent(tables, recipe["step"], "max_hp", waves.health_step_percent),
            # The tables write a number of hits as health, and their step spares no such enemy.
            scales_hits=True,
            spared_enemies=tuple(key for key in pack.enemies if key.partition("__")[0] in spared),
        ),
        mode_waves={
            key: replace(mode, scaling=_of_mode(tables, key, mode.scaling))
            for key, mode in pack.mode_waves.items()
        },
    )


def _of_mode(tables: MatchTables, mode: str, bundled: Scaling) -> Scaling:
    recipe = recipes("match")["scaling"]

    def by_round(percents: tuple[int, ...], effect: str, key: str, start: int = 0) -> tuple[int, ...]:
        return tuple(
            100 if each == 100 else start + _percent(tables, effect, key, each - start) for each in percents
        )

    return replace(
        bundled,
        base_percent=_percent(tables, recipe["base"].get(mode, ""), "atk", bundled.base_percent),
        health_percents=by_round(bundled.health_percents, recipe["health"], "max_hp"),
        speed_percents=by_round(bundled.speed_percents, recipe["speed"], "move_speed", start=100),
    )


def _values(tables: MatchTables, effect: str) -> dict[str, float | str]:
    return Blackboard(*(buff.blackboard for buff in tables.buffs(effect))).values


def _percent(tables: MatchTables, effect: str, key: str, default: int) -> int:
    factor = _values(tables, effect).get(key)
    return round(100 * factor) if isinstance(factor, int | float) else default
