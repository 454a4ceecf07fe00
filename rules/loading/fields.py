"""The enemies that the fields of a pack can come to hold, at the worst."""

import math
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, lru_cache
from graphlib import TopologicalSorter
from typing import NamedTuple

from rules.loading.holders import held_by
from rules.pack.schema import Pack
from rules.pack.world import Slot
from rules.waves.counts import replaced_count
from rules.waves.scaling import with_offspring
from sim.abilities import Ability, Actor, Effect, Target, Trigger
from sim.kernel.limits import LONGEST_BATTLE, MAX_REPEATS, MAX_SEATS, MAX_UNITS, SECOND
from sim.kits import Charging, Kit
from sim.spec import PLAY_SPEED

_ONCE = (Trigger.BATTLE_START, Trigger.DEPLOY, Trigger.DEATH)
_ONE_TARGET = (Target.SELF, Target.OTHER, Target.OWNER)
_PAST_EVERY_LIMIT = 1e15
_BOUNTIES_BESIDES_DRAFTS = 2  # that effects may add to those of one player


Slots = frozenset[tuple[tuple[Slot, int], int]]  # how many actions there are of each slot and count


class WorstField(NamedTuple):
    template: str
    seconds: float  # of game time
    boards: int  # whose enemies can meet on it: a unite field takes what all the others let through
    is_boss: bool
    named: Counter[str]  # the enemies that the template itself puts on one board
    slots: Slots  # which a wave entry fills


class Weighed(NamedTuple):
    enemies: Counter[str]  # that enter a field
    weights: Mapping[str, float]  # of each enemy of the pack, with its offspring
    total: float


def _worst_fields(pack: Pack) -> Iterator[WorstField]:
    """One for each template that a mode plays."""
    limits: dict[str, int] = {}
    for mode in pack.mode_waves.values():
        for name, seconds in zip(mode.templates, mode.combat_seconds, strict=True):
            limits[name] = max(limits.get(name, 0), seconds * PLAY_SPEED)
    boards = MAX_SEATS - 1 if pack.match.limits.helpers else 1
    for name, seconds in limits.items():
        yield WorstField(name, seconds, boards, False, *_actions(pack, name))
    timers = pack.match.timers
    overtime = (
        max(timers.overtime, timers.overtime_with_bot) + team_life(pack) / pack.match.boss.overtime_drain
    )
    longest = min(overtime * PLAY_SPEED, LONGEST_BATTLE / SECOND)
    for leader in pack.leaders.values():
        for name in dict.fromkeys((leader.single_template, leader.pair_template)):
            yield WorstField(name, longest, 1, True, *_actions(pack, name))


def team_life(pack: Pack) -> int:
    return MAX_SEATS * max(band.life for band in pack.bands.values())


def most_bounties(pack: Pack) -> int:
    """That one player holds at once."""
    return max(len(mode.card_rounds) for mode in pack.modes.values()) + _BOUNTIES_BESIDES_DRAFTS


def _actions(pack: Pack, template: str) -> tuple[Counter[str], Slots]:
    actions = pack.templates[template].actions
    named: Counter[str] = Counter()
    for action in actions:
        named.update({action.enemy: action.count} if action.enemy else {})
    return named, frozenset(Counter((action.slot, action.count) for action in actions if action.slot).items())


def _fillings(pack: Pack, slots: Slots) -> list[Counter[str]]:
    """What each wave entry puts in these slots. One with a choice of enemies is counted with them all."""

    @cache
    def arriving(kind: Slot, key: str) -> int:
        enemy = pack.enemies[key]
        filled = kind.moving(enemy.flying)
        return sum(
            actions * replaced_count(pack.waves.counts, slot, count, enemy)
            for (slot, count), actions in slots
            if slot is filled
        )

    fillings: list[Counter[str]] = []
    for entry in pack.wave_entries.values():
        filling: Counter[str] = Counter()
        fillings.append(filling)
        for kind, keys in (
            (Slot.NORMAL, entry.normal),
            (Slot.ELITE, entry.elite),
            (Slot.SPECIAL, [entry.special]),
        ):
            for key in keys:
                if count := arriving(kind, key):
                    filling[key] += count
    return fillings


class Fields:
    """A pack's worst fields. Many have the same slots, so each wave entry is tried once for them all."""

    def __init__(self, pack: Pack) -> None:
        self.pack = pack
        self.worst = list(_worst_fields(pack))
        self.fillings = {slots: _fillings(pack, slots) for slots in {field.slots for field in self.worst}}
        self.bounties = [
            Counter({card.bounty.enemy: card.bounty.count}) for card in pack.cards.values() if card.bounty
        ]

    def heaviest(self, own: Mapping[str, float]) -> Callable[[WorstField], Weighed]:
        """Fills a field at its heaviest, bounties included. `own` weighs each enemy without offspring."""
        pack = self.pack

        @cache
        def weights_and_bounty(seconds: float, boards: int) -> tuple[dict[str, float], Counter[str]]:
            weights = _family_weights(pack, seconds, boards, own)
            return weights, max(self.bounties, key=lambda each: _total(each, weights), default=Counter())

        @cache
        def filling(seconds: float, boards: int, slots: Slots) -> Counter[str]:
            weights, _ = weights_and_bounty(seconds, boards)
            return max(self.fillings[slots], key=lambda each: _total(each, weights))

        def weigh(field: WorstField) -> Weighed:
            weights, bounty = weights_and_bounty(field.seconds, field.boards)
            wave, held = field.named.copy(), most_bounties(pack) * (1 + field.is_boss)
            wave.update(filling(field.seconds, field.boards, field.slots))
            wave.update({key: count * held for key, count in bounty.items()})
            enemies = Counter({key: count * field.boards for key, count in wave.items()})
            return Weighed(enemies, weights, _total(enemies, weights))

        return weigh

    def fullest_family(self, besides: Sequence[str], loads: Mapping[str, float]) -> list[str]:
        """The kinds of enemy on the field where their loads come to most, with `besides` and offspring."""

        def load(keys: Iterable[str]) -> float:
            return sum(map(loads.__getitem__, keys))

        @cache
        def fullest_first(slots: Slots) -> list[list[str]]:
            return sorted((with_offspring(self.pack, each) for each in self.fillings[slots]), key=load)[::-1]

        best: list[str] = []
        for field in self.worst:
            always = with_offspring(self.pack, [*field.named, *besides])
            for family in fullest_first(field.slots):
                if load(always) + load(family) <= load(best):
                    break
                best = max(best, list(dict.fromkeys(always + family)), key=load)
        return best


def _total(enemies: Counter[str], weights: Mapping[str, float]) -> float:
    return sum(count * weights[key] for key, count in enemies.items())


def _family_weights(pack: Pack, seconds: float, boards: int, own: Mapping[str, float]) -> dict[str, float]:
    """For each enemy, the most that it and its offspring weigh together, on the map or through the goal."""
    weights = dict(own)
    # One that got through comes again in unite, where it summons afresh.
    for _ in range(1 if boards == 1 else 2):
        for key in _parents(pack):
            kit, split, summoned = pack.enemies[key], 0.0, 0.0
            for ability in held_by(kit):
                if ability.effect is Effect.SUMMON and ability.kit:
                    weight = _summoned(pack, kit, ability, seconds) * weights[ability.kit]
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
