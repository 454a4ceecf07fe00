"""The operators as one player has them: with their loadout, stand-ins and custom slots."""

from collections.abc import Iterable
from functools import cached_property

from msgspec.structs import asdict, replace

from rules.pack.reading import fields_of, narrowed
from rules.pack.roster import Counting, Fighter, Module, Operator, OperatorSkill, StatBonus, StatScale
from rules.pack.schema import Pack
from rules.state.loadout import Entry, Growth, Loadout
from sim.abilities import Ability
from sim.grid import RangePicture
from sim.kits import Kit, Skill, SkillKind, Stats


def in_form(abilities: Iterable[Ability], elite: bool) -> tuple[Ability, ...]:
    """With the amounts of the normal or the elite form."""
    return tuple(
        ability
        if ability.elite_amount is None
        else replace(ability, amount=ability.elite_amount if elite else ability.amount, elite_amount=None)
        for ability in abilities
    )


def scaled(stats: Stats, scale: StatScale) -> Stats:
    return replace(
        stats, **{name: getattr(stats, name) * share // 100 for name, share in asdict(scale).items()}
    )


def _boosted(stats: Stats, bonus: StatBonus) -> Stats:
    return replace(
        stats, **{name: max(0, getattr(stats, name) + add) for name, add in asdict(bonus).items() if add}
    )


class Roster:
    def __init__(self, pack: Pack, loadout: Loadout) -> None:
        self.pack = pack
        self.loadout = loadout
        self.operators = pack.operators.copy()
        self.fighters: dict[str, str] = {}  # who fights for an operator or custom slot, if not itself
        self._kits: dict[tuple[str, bool], Kit] = {}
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
        operator = Operator(**fields_of(Fighter, candidate), tier=slot.tier, bonds=candidate.bonds)
        self.operators[key] = replace(operator, stats=scaled(candidate.stats, slot.scale))

    def entry(self, key: str) -> Entry:
        if key in self.loadout.picks:
            return self.loadout.picks[key]
        return Entry() if key in self.fighters else self.loadout.entries.get(key, Entry())

    def merge_count(self, key: str) -> int:
        return self.operators[key].merge_count or self.pack.match.economy.merge_count

    def skill(self, key: str) -> OperatorSkill:
        return self.operators[key].skills[self.entry(key).skill]

    def deployed_range(self, key: str) -> RangePicture:
        """A passive skill's, if it has one."""
        skill = self.skill(key)
        return ((skill.kind is SkillKind.PASSIVE and skill.attack) or self.operators[key].attack).range

    def module(self, key: str, elite: bool) -> Module | None:
        chosen, modules = self.entry(key).module, self.operators[key].modules
        return modules[chosen] if elite and modules and chosen != "none" else None

    def summons(self, key: str, elite: bool) -> dict[str, int]:
        """The placeable summons that it brings, with their number."""
        numbers: dict[str, int] = {}
        for source in (self.operators[key].talent, self.skill(key), self.module(key, elite)):
            for summon, number in source.summons.items() if source else ():
                numbers[summon] = numbers.get(summon, 0) + number
        return numbers

    def kit(self, key: str, elite: bool) -> Kit:
        """Before items, bonds and other effects."""
        if (key, elite) not in self._kits:
            self._kits[key, elite] = self._compose(key, elite)
        return self._kits[key, elite]

    def summon_kit(self, key: str, elite: bool) -> Kit:
        summon = self.pack.summons[key]
        return replace(
            narrowed(Kit, summon),
            stats=scaled(summon.stats, summon.elite) if elite else summon.stats,
            skill=_skill_in_form(summon.skill, elite) if summon.skill else None,
            abilities=in_form(summon.abilities, elite),
            tags=(*summon.tags, "summon"),
        )

    def _compose(self, key: str, elite: bool) -> Kit:
        operator, module = self.operators[key], self.module(key, elite)
        stats = scaled(operator.stats, operator.elite) if elite else operator.stats
        if module:
            stats = _boosted(stats, module.bonus)
        parts = (operator.talent, module, operator.trait)
        return Kit(
            stats=self._grown(key, stats),
            attack=operator.attack,
            skill=_skill_in_form(self.skill(key), elite),
            abilities=in_form((ability for part in parts if part for ability in part.abilities), elite),
            tags=(operator.role.value, "ranged" if operator.attack.ranged else "melee", *["elite"] * elite),
        )

    def _grown(self, key: str, stats: Stats) -> Stats:
        """With potential and training, which only an operator that the player owns has."""
        fighter = self.fighters.get(key, key)
        if key in self.loadout.not_owned or (
            key in self.fighters and self.pack.candidates[fighter].prototype
        ):
            return stats
        growth = self.loadout.ops.get(fighter, Growth())
        for potential in self.pack.potentials[: growth.potential]:
            stats = _boosted(stats, potential.bonus)
        if self.pack.trainings:
            stats = scaled(
                stats, self.pack.trainings[-1 if growth.training is None else growth.training].scale
            )
        return stats


def _skill_in_form(skill: Skill, elite: bool) -> Skill:
    return replace(narrowed(Skill, skill), abilities=in_form(skill.abilities, elite))
