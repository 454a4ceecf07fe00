"""Checks that every mode can draw its opening and build each of its waves."""

from collections import Counter
from collections.abc import Iterator

from rules.loading.draft import Draft, within
from rules.pack.problems import Finding, Key
from rules.pack.world import Difficulty, Leader, ModeWaves, Schedule, Slot, SpawnAction
from rules.waves.opening import candidates
from sim.kernel.limits import MAX_SEATS, MAX_SPAWNS
from sim.kits import Rank

# So that a unite field holds all that every other player can let through.
MOST_IN_A_WAVE = MAX_SPAWNS // MAX_SEATS


def wave_findings(draft: Draft) -> Iterator[Finding]:
    pack = draft.pack
    for name in pack.templates:
        yield from _template_findings(draft, name)
    for name, entry in pack.wave_entries.items():
        key = ("waveEntries", name)
        yield from _common_enemy(draft, (*key, "special"), entry.special)
        for field, enemies in (("normal", entry.normal), ("elite", entry.elite)):
            for index, enemy in enumerate(enemies):
                yield from _common_enemy(draft, (*key, field, index), enemy)
    for name, card in pack.cards.items():
        if card.bounty:
            yield from _common_enemy(draft, ("cards", name, "bounty", "enemy"), card.bounty.enemy)
    for name, leader in pack.leaders.items():
        yield from _leader_findings(draft, ("leaders", name), leader)
    for name, mode in pack.mode_waves.items():
        yield from _mode_findings(draft, name, mode)
    yield from _endless_families(draft)
    if pack.waves:
        yield from _schedule_findings(pack.waves.schedule)
        yield from within(("waves", "counts", "most"), pack.waves.counts.most, pack.waves.counts.fewest)
        yield from draft.references(("waves", "sparedEnemies"), pack.waves.spared_enemies, "enemies")
        yield from _unite_findings(draft, "singleTemplate", pack.waves.unite.single_template)
        yield from _unite_findings(draft, "pairTemplate", pack.waves.unite.pair_template)


def _common_enemy(draft: Draft, key: Key, name: str) -> Iterator[Finding]:
    yield from draft.reference(key, name, "enemies")
    enemy = draft.pack.enemies.get(name)
    if enemy and enemy.rank in (Rank.LEADER, Rank.PART):
        yield key, f"{name!r} is a {enemy.rank}, which belongs in a leader's template"


def _actions(draft: Draft, template: str) -> Iterator[tuple[Key, SpawnAction]]:
    if template in draft.pack.templates:
        for index, action in enumerate(draft.pack.templates[template].actions):
            yield ("templates", template, "actions", index), action


def _template_findings(draft: Draft, name: str) -> Iterator[Finding]:
    most = draft.pack.waves.counts.most if draft.pack.waves else 1
    total = 0
    slots: Counter[Slot] = Counter()
    for key, action in _actions(draft, name):
        if (action.slot is None) == (action.enemy is None):
            yield key, "needs either a slot or an enemy"
        yield from draft.reference((*key, "enemy"), action.enemy, "enemies")
        yield from draft.reference((*key, "route"), action.route, "routes")
        if action.slot:
            slots[action.slot] += 1
        else:
            total += action.count
    # An enemy fills either the walking slots of its kind or the flying ones.
    total += most * sum(max(slots[slot], slots[slot.moving(True)]) for slot in Slot if not slot.flying)
    if total > MOST_IN_A_WAVE:
        yield (
            ("templates", name, "actions"),
            f"come to as many as {total} enemies; the limit is {MOST_IN_A_WAVE}",
        )


def _filled_template(draft: Draft, key: Key, name: str) -> Iterator[Finding]:
    """A template whose slots a round's pick fills."""
    yield from draft.reference(key, name, "templates")
    for place, action in _actions(draft, name):
        if action.slot and action.slot.walking is Slot.OFFSPRING:
            yield (*place, "slot"), f"{action.slot} is for unite templates only"
        elif action.slot and draft.pack.waves and action.slot not in draft.pack.waves.counts.slots:
            yield ("waves", "counts", "slots", action.slot), "is missing, though templates use it"


def _unite_findings(draft: Draft, field: str, name: str) -> Iterator[Finding]:
    yield from draft.reference(("waves", "unite", field), name, "templates")
    slots = {action.slot for _, action in _actions(draft, name)}
    for slot in (Slot.NORMAL, Slot.FLYING_NORMAL):
        if slots and slot not in slots:
            yield ("templates", name, "actions"), f"a unite template needs an action with the slot {slot}"


def _leader_findings(draft: Draft, key: Key, leader: Leader) -> Iterator[Finding]:
    enemies = draft.pack.enemies
    yield from draft.reference((*key, "enemy"), leader.enemy, "enemies")
    if leader.enemy in enemies and enemies[leader.enemy].rank is not Rank.LEADER:
        yield (*key, "enemy"), f'{leader.enemy!r} needs rank = "leader"'
    yield from (((*key, "pool", level), "is missing") for level in Difficulty if level not in leader.pool)
    for field, name in (("singleTemplate", leader.single_template), ("pairTemplate", leader.pair_template)):
        yield from _filled_template(draft, (*key, field), name)
        named = [enemies.get(action.enemy) for _, action in _actions(draft, name) if action.enemy]
        if name in draft.pack.templates and all(enemy and enemy.rank is not Rank.LEADER for enemy in named):
            yield (*key, field), f"{name!r} spawns no leader"


def _schedule_findings(schedule: Schedule) -> Iterator[Finding]:
    key = ("waves", "schedule")
    yield from within((*key, "typesDrawn"), schedule.types_drawn, 0, len(schedule.rounds))
    taken = sum(sorted(schedule.rounds.values(), reverse=True)[: schedule.types_drawn])
    if taken > schedule.length:
        yield (*key, "rounds"), f"the drawn types can take {taken} rounds, of {schedule.length}"


def _mode_findings(draft: Draft, name: str, mode: ModeWaves) -> Iterator[Finding]:
    key, pack = ("modeWaves", name), draft.pack
    yield from draft.references((*key, "stages"), mode.stages, "stages")
    yield from draft.references((*key, "inactiveEnemies"), mode.inactive_enemies, "enemies")
    if all(stage in pack.stages and not pack.stages[stage].weight for stage in mode.stages):
        yield (*key, "stages"), "has no stage with a weight above 0"
    if len(mode.combat_seconds) != len(mode.templates):
        yield (
            (*key, "combatSeconds"),
            f"has {len(mode.combat_seconds)} limits for {len(mode.templates)} templates",
        )
    for index, template in enumerate(mode.templates):
        yield from _filled_template(draft, (*key, "templates", index), template)
        for place, action in _actions(draft, template):
            yield from _common_enemy(draft, (*place, "enemy"), action.enemy) if action.enemy else ()
    hidden_round = name in pack.modes and pack.modes[name].hidden_round
    for hidden in {False, hidden_round} if draft.sound("leaders") else ():
        if not any(leader.weight for leader in pack.leaders.values() if leader.hidden == hidden):
            yield ("leaders",), f"needs a {'hidden ' * hidden}leader with a weight above 0"
    if pack.waves:
        rounds = len(mode.templates) + 1 + hidden_round
        if rounds > pack.waves.schedule.length:
            yield (
                (*key, "templates"),
                f"makes {rounds} rounds, but the schedule has {pack.waves.schedule.length}",
            )
        yield from _draw_findings(draft, name) if draft.sound("waveEntries") else ()


def _draw_findings(draft: Draft, mode: str) -> Iterator[Finding]:
    schedule = draft.pack.waves.schedule
    kinds = [kind for kind, rounds in schedule.rounds.items() if rounds and schedule.types_drawn]
    for kind in (*kinds, schedule.filler):
        for first_half, half in ((True, "first"), (False, "second")):
            if not any(entry.weight for entry in candidates(draft.pack, mode, kind, first_half)):
                yield ("modeWaves", mode), f"has no {kind} wave entry to draw in the {half} half"


def _endless_families(draft: Draft) -> Iterator[Finding]:
    """An enemy among its own descendants would have no bound on its offspring."""
    children = {name: set(enemy.offspring) for name, enemy in draft.pack.enemies.items() if enemy.offspring}
    for name, direct in children.items():
        family, newest = set(direct), direct
        while newest:
            newest = {child for parent in newest for child in children.get(parent, ())} - family
            family |= newest
        if name in family:
            yield ("enemies", name, "abilities"), "summon the enemy itself, directly or through its offspring"
