"""What an operator's traits and abilities ask of the tiles around it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rules.effects.builtin.measures import Measure
from rules.effects.builtin.selectors import Whom
from rules.pack.roster import EffectUse, Trait
from sim.abilities import Target
from sim.kits import Kit

_AHEAD = (Whom.FRONT, Whom.TWO_IN_FRONT)


class Preferences(NamedTuple):
    """1 for more operators there, -1 for none, and 0 where it does not matter."""

    beside: int = 0
    in_row: int = 0
    in_front: int = 0
    behind: int = 0


def preferences_of(kit: Kit, trait: Trait | None) -> Preferences:
    abilities = kit.abilities + (kit.skill.abilities if kit.skill else ())
    wishes = [
        each
        for ability in abilities
        for each in ability.requirements
        if each.measure == Measure.NEIGHBOURS.value
    ]
    uses = trait.effects if trait else ()
    in_battle = any(each.below is None for each in wishes) - any(each.below is not None for each in wishes)
    return Preferences(
        beside=_preference(uses, Measure.NEIGHBOURS) or in_battle,
        in_row=_preference(uses, Measure.ROW),
        in_front=any(ability.target is Target.ALLY_IN_FRONT for ability in abilities)
        or any(value in _AHEAD for use in uses for value in use.params.values()),
        behind=any(Whom.BEHIND in use.params.values() for use in uses),
    )


def _preference(uses: Iterable[EffectUse], measure: Measure) -> int:
    def leaning(params: Mapping[str, object]) -> int:
        if params.get("needs") == measure:
            return 1 if params.get("atLeast") else -1
        return params.get("per") == measure

    return next(filter(None, (leaning(use.params) for use in uses)), 0)
