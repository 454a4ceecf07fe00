"""Checks that a pack's busiest battle is one that a server keeps up with, and an audit has fuel for.

The work is counted in units that attacks and abilities reach in a game second. It is an estimate: it takes
each unit's own stats, and no bonus to them.
"""

from collections.abc import Callable, Iterator, Mapping
from functools import cache, partial

from rules.loading.fields import Fields, Weighed, WorstField
from rules.loading.holders import Holders, fullest
from rules.pack.problems import Finding, Key
from rules.pack.roster import Fighter
from rules.pack.schema import Pack
from rules.waves.scaling import with_offspring
from sim.abilities import Ability, Target, Trigger
from sim.check import MOST_TOUCHES
from sim.kernel.limits import MAX_DEFENDERS, MAX_PLAYERS, MAX_UNITS, SECOND
from sim.kits import Kit

_IN_EVERY_FIGHT = (
    Trigger.ATTACK,
    Trigger.ATTACK_END,
    Trigger.HIT,
    Trigger.HURT,
    Trigger.DEALT,
    Trigger.TAKEN,
)
_ONE_TARGET = (Target.SELF, Target.OTHER, Target.ACTOR, Target.OWNER)


def work_findings(pack: Pack, fields: Fields) -> Iterator[Finding]:
    holders = Holders(pack, partial(_searches, pack))
    fighters, summons = holders.fighters(), holders.summons()
    enemies = {str(key): searches for (_, key), searches in holders.enemies().items()}
    operators = MAX_PLAYERS * pack.match.limits.most_deployed
    by_defenders: dict[float, dict[Key, float]] = {}
    blows = {key: _blows(enemy, MAX_DEFENDERS) for key, enemy in pack.enemies.items()}
    by_size = fields.heaviest(dict.fromkeys(enemies, 1))

    @cache
    def work_among(crowd: float) -> tuple[dict[str, float], Callable[[WorstField], Weighed]]:
        own = {key: crowd * searches + blows[key] for key, searches in enemies.items()}
        return own, fields.heaviest(own)

    for field in fields.worst:
        crowd = min(by_size(field).total, MAX_UNITS)
        own, by_work = work_among(crowd)
        wave = by_work(field)
        present: dict[Key, float] = {("enemies", key): own[key] for key in with_offspring(pack, wave.enemies)}
        by_enemies = min(wave.total, crowd * max(present.values(), default=0))
        if crowd not in by_defenders:
            by_defenders[crowd] = _all_of_one_kind(pack, fighters, operators, crowd)
            by_defenders[crowd] |= _all_of_one_kind(pack, summons, MAX_DEFENDERS, crowd)
        busiest = fullest(by_defenders[crowd])
        if (work := by_enemies + by_defenders[crowd][busiest]) > MOST_TOUCHES:
            cause = f"among {crowd:.0f} enemies, attacks and abilities can reach {work:,.0f} units a second"
            yield (
                fullest(present) if 2 * by_enemies > work else busiest,
                f"{cause}; the limit is {MOST_TOUCHES:,}",
            )


def _all_of_one_kind(pack: Pack, searches: dict[Key, float], count: int, crowd: float) -> dict[Key, float]:
    """The work of a side that has that many of each unit, and no other."""
    tables: dict[str | int, Mapping[str, Kit | Fighter]] = {
        "operators": pack.operators,
        "standIns": pack.stand_ins,
        "candidates": pack.candidates,
        "summons": pack.summons,
    }
    return {
        key: count * (crowd * each + _blows(tables[key[0]][str(key[1])], crowd))
        for key, each in searches.items()
    }


def _searches(pack: Pack, ability: Ability) -> float:
    """How often a second it goes through a whole side."""
    gaps = {Trigger.PASSIVE: pack.battle.aura_period, Trigger.INTERVAL: ability.period}
    gap = gaps.get(ability.on, 1 if ability.on in _IN_EVERY_FIGHT else None)
    return 0 if gap is None or ability.target in _ONE_TARGET else ability.times / max(gap, 1 / SECOND)


def _blows(unit: Kit | Fighter, foes: float) -> float:
    skills = unit.skills if isinstance(unit, Fighter) else [unit.skill]
    attacks = (unit.attack, *(skill.attack for skill in skills if skill and skill.attack))
    reached = max(
        min(attack.targets, foes) * attack.hits * (foes if attack.splash else 1 + attack.chain)
        for attack in attacks
    )
    return reached * min(unit.stats.attack_speed / 100 / unit.stats.interval, SECOND)
