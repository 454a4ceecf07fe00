"""Describes the present tick to viewers, so that they need no rules to draw it."""

from sim.kernel.casualties import comeback_ticks
from sim.kernel.charge import cast_cost, charge_of
from sim.kernel.codes import BuffKind, Presence, Role, SkillKind, Stat
from sim.kernel.ground import column_of, row_of
from sim.kernel.limits import MILLI, NEVER, NONE, TILE
from sim.kernel.live import Shot, Unit
from sim.kernel.numbers import clamp, portion
from sim.kernel.queries import buff_total, health_share, kit_of, now, shares_pool
from sim.kernel.state import Figure, ShotFigure, State


def draw(state: State) -> int:
    scene = state.view.scene
    scene.tick = now(state)
    scene.points.truncate(0)
    scene.units.truncate(0)
    scene.shots.truncate(0)
    scene.crates.truncate(0)
    for player in range(len(state.fixed.players)):
        scene.points.append(state.live.points[player] // MILLI)
    for unit in state.live.units:
        if unit.role != Role.PLAYER and unit.presence != Presence.GONE:
            _draw_unit(state, unit, scene.units.add())
    for shot in state.live.shots:
        _draw_shot(state, shot, scene.shots.add())
    for crate in state.live.crates:
        if crate.health > 0:
            figure = scene.crates.add()
            figure.row = row_of(crate.tile)
            figure.column = column_of(crate.tile)
            figure.health = _share(crate.health, state.fixed.rules.crate_health)
    return 0


def _coordinate(length: int) -> int:
    """The middle of column or row n is at n * 1000."""
    return (length - TILE // 2) * MILLI // TILE


def _share(part: int, whole: int) -> int:
    return clamp(part * MILLI // max(1, whole), 0, MILLI)


def _draw_unit(state: State, unit: Unit, figure: Figure) -> None:
    figure.id = unit.id
    figure.role = unit.role
    figure.presence = unit.presence
    figure.player = unit.player
    figure.place = unit.place
    figure.kit = unit.kit
    figure.x = _coordinate(unit.x)
    figure.y = _coordinate(unit.y)
    figure.facing = unit.facing
    figure.health = unit.health
    figure.max_health = unit.stats[Stat.HEALTH]
    if shares_pool(state, unit):
        figure.health = portion(state.fixed.pool, health_share(state, unit))
        figure.max_health = state.fixed.pool
    figure.blocker = NONE if unit.blocker == NONE else state.live.units[unit.blocker].id
    figure.phase = unit.phase
    figure.flying = unit.flying
    figure.huge = unit.huge
    for stat in range(len(unit.stats)):
        figure.stats[stat] = unit.stats[stat]
    if unit.presence == Presence.DOWN:
        figure.comeback = MILLI - _share(unit.change_at - now(state), comeback_ticks(unit))
        return
    figure.shield = buff_total(state, unit, BuffKind.SHIELD, NONE, NONE)
    figure.charge = _skill_share(state, unit)
    figure.skill_running = unit.skill_running
    figure.statuses = unit.statuses


def _skill_share(state: State, unit: Unit) -> int:
    skill = kit_of(state, unit).skill
    if not unit.skill_running:
        return _share(charge_of(state, unit), cast_cost(unit))
    if skill.kind == SkillKind.AMMUNITION:
        return _share(unit.ammunition, unit.stats[Stat.AMMUNITION] // MILLI)
    return MILLI if unit.skill_end_at == NEVER else _share(unit.skill_end_at - now(state), skill.seconds)


def _draw_shot(state: State, shot: Shot, figure: ShotFigure) -> None:
    source = state.live.units[shot.blow.source]
    target = state.live.units[shot.target]
    flown = _share(now(state) - shot.fired_tick, shot.land_at - shot.fired_tick)
    figure.source = source.id
    figure.target = target.id
    figure.damage = shot.blow.damage
    figure.x = _coordinate(source.x + (target.x - source.x) * flown // MILLI)
    figure.y = _coordinate(source.y + (target.y - source.y) * flown // MILLI)
