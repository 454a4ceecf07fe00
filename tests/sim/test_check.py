import pytest

from sim.check import ability_problems, kit_problems
from sim.kits import Attack, Skill, SkillKind
from tests.sim.builders import ability, coin, kit, skirmish


@pytest.mark.parametrize(
    ("row", "problem"),
    [
        (ability("modify", amount=5), "effect modify needs stat"),
        (ability("damage", on="hit"), "damage needs an amount"),
        (ability("status", on="hit", status="slow"), "slow needs an amount"),
        (ability("damage", amount=5), "convert can be passive"),
        (ability("damage", on="hit", amount=5, damage="heal"), "for attacks only"),
        (ability("modify", stat="hits", amount=1), 'give mode = "flat"'),
        (ability("revive", on="death", amount=5), "only on fatal"),
        (ability("modify", stat="attack", per_layer=1), "no bond is named"),
        (ability("modify", stat="attack", amount=1, chance=50), "takes no chance"),
        (ability("modify", stat="block", amount=1, when="other_flying"), "can only modify"),
        (coin("interval"), "needs a period"),
        (coin("hit", target="foes_near"), "needs a radius"),
        (coin("deploy", target="other"), "no other unit"),
        (coin("deploy", basis="event"), "no damage or healing"),
        (coin("hit", when="other_has_status"), "needs whenStatus"),
        (coin("hit", seconds=float("nan")), "seconds must be from 0"),
        (coin("hit", every=0), "every must be from 1"),
    ],
)
def test_each_faulty_ability_is_told_its_one_fault(row, problem):
    (found,) = ability_problems(row)
    assert problem in found


@pytest.mark.parametrize(
    ("faulty", "problem"),
    [
        (kit(health=0), "stats: health must be from 1"),
        (kit(weapon=Attack(range=("##",))), 'attack: range needs exactly one "@"'),
        (kit(weapon=Attack(hits=0)), "attack: hits must be from 1"),
        (kit(coin("hit"), coin("interval")), "abilities[1]: trigger interval"),
        (kit(skill=Skill(kind=SkillKind.TIMED, cost=5)), "skill: kind timed needs seconds"),
        (kit(skill=Skill(kind=SkillKind.INSTANT)), "skill: kind instant needs a cost"),
        (kit(life_cost=-1), "lifeCost must be from 0"),
    ],
)
def test_each_faulty_kit_is_told_where(faulty, problem):
    (found,) = kit_problems(faulty)
    assert found.startswith(problem)


def test_sound_kits_have_no_problems():
    assert [kit_problems(each.kit) for each in skirmish().players[0].units] == [[], []]
