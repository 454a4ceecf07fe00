"""The enemies that the fields of a pack can come to hold, at the worst."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from graphlib import TopologicalSorter
from typing import NamedTuple

from rules.loading.holders import held_by
from rules.pack.schema import Pack
from rules.pack.world import Slot
from rules.waves.counts import replaced_count
from sim.abilities import Ability, Actor, Effect, Target, Trigger
from sim.kernel.limits import LONGEST_BATTLE, MAX_REPEATS, MAX_SEATS, MAX_UNITS, SECOND
from sim.kits import Charging, Kit
from sim.spec import PLAY_SPEED

_ONCE = (Trigger.BATTLE_START, Trigger.DEPLOY, Trigger.DEATH)
_ONE_TARGET = (Target.SELF, Target.OTHER, Target.OWNER)
_PAST_EVERY_LIMIT = 1e15
_BOUNTIES_BESIDES_DRAFTS = 2  # that effects may add to those of one player


class WorstField(NamedTuple):
    template: str
    seconds: float  # of game time
    boards: int  # whose enemies can meet on it: a unite field takes what all the others let through
    is_boss: bool
    waves: list[Counter[str]]  # one board's enemies, for each wave entry that can fill the template


def worst_fields(pack: Pack) -> Iterator[WorstField]:
    """One for each template that a mode plays."""
    limits: dict[str, int] = {}
    for mode in pack.mode_waves.values():
        for name, seconds in zip(mode.templates, mode.combat_seconds, strict=True):
            limits[name] = max(limits.get(name, 0), seconds * PLAY_SPEED)
    boards = MAX_SEATS - 1 if pack.match.limits.helpers else 1
    for name, seconds in limits.items():
        yield WorstField(name, seconds, boards, False, _waves(pack, name))
    timers = pack.match.timers
    overtime = (
        max(timers.overtime, timers.overtime_with_bot) + team_life(pack) / pack.match.boss.overtime_drain
    )
    longest = min(overtime * PLAY_SPEED, LONGEST_BATTLE / SECOND)
    for leader in pack.leaders.values():
        for name in dict.fromkeys((leader.single_template, leader.pair_template)):
            yield WorstField(name, longest, 1, True, _waves(pack, name))


def team_life(pack: Pack) -> int:
    return MAX_SEATS * max(band.life for band in pack.bands.values())


def most_bounties(pack: Pack) -> int:
    """That one player holds at once."""
    return max(len(mode.card_rounds) for mode in pack.modes.values()) + _BOUNTIES_BESIDES_DRAFTS


def _waves(pack: Pack, template: str) -> list[Counter[str]]:
    actions = pack.templates[template].actions
    named: Counter[str] = Counter()
    for action in actions:
        named.update({action.enemy: action.count} if action.enemy else {})
    slots = Counter((action.slot, action.count) for action in actions if action.slot)

    @cache
    def arriving(kind: Slot, key: str) -> int:
        enemy = pack.enemies[key]
        filled = kind.moving(enemy.flying)
        return sum(
            actions * replaced_count(pack.waves.counts, slot, count, enemy)
            for (slot, count), actions in slots.items()
            if slot is filled
        )

    waves = []
    for entry in pack.wave_entries.values():
        # An entry with a choice of enemies is counted with them all.
        waves.append(wave := named.copy())
        for kind, keys in (
            (Slot.NORMAL, entry.normal),
            (Slot.ELITE, entry.elite),
            (Slot.SPECIAL, [entry.special]),
        ):
            for key in keys:
                if count := arriving(kind, key):
                    wave[key] += count
    return waves


def heaviest(pack: Pack, field: WorstField, weights: Mapping[str, float]) -> Counter[str]:
    """The enemies that enter the field, bounties included, when they weigh most."""
    wave = max(field.waves, key=lambda wave: total(wave, weights)).copy()
    bounties = [
        Counter({card.bounty.enemy: card.bounty.count}) for card in pack.cards.values() if card.bounty
    ]
    worst = max(bounties, key=lambda bounty: total(bounty, weights), default=Counter())
    held = most_bounties(pack)
    wave.update({key: count * held * (1 + field.is_boss) for key, count in worst.items()})
    return Counter({key: count * field.boards for key, count in wave.items()})


def total(enemies: Counter[str], weights: Mapping[str, float]) -> float:
    return sum(count * weights[key] for key, count in enemies.items())


def family_weights(pack: Pack, field: WorstField, own: Mapping[str, float]) -> dict[str, float]:
    """For each enemy, the most that it and its offspring weigh together, on the map or through the goal."""
    weights = dict(own)
    # One that got through comes again in unite, where it summons afresh.
    for _ in range(1 if field.boards == 1 else 2):
        for key in _parents(pack):
            kit, split, summoned = pack.enemies[key], 0.0, 0.0
            for ability in held_by(kit):
                if ability.effect is Effect.SUMMON and ability.kit:
                    weight = _summoned(pack, kit, ability, field.seconds) * weights[ability.kit]
                    splits = ability.on is Trigger.DEATH and ability.by is Actor.SELF
                    split += weight * splits
                    summoned += weight * (not splits)
            weights[key] = min(max(weights[key], split) + summoned, _PAST_EVERY_LIMIT)
    return weights


@lru_cache(maxsize=1)
def _parents(pack: Pack) -> list[str]:
    """Each after its own offspring."""
    offspring = {key: enemy.offspring for key, enemy in pack.enemies.items()}
    return [key for key in TopologicalSorter(offspring).static_order() if offspring[key]]


def _summoned(pack: Pack, kit: Kit, ability: Ability, seconds: float) -> float:
    times = 1 if ability.on in _ONCE and ability.by is Actor.SELF else seconds * _rate(pack, kit, ability)
    grows = ability.per_layer or any(scale.by > 0 for scale in ability.scales)
    places = 1 if ability.target in _ONE_TARGET else (0 if grows else ability.count) or MAX_UNITS
    each = MAX_REPEATS if grows else min(int(ability.amount), MAX_REPEATS)
    return min(math.ceil(times), ability.limit or math.inf) * places * each


def _rate(pack: Pack, kit: Kit, ability: Ability) -> float:
    """The most times a second that an ability can fire. What others set off may come on every tick."""
    gap = 0.0
    if ability.on is Trigger.INTERVAL:
        gap = ability.period
    elif ability.on is Trigger.ATTACK:
        gap = kit.stats.interval * 100 / pack.battle.fastest_attack
    elif ability.on in (Trigger.SKILL_START, Trigger.SKILL_END) and kit.skill:
        gap = max(pack.battle.recast_gap, kit.skill.cost * (kit.skill.charging is Charging.TIME))
    return 1 / max(max(gap, 1 / SECOND) * ability.every, ability.cooldown)
