"""The worth of a line-up. A bot weighs thousands, so each is worked out from one that differs by a member."""

from collections.abc import Iterable, Mapping
from math import log

from rules.bots.effect_values import ACTIVE
from rules.bots.pack_values import MOST_MEMBERS
from rules.bots.valuation import FUNDS_PER_STRENGTH, RatedOperator, Valuation

_BY_BLOCKERS = (0.8, 0.96, 1)
_BY_HEALERS = (0.94, 1, 0.97, 0.85)

# Of one bond: its members' ids, their strength and the layers to come; then what it adds to each of `_Sums`.
_Sums = tuple[float, float, float, float, float, float, float]
_Part = tuple[tuple[str, ...], float, float, _Sums]
_NO_SUMS: _Sums = (0, 0, 0, 0, 0, 0, 0)
_NO_PART: _Part = ((), 0, 0, _NO_SUMS)


class TeamValue:
    """Immutable. `value` is in funds, and `strength` is that of the members before their bonds."""

    __slots__ = (
        "_ahead",
        "_bonds",
        "_funds",
        "_harmony",
        "_known",
        "_roles",
        "_sums",
        "_valuation",
        "strength",
        "value",
    )

    def __init__(self, valuation: Valuation) -> None:
        """Of the empty line-up."""
        self._valuation = valuation
        self._bonds: dict[str, _Part] = {}
        self._sums = _NO_SUMS
        self.strength = self._funds = self._ahead = 0.0  # the last is layers to come for every active bond
        self._roles = (0, 0, 0, 0)  # blockers, healers, those that hit flyers, and all
        self._harmony = 0
        self._known: dict[tuple[RatedOperator, int], TeamValue] = {}
        self._total()

    def plus(self, member: RatedOperator) -> "TeamValue":
        return self._known.get((member, 1)) or self._changed(member, 1)

    def minus(self, member: RatedOperator) -> "TeamValue":
        return self._known.get((member, -1)) or self._changed(member, -1)

    def with_layers(self, layers: Mapping[str, float]) -> "TeamValue":
        """As if they had been gained. They are by bond, or `ACTIVE`."""
        team = self._copy()
        team._add_layers(layers, 1, ())
        team._total()
        return team

    def _copy(self) -> "TeamValue":
        team = TeamValue.__new__(TeamValue)
        team._valuation, team._bonds, team._sums = self._valuation, self._bonds.copy(), self._sums
        team.strength, team._funds, team._ahead = self.strength, self._funds, self._ahead
        team._roles, team._harmony, team._known = self._roles, self._harmony, {}
        return team

    def _changed(self, member: RatedOperator, sign: int) -> "TeamValue":
        team = self._known[member, sign] = self._copy()
        strength, layers, valuation = sign * member.total, member.layers, self._valuation
        team.strength += strength
        team._funds += sign * member.funds
        (blockers, healers, anti_air, size), (blocks, heals, hits_flyers) = self._roles, member.roles
        team._roles = (
            blockers + sign * blocks,
            healers + sign * heals,
            anti_air + sign * hits_flyers,
            size + sign,
        )
        for bond in member.bonds:
            keys, of_members, ahead, _ = team._bonds.get(bond, _NO_PART)
            if sign > 0:
                keys = (*keys, member.key)
            else:
                place = keys.index(member.key)
                keys = keys[:place] + keys[place + 1 :]
            team._set(bond, keys, of_members + strength, ahead + sign * layers.get(bond, 0))
            if bond in valuation.harmonies:
                team._recount_harmony()
        if layers:
            team._add_layers(layers, sign, member.bonds)
        team._total()
        return team

    def _add_layers(self, layers: Mapping[str, float], sign: int, done: Iterable[str]) -> None:
        for bond, amount in layers.items():
            if bond == ACTIVE:
                self._ahead += sign * amount
            elif bond not in done:
                keys, strength, ahead, _ = self._bonds.get(bond, _NO_PART)
                self._set(bond, keys, strength, ahead + sign * amount)

    def _recount_harmony(self) -> None:
        valuation = self._valuation
        self._harmony = sum(
            extra
            for bond, extra in valuation.harmonies.items()
            if valuation.benefits[bond][len(set(self._bonds.get(bond, _NO_PART)[0]))].active == 1
        )
        for bond, part in self._bonds.items():
            if bond in valuation.cores:
                self._set(bond, *part[:3])

    def _set(self, bond: str, keys: tuple[str, ...], strength: float, ahead: float) -> None:
        valuation, new = self._valuation, _NO_SUMS
        if keys:
            count = len(keys if bond in valuation.of_elites else set(keys)) + valuation.extra_members.get(
                bond, 0
            )
            if self._harmony and bond in valuation.cores:
                count += self._harmony
            benefit = valuation.benefits[bond][count if count < MOST_MEMBERS else MOST_MEMBERS]
            members, members_per_layer, whole, whole_per_layer, income, to_all, active = benefit
            layers, funds_per_layer = valuation.layers.get(bond, 0) + ahead, active * valuation.layer_funds
            funds = income * (valuation.horizon - 1) + funds_per_layer * layers
            if bond in valuation.focus_funds:
                each, most = valuation.focus_funds[bond]
                funds += each * min(count, most)
            # Three amounts, each with what one more layer adds to it; then the layers that it gives to all.
            new = (
                (members + members_per_layer * layers) * strength,
                members_per_layer * strength,
                whole + whole_per_layer * layers,
                whole_per_layer,
                funds,
                funds_per_layer,
                to_all,
            )
        old, sums = self._bonds.get(bond, _NO_PART)[3], self._sums
        self._bonds[bond] = keys, strength, ahead, new
        self._sums = (
            sums[0] + new[0] - old[0],
            sums[1] + new[1] - old[1],
            sums[2] + new[2] - old[2],
            sums[3] + new[3] - old[3],
            sums[4] + new[4] - old[4],
            sums[5] + new[5] - old[5],
            sums[6] + new[6] - old[6],
        )

    def _total(self) -> None:
        valuation = self._valuation
        members, members_per_layer, whole, whole_per_layer, funds, funds_per_layer, to_all = self._sums
        layers = self._ahead + valuation.horizon * to_all
        strength = (
            self.strength * (1 + whole + whole_per_layer * layers) + members + members_per_layer * layers
        )
        # Less for the roles that it lacks, or has too many of.
        blockers, healers, anti_air, size = self._roles
        healers = healers if healers < 3 else 3
        strength *= _BY_BLOCKERS[blockers if blockers < 2 else 2] * (
            1 - valuation.threat.flying / (1 + anti_air)
        )
        strength *= _BY_HEALERS[healers] if size > 4 else 1 - 0.15 * healers
        self.value = (
            FUNDS_PER_STRENGTH * log(200 + strength if strength > 0 else 200)
            + self._funds * (valuation.horizon - 1)
            + funds
            + funds_per_layer * layers
        )
