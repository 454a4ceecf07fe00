"""Caps and delays that follow layers, damage that is shared out, and being deployed afresh."""

from sim.kits import Skill, SkillKind
from tests.sim.builders import ability, coin, dummy, gunner, kit, spec, unit
from tests.sim.watch import Watch, stat


def per_layer(changes, by):
    return [{"measure": "layers", "name": "oak", "by": by, "changes": changes}]


def test_a_marks_cap_grows_with_layers(kernel):
    count = ability("mark", on="interval", period=1, name="n", amount=20, cap=50, scales=per_layer("cap", 2))
    bonus = ability("modify", stat="attack", scales=[{"measure": "mark", "name": "n", "by": 1}])
    watch = Watch(kernel.engine, spec([unit(kit(count, bonus, attack=100))], [dummy()], layers={"oak": 10}))
    assert [stat(watch.to(tick).unit(), "attack") for tick in (100, 200)] == [160, 170]


def test_a_timers_delay_grows_with_layers(kernel):
    timer = ability("timer", on="deploy", name="t", delay=1, scales=per_layer("delay", 0.2))
    board = [unit(kit(timer, coin("timer", timer="t")))]
    assert Watch(kernel.engine, spec(board, [dummy()], layers={"oak": 10})).to(200).ticks("coins") == [90]


def test_an_events_amount_is_split_among_the_targets(kernel):
    share = ability("lose", on="taken", amount=60, basis="event_split", target="all_allies", tag="wall")
    walls = [unit(kit(tags=("wall",)), (12, column)) for column in (1, 2, 3)]
    watch = Watch(kernel.engine, spec([*walls, unit(kit(share, taunt=1))], [gunner()])).to(20)
    assert watch.units_lost == [20, 20, 20, 100]


def test_a_unit_that_is_deployed_afresh_is_whole_and_keeps_its_charge(kernel):
    again = ability("deploy", on="interval", period=2.5, limit=1)
    skill = Skill(kind=SkillKind.TIMED, cost=50, seconds=1)
    watch = Watch(kernel.engine, spec([unit(kit(again, coin("deploy"), skill=skill))], [gunner()]))
    assert watch.to(70).units_lost == [300]
    charge = watch.unit().charge
    assert (watch.to(80).units_lost, watch.ticks("coins")) == ([0], [0, 75])
    assert watch.unit().charge > charge > 0
