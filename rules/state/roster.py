"""The operators as one player has them: with their loadout, stand-ins and custom slots."""

from collections.abc import Mapping
from functools import cached_property, lru_cache

from msgspec.structs import replace

from rules.pack.fighters import fighter_kit, scaled, summon_kit, talents_of
from rules.pack.reading import fields_of
from rules.pack.roster import Counting, Fighter, Module, Operator, OperatorSkill, form_in_force
from rules.pack.schema import Pack
from rules.state.loadout import Entry, Growth, Loadout
from sim.grid import RangePicture
from sim.kits import Kit, SkillKind


class Roster:
    def __init__(self, pack: Pack, loadout: Loadout) -> None:
        self.pack = pack
        self.loadout = loadout
        self.operators = pack.operators.copy()
        self.fighters: dict[str, str] = {}  # who fights for an operator or custom slot, if not itself
        self._kits: dict[tuple[str, bool], Kit] = {}
        self._summons: dict[tuple[str, bool], dict[str, int]] = {}
        for key in loadout.not_owned:
            self._put_stand_in(key)
        for key in pack.custom_slots:
            if key in loadout.picks:
                self._fill_slot(key)

    @cached_property
    def counted_in_hand(self) -> set[str]:
        """The operators with a bond that counts its members in the hand too."""
        from_hand = {key for key, bond in self.pack.bonds.items() if bond.counting is Counting.BOARD_AND_HAND}
        return {key for key, each in self.operators.items() if not from_hand.isdisjoint(each.bonds)}

    def _put_stand_in(self, key: str) -> None:
        operator = self.pack.operators[key]
        assert operator.stand_in is not None
        self.fighters[key] = operator.stand_in
        self.operators[key] = replace(operator, **fields_of(Fighter, self.pack.stand_ins[operator.stand_in]))

    def _fill_slot(self, key: str) -> None:
        slot = self.pack.custom_slots[key]
        self.fighters[key] = self.loadout.picks[key].candidate
        candidate = self.pack.candidates[self.fighters[key]]
        elite = candidate.elite_form
        operator = Operator(**fields_of(Fighter, candidate), tier=slot.tier, bonds=candidate.bonds)
        self.operators[key] = replace(
            operator,
            stats=scaled(candidate.stats, slot.scale),
            elite_form=elite and replace(elite, stats=scaled(elite.stats, slot.scale)),
            modules=candidate.slot_modules.get(str(slot.tier), candidate.modules),
        )

    def entry(self, key: str) -> Entry:
        if key in self.loadout.picks:
            return self.loadout.picks[key]
        return Entry() if key in self.fighters else self.loadout.entries.get(key, Entry())

    def merge_count(self, key: str) -> int:
        return self.operators[key].merge_count or self.pack.match.economy.merge_count

    def skill(self, key: str) -> OperatorSkill:
        return self.operators[key].skills[self.entry(key).skill]

    def deployed_range(self, key: str, elite: bool) -> RangePicture:
        """A passive skill's, if it has one."""
        kit = self.kit(key, elite)
        return ((kit.skill and kit.skill.kind is SkillKind.PASSIVE and kit.skill.attack) or kit.attack).range

    def module(self, key: str, elite: bool) -> Module | None:
        chosen, modules = self.entry(key).module, self.operators[key].modules
        return modules[chosen] if elite and modules and chosen != "none" else None

    def summons(self, key: str, elite: bool) -> Mapping[str, int]:
        """The placeable summons that it brings, with their number."""
        if (key, elite) not in self._summons:
            self._summons[key, elite] = self._count_summons(key, elite)
        return self._summons[key, elite]

    def _count_summons(self, key: str, elite: bool) -> dict[str, int]:
        numbers: dict[str, int] = {}
        module = self.module(key, elite)
        talents = talents_of(self.operators[key], elite, module, self.potential(key))
        before = len(talents) - (module is not None)
        brought = [talent.summons for talent in talents]
        brought.insert(before, self.skill(key).summons)
        for summons in brought:
            for summon, number in summons.items():
                numbers[summon] = numbers.get(summon, 0) + number
        return numbers

    def kit(self, key: str, elite: bool) -> Kit:
        """Before items, bonds and other effects."""
        if (key, elite) not in self._kits:
            self._kits[key, elite] = self._compose(key, elite)
        return self._kits[key, elite]

    def summon_kit(self, key: str, elite: bool) -> Kit:
        return summon_kit(self.pack.summons[key], elite)

    def _compose(self, key: str, elite: bool) -> Kit:
        operator, growth = self.operators[key], self._growth(key)
        kit = fighter_kit(
            operator,
            elite,
            self.entry(key).skill,
            self.module(key, elite),
            self.potential(key),
            self.pack.potentials,
            form_in_force(operator.trait, elite).abilities if operator.trait else (),
        )
        if growth is None or not self.pack.trainings:
            return kit
        training = self.pack.trainings[-1 if growth.training is None else growth.training]
        return replace(kit, stats=scaled(kit.stats, training.scale))

    def potential(self, key: str) -> int:
        """From 1, or 0 if it has none."""
        growth = self._growth(key)
        return 0 if growth is None else growth.potential or len(self.pack.potentials)

    def _growth(self, key: str) -> Growth | None:
        """Only an operator that the player owns has potential and training."""
        fighter = self.fighters.get(key, key)
        if key in self.loadout.not_owned or (
            key in self.fighters and self.pack.candidates[fighter].prototype
        ):
            return None
        return self.loadout.ops.get(fighter, Growth())


def roster_for(pack: Pack, loadout: Loadout) -> Roster:
    """All who keep the default loadout, as bots do, share one roster and so the kits that it composes."""
    return _default_roster(pack) if loadout == Loadout() else Roster(pack, loadout)


@lru_cache(maxsize=8)
def _default_roster(pack: Pack) -> Roster:
    return Roster(pack, Loadout())
