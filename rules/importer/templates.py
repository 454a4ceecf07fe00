"""Official round levels, as templates and routes."""

from collections.abc import Iterator
from itertools import islice

import msgspec
from msgspec.structs import replace

from rules.importer.enemies import Bestiary, Role
from rules.importer.enemy_entry import enemy_recipe
from rules.importer.routes import import_route
from rules.importer.source import ImportFailedError, Source, level_file
from rules.importer.tables import ActionRow, RoundLevel, RouteRow
from rules.pack.world import Slot, SlotWorth, SpawnAction, Template
from sim.kernel.limits import LONGEST_BATTLE, SECOND
from sim.kits import Rank
from sim.spec import Route, RouteStep, StepKind

# A leader that is this slow, or that first waits this many seconds, never leaves its place in a battle.
STANDING_SPEED = 0.1
STANDING_WAIT = 240
CALLED_SECONDS = 360  # for which a leader goes on calling, which is into overtime


class Spawning(msgspec.Struct):
    key: str
    row: ActionRow
    delay: float
    route: Route
    is_called: bool = False  # by the leader, so its key is no placeholder


class Templates:
    """The templates imported so far, with their routes and the worth of their slots."""

    def __init__(self, source: Source, bestiary: Bestiary) -> None:
        constants = source.common.const_data
        self.source = source
        self.bestiary = bestiary
        self.templates: dict[str, Template] = {}
        self.route_names: dict[Route, str] = {}
        self.seconds: dict[str, int] = {}
        self.worths: dict[Slot, SlotWorth] = {}
        self._slots = {
            constants.template_enemy_normal: Slot.NORMAL,
            constants.template_enemy_elite: Slot.ELITE,
            constants.template_enemy_special: Slot.SPECIAL,
            constants.template_enemy_normal_fly: Slot.FLYING_NORMAL,
            constants.template_enemy_elite_fly: Slot.FLYING_ELITE,
            constants.template_enemy_special_fly: Slot.FLYING_SPECIAL,
        }
        self._unite_slots = self._slots | {
            constants.template_enemy_token: Slot.OFFSPRING,
            constants.template_enemy_token_fly: Slot.FLYING_OFFSPRING,
        }

    def add(self, level_id: str, leader: str | None = None, unite: bool = False) -> str:
        """Its id. `leader` is the enemy that leads it."""
        name = level_id.lower().rpartition("/")[2].removeprefix("level_")
        if name in self.templates:
            return name
        level = self.source.read(level_file(level_id), RoundLevel)
        spawnings = list(self._spawnings(level_id, name, level, leader))
        stands = any(one.key == leader and self._stands(one, level) for one in spawnings)
        actions = []
        script = (leader and enemy_recipe(leader)) or {}
        spawnings += self._calls(level_id, level, script.get("calls", {}))
        for index, one in enumerate(spawnings):
            slots = self._unite_slots if unite else self._slots
            slot, enemy = None if one.is_called else slots.get(one.key), None
            stays = script.get("visits", {}).get(one.key.removeprefix("enemy_"))
            visits = stays and self._visits(level_id, level, one.route, stays)
            one.route = visits or one.route
            if slot is None:
                role = self._role(one, level, leader, stands and not visits)
                enemy = self.bestiary.add(one.key, name, level.enemy_db_refs or (), role)
            elif not unite and slot not in self.worths:
                self.worths[slot] = self.bestiary.worth(one.key)
            route = self.route_names.setdefault(one.route, f"{name}_{index}")
            count, interval = one.row.count, max(one.row.interval, 0)
            actions.append(
                SpawnAction(
                    slot=slot, enemy=enemy, count=count, delay=one.delay, interval=interval, route=route
                )
            )
        self.templates[name] = Template(actions=tuple(actions))
        self.seconds[name] = round(level.options.max_play_time)
        return name

    def _spawnings(
        self, level_id: str, name: str, level: RoundLevel, leader: str | None
    ) -> Iterator[Spawning]:
        wave = level.waves[0]
        if len(level.waves) > 1 or len(wave.fragments) > 1:
            self.source.note("templates cut to their first fragment", name)
        start = wave.pre_delay + wave.fragments[0].pre_delay
        rows = [(row, start, level.routes) for row in wave.fragments[0].actions or ()]
        for branch in (level.branches or {}).values():
            for phase in branch.phases or ():
                # A roaming leader's twin, for the right half of a pair's field, comes from a branch.
                twins = (row for row in phase.actions or () if leader and row.key == leader)
                rows += [(row, phase.pre_delay, level.extra_routes or []) for row in twins]
        if leader and level.branches and enemy_recipe(leader) is None:
            self.source.note("leaders with no recipe, whose levels' branches are left out", leader)
        for row, offset, routes in rows:
            if row.action_type != "SPAWN" or not row.key or row.count < 1 or row.hidden_group:
                self.source.note("templates with actions left out, which are hidden or spawn nothing", name)
                continue
            yield Spawning(row.key, row, max(offset + row.pre_delay, 0), self._route(level_id, routes, row))

    def _branch(self, level_id: str, level: RoundLevel, name: str) -> Iterator[Spawning]:
        branch = (level.branches or {}).get(name)
        for phase in (branch and branch.phases) or ():
            for row in phase.actions or ():
                if row.action_type == "SPAWN" and row.key:
                    route = self._route(level_id, level.extra_routes or [], row)
                    yield Spawning(
                        row.key, row, max(phase.pre_delay + row.pre_delay, 0), route, is_called=True
                    )

    def _calls(
        self, level_id: str, level: RoundLevel, calls: dict[str, dict[str, int]]
    ) -> Iterator[Spawning]:
        """A leader calls up a branch's enemies again and again."""
        for name, times in calls.items():
            for one in self._branch(level_id, level, name):
                row = replace(one.row, count=CALLED_SECONDS // times["period"], interval=times["period"])
                yield replace(one, row=row, delay=one.delay + times["first"])

    def _visits(self, level_id: str, level: RoundLevel, route: Route, stays: dict[str, int]) -> Route | None:
        """A part's way from the start of one branch to that of the next, round and round."""
        steps = [
            step
            for name, seconds in stays.items()
            for one in islice(self._branch(level_id, level, name), 1)
            for step in (
                RouteStep(kind=StepKind.APPEAR, tile=one.route.start),
                RouteStep(kind=StepKind.WAIT, seconds=seconds),
            )
        ]
        if len(steps) < 2 * len(stays):
            return None
        rounds = steps * (CALLED_SECONDS // sum(stays.values()))
        return replace(
            route,
            end=steps[0].tile or route.end,
            steps=(*rounds, steps[0], RouteStep(kind=StepKind.WAIT, seconds=LONGEST_BATTLE / SECOND)),
        )

    def _route(self, level_id: str, routes: list[RouteRow | None], action: ActionRow) -> Route:
        row = routes[action.route_index] if 0 <= action.route_index < len(routes) else None
        if row is None:
            raise ImportFailedError(
                f"{level_file(level_id)}: has no route {action.route_index} for {action.key}"
            )
        return import_route(self.source, row)

    def _stands(self, one: Spawning, level: RoundLevel) -> bool:
        record = self.source.enemy(one.key, 0, level.enemy_db_refs or ())
        waits = any(step.seconds >= STANDING_WAIT for step in one.route.steps[:1])
        return waits or record.attributes.move_speed <= STANDING_SPEED

    def _role(self, one: Spawning, level: RoundLevel, leader: str | None, leader_stands: bool) -> Role:
        """Parts are the elites that spawn with a leader as a group, or cost nothing to let through."""
        if one.key == leader:
            return Role(Rank.LEADER, leader_stands, (level, one.route.start))
        if leader is None:
            return Role()
        record = self.source.enemy(one.key, 0, level.enemy_db_refs or ())
        attached = one.row.random_spawn_group_key or not record.life_point_reduce
        return Role(Rank.PART, leader_stands) if attached and record.level_type != "NORMAL" else Role()
