"""The most that one unit can hold, with all that bonds, items, bands and cards give it."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from heapq import nlargest

import msgspec

from rules.pack.fighters import fighter_kit, form_of
from rules.pack.problems import Key
from rules.pack.roster import (
    Bond,
    Counting,
    EffectUse,
    Fighter,
    Grant,
    Item,
    Operator,
    Receiver,
    Trait,
    form_in_force,
)
from rules.pack.schema import Pack
from sim.abilities import Ability, Effect
from sim.kernel.limits import MAX_PLAYERS, MAX_SEATS
from sim.kits import Kit

# Stands for an ability that an effect hands out when a battle starts.
_BONUS = Ability(effect=Effect.MODIFY)


def fullest(*loads: Mapping[Key, float]) -> Key:
    return max((pair for load in loads for pair in load.items()), key=lambda pair: pair[1])[0]


def held_by(kit: Kit) -> tuple[Ability, ...]:
    return kit.abilities + (kit.skill.abilities if kit.skill else ())


def _choices(fighter: Fighter) -> Iterator[tuple[Ability, ...]]:
    """What it holds with each skill and module, as an elite at its highest potential."""
    for skill in range(len(form_of(fighter, True).skills)):
        for module in fighter.modules or (None,):
            yield held_by(fighter_kit(fighter, True, skill, module, len(fighter.potentials)))


def _for_members(key: str, bond: Bond) -> list[EffectUse]:
    return [use for use in bond.effects if use.params.get("member") == key]


class Holders:
    """Adds up abilities, each of which counts as much as `weigh` says."""

    def __init__(self, pack: Pack, weigh: Callable[[Ability], float]) -> None:
        self._pack = pack
        self._weigh = weigh
        self._for_members = {
            key: self._fullest_tier(bond, Receiver.MEMBERS) + self._bonuses(_for_members(key, bond))
            for key, bond in pack.bonds.items()
        }
        self.granted = {receiver: self._granted(receiver) for receiver in Receiver}
        self.granted[Receiver.ENEMIES] *= MAX_PLAYERS
        by_stage = max((self._sum(stage.abilities) for stage in pack.stages.values()), default=0)
        for receiver in (Receiver.OPERATORS, Receiver.SUMMONS, Receiver.ENEMIES):
            self.granted[receiver] += by_stage
        self.granted[Receiver.MEMBERS] = sum(self._for_members.values())

    def fighters(self, granted: bool = True) -> dict[Key, float]:
        """Without `granted`, only what each brings itself, and the fullest items."""
        pack = self._pack
        found: dict[Key, tuple[Fighter, tuple[str, ...]]] = {
            **{("standIns", key): (each, self._replaced_bonds(key)) for key, each in pack.stand_ins.items()},
            **{("operators", key): (each, each.bonds) for key, each in pack.operators.items()},
            **{("candidates", key): (each, each.bonds) for key, each in pack.candidates.items()},
        }
        elite_bonds = (key for key, bond in pack.bonds.items() if bond.counting is Counting.ELITES)
        shared = self.granted[Receiver.OPERATORS] + self._membership(elite_bonds)
        worn = max((self._worn(item, granted) for item in pack.items.values()), default=0)
        return {
            key: self._own(fighter)
            + pack.match.limits.equipment * worn
            + granted * (shared + self._membership(bonds))
            for key, (fighter, bonds) in found.items()
        }

    def summons(self, granted: bool = True) -> dict[Key, float]:
        given = granted * self.granted[Receiver.SUMMONS]
        return {("summons", key): given + self._sum(held_by(kit)) for key, kit in self._pack.summons.items()}

    def enemies(self, granted: bool = True) -> dict[Key, float]:
        given = granted * self.granted[Receiver.ENEMIES]
        return {("enemies", key): given + self._sum(held_by(kit)) for key, kit in self._pack.enemies.items()}

    def _sum(self, abilities: Iterable[Ability]) -> float:
        return sum(map(self._weigh, abilities))

    def _bonuses(self, uses: Iterable[EffectUse]) -> float:
        uses = tuple(uses)
        given = (use.params.get("abilities", ()) for use in uses if "summon" not in use.params)
        return self._sum(_BONUS for use in uses if "ability" in use.params) + sum(map(self._given, given))

    def _given(self, rows: object) -> float:
        with suppress(msgspec.ValidationError):  # the check of that effect's params reports it
            return self._sum(msgspec.convert(rows, tuple[Ability, ...]))
        return 0

    def _fuller_form(self, entry: Trait | Item) -> float:
        forms = (entry, form_in_force(entry, elite=True))
        return max(self._sum(form.abilities) + self._bonuses(form.effects) for form in forms)

    def _replaced_bonds(self, stand_in: str) -> tuple[str, ...]:
        replaced = (each.bonds for each in self._pack.operators.values() if each.stand_in == stand_in)
        return max(replaced, key=self._membership, default=())

    def _own(self, fighter: Fighter) -> float:
        trait = fighter.trait if isinstance(fighter, Operator) else None
        chosen = max(map(self._sum, _choices(fighter)), default=0)
        return chosen + (self._fuller_form(trait) if trait else 0)

    def _worn(self, item: Item, granted: bool) -> float:
        return self._fuller_form(item) + granted * self._membership([item.bond])

    def _membership(self, bonds: Iterable[str | None]) -> float:
        return sum(self._for_members.get(key, 0) for key in bonds if key)

    def _fullest_tier(self, bond: Bond, receiver: Receiver) -> float:
        def in_force(tier: int) -> Iterator[Grant]:
            return (grant for grant in bond.grants if grant.tier <= tier <= (grant.until_tier or tier))

        return max(
            (self._to(receiver, in_force(tier)) for tier in range(1, len(bond.thresholds) + 1)), default=0
        )

    def _to(self, receiver: Receiver, grants: Iterable[Grant]) -> float:
        return sum(self._sum(grant.abilities) for grant in grants if grant.to is receiver)

    def _granted(self, receiver: Receiver) -> float:
        """By every bond at once, the fullest band, and the fullest cards that the drafts can bring."""
        pack = self._pack

        def given(grants: Iterable[Grant], uses: Iterable[EffectUse]) -> float:
            return self._to(receiver, grants) + (self._bonuses(uses) if receiver is Receiver.OPERATORS else 0)

        bonds = sum(
            self._fullest_tier(bond, receiver)
            + given((), (use for use in bond.effects if use not in _for_members(key, bond)))
            for key, bond in pack.bonds.items()
        )
        band = max((given(band.grants, band.effects) for band in pack.bands.values()), default=0)
        # A draft lays out different cards: one is the player's own pick, and teammates may pick team cards.
        cards = [(given(card.grants, card.lasting), card.team) for card in pack.cards.values()]
        own = max((count for count, _ in cards), default=0)
        from_team = sum(nlargest(MAX_SEATS - 1, (count for count, team in cards if team)))
        drafts = max((len(mode.card_rounds) for mode in pack.modes.values()), default=0)
        return bonds + band + drafts * (own + from_team) + given((), pack.effects or ())
