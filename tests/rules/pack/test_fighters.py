"""A fighter with forms, slots and boosts, as the roster hands it to a battle."""

from msgspec.structs import replace

from rules.loading.load import load_pack
from rules.pack.fighters import fighter_kit, is_ranged
from rules.pack.roster import Boost, Fighter, Form, Module, OperatorClass, OperatorSkill, Talent
from rules.state.loadout import Loadout
from rules.state.roster import Roster
from sim.kits import Attack, Casting, SkillKind, Stats
from tests.sim.builders import ability, dummy, reaching, spec, unit
from tests.sim.watch import Watch

SKILL = OperatorSkill(
    name="Up", text="", kind=SkillKind.TIMED, casting=Casting.FULL, cost=99, initial=98, seconds=1.5
)


def talent(amount, **fields):
    row = ability("modify", stat="attack", mode="multiply", amount=amount, label="keen")
    return Talent(name="Keen", text="", abilities=(row,), **fields)


def fighter(**fields):
    given = {"stats": Stats(health=9, attack=100), "attack": reaching(), "skills": (SKILL,)} | fields
    return Fighter(name="Tester", role=OperatorClass.GUARD, **given)


def blows(kernel, kit):
    return Watch(kernel.engine, spec([unit(kit)], [dummy()])).to(91).amounts("damage")


def test_a_boost_holds_only_while_the_skill_runs(kernel):
    def boosted(**fields):
        skill = replace(SKILL, boosts=(Boost(label="keen", **fields),))
        return blows(kernel, fighter_kit(fighter(skills=(skill,), talents=(talent(120),)), False, 0, None, 1))

    assert boosted(amount_percent=300) == [120, 160, 160, 120]
    assert boosted(amount_percent=0) == [120, 100, 100, 120]
    assert boosted(amount=50) == [120, 50, 50, 120]


def test_a_modules_talent_takes_its_slot_and_leaves_the_others(kernel):
    own = fighter(talents=(talent(110, slot=1), talent(200, slot=2)))
    module = Module(name="Sight", text="", talents=(talent(150, slot=1), talent(300, slot=1, potential=5)))
    assert [
        blows(kernel, fighter_kit(own, True, 0, *each))[0] for each in ((None, 6), (module, 4), (module, 5))
    ] == [220, 300, 600]


def test_the_range_shown_is_that_of_the_form_and_its_module():
    pack = load_pack()
    key, operator = next(iter(pack.operators.items()))
    form = Form(stats=operator.stats, attack=Attack(range=("@##",)), skills=(SKILL,))
    plain = replace(operator, attack=Attack(range=("@#",)), skills=(SKILL,), elite_form=form, modules=())
    sighted = replace(plain, modules=(Module(name="Sight", text="", range=("@###",)),))
    ranges = [
        Roster(replace(pack, operators={key: each}), Loadout()).deployed_range(key, elite)
        for each, elite in ((sighted, False), (plain, True), (sighted, True))
    ]
    assert ranges == [("@#",), ("@##",), ("@###",)]


def test_a_tag_says_who_may_stand_on_high_ground():
    cases = ((True, ()), (True, ("melee",)), (False, ("ranged",)), (False, ()))
    assert [is_ranged(fighter(attack=Attack(ranged=shoots), tags=tags)) for shoots, tags in cases] == [
        True,
        False,
        True,
        False,
    ]
