"""What an operator's traits and abilities ask of the tiles around it."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from rules.effects.builtin.measures import Measure
from rules.pack.roster import EffectUse, Trait
from sim.abilities import Condition, Target
from sim.kits import Kit

FRONT = "front"  # in an effect's params: the operator that the bearer faces


class Preferences(NamedTuple):
    """1 for more operators there, -1 for none, and 0 where it does not matter."""

    beside: int = 0
    in_row: int = 0
    in_front: int = 0


def preferences_of(kit: Kit, trait: Trait | None) -> Preferences:
    abilities = kit.abilities + (kit.skill.abilities if kit.skill else ())
    conditions = {ability.when for ability in abilities}
    uses = trait.effects if trait else ()
    in_battle = (Condition.NEIGHBOURS_AT_LEAST in conditions) - (Condition.ALONE in conditions)
    return Preferences(
        beside=_preference(uses, Measure.NEIGHBOURS) or in_battle,
        in_row=_preference(uses, Measure.ROW),
        in_front=any(ability.target is Target.ALLY_IN_FRONT for ability in abilities)
        or any(FRONT in use.params.values() for use in uses),
    )


def _preference(uses: Iterable[EffectUse], measure: Measure) -> int:
    def leaning(params: Mapping[str, object]) -> int:
        if params.get("needs") == measure:
            return 1 if params.get("atLeast") else -1
        return params.get("per") == measure

    return next(filter(None, (leaning(use.params) for use in uses)), 0)
