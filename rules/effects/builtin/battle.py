"""Battle abilities whose strength depends on the state of the match."""

from msgspec.structs import replace

from rules.effects.builtin.actions import Scaled
from rules.effects.builtin.sources import OWN, bearer, unknown
from rules.effects.context import Context
from rules.effects.events import BattleStart
from rules.pack.roster import Grant
from rules.pack.schema import Pack
from sim.abilities import Ability
from sim.check import ability_problems


class BattleBonus(Scaled, frozen=True, kw_only=True):
    """Gives the ability, with this effect's amount, to the bearer; with no bearer, to every operator."""

    ability: Ability

    def on_battle_start(self, context: Context, event: BattleStart) -> None:
        amount = self.total(context, event, self.amount) if self.holds(context, event) else 0
        if not amount:
            return
        ability = replace(self.ability, amount=amount)
        if piece := bearer(context):
            event.give(piece, ability)
        else:
            event.grant(Grant(abilities=(ability,)))

    def problems(self, pack: Pack) -> list[str]:
        return [
            *super().problems(pack),
            *ability_problems(replace(self.ability, amount=1)),
            *unknown("summon", [self.ability.kit], pack.summons),
            *unknown("bond", [self.ability.bond], [*pack.bonds, OWN]),
        ]
