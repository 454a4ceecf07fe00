"""What abilities remember, put off, overhear and chain."""

import pytest

from sim.kits import Casting, Skill, SkillKind
from tests.sim.builders import ability, coin, dummy, flat, foe, gunner, kit, spec, striker, unit
from tests.sim.watch import stat

SECOND_LONG = Skill(kind=SkillKind.TIMED, casting=Casting.FULL, cost=99, initial=99, seconds=1.5)


def per_mark(**fields):
    return ability("modify", stat="attack", scales=[{"measure": "mark", "name": "m", "by": 10}], **fields)


def mark(on="attack_end", **fields):
    return ability("mark", on=on, name="m", **{"amount": 1} | fields)


def has_mark(of="other", **bounds):
    return [{"measure": "mark", "name": "m", "of": of} | bounds]


@pytest.mark.parametrize(
    ("rows", "blows"),
    [
        ([mark()], [100, 110, 110, 110]),
        ([mark(cap=2)], [100, 110, 120, 120]),
        ([mark(cap=9, seconds=0.5)], [100, 100, 100, 100]),
        ([mark("deploy", amount=2), mark(amount=-1)], [120, 110, 100, 100]),
        ([mark("deploy", amount=2), ability("unmark", on="attack_end", name="m")], [120, 100, 100, 100]),
        ([mark("hit", amount=1, mode="share", basis="event", cap=99)], [100, 110, 120, 130]),
    ],
    ids=["set", "adds up to a cap", "runs out", "is spent", "is wiped", "sums a share of events"],
)
def test_a_mark(watch, rows, blows):
    assert watch(spec([striker(per_mark(), *rows)], [dummy()]), 91).amounts("damage") == blows


def test_each_holder_sees_its_own_marks_and_its_summons(watch):
    first_hit = [coin("hit", requires=has_mark(below=1)), mark("hit", target="other")]
    units = [
        striker(*first_hit),
        striker(*first_hit, tile=(10, 4)),
        unit(striker(*first_hit).kit, (10, 6), owner=1005),
    ]
    assert watch(spec(units, [dummy()]), 91).coins == 2


def test_the_fallen_keep_their_marks_until_they_return(watch):
    hunter = striker(mark("attack", target="other"), coin("foe_death", requires=has_mark()))
    assert watch(spec([hunter], [dummy(health=100), dummy()]), 2).coins == 1
    doomed = kit(
        flat("damage", 9999, on="interval", period=1),
        mark("deploy", cap=9),
        per_mark(),
        attack=100,
        redeploy=1,
    )
    assert stat(watch(spec([unit(doomed)], [dummy()]), 70).unit(), "attack") == 110


def test_a_count_follows_the_number_of_targets_down_to_none(watch):
    count = ability("count", name="m", target="all_foes", tag="frail")
    foes = [dummy(health=110, tags=("frail",)), dummy(health=200, tags=("frail",)), dummy()]
    # None has spawned when it first counts, and the first takes two blows.
    assert watch(spec([striker(count, per_mark())], foes), 121).amounts("damage") == [100, 120, 110, 110, 100]


def test_a_timer_stays_where_it_was_set_and_outlives_its_holder(watch):
    rows = [
        ability("timer", on="death", name="fire", period=1, seconds=9, amount=40, basis="flat"),
        ability(
            "damage",
            on="timer",
            timer="fire",
            target="foes_near",
            around="place",
            radius=1.2,
            amount=50,
            basis="event",
        ),
        flat("damage", 9999, on="deploy"),
    ]
    # The walker is within 1.2 tiles of column 5 on seconds 4, 5 and 6.
    field = watch(spec([unit(kit(*rows), (9, 5))], [foe(kit(move_speed=2))]))
    assert list(zip(field.ticks("damage"), field.amounts("damage"), strict=True))[1:] == [
        (120, 20),
        (150, 20),
        (180, 20),
    ]


@pytest.mark.parametrize(("stacks", "ticks"), [(1, [30, 60, 90, 120]), (2, [30, 45, 60, 75, 90, 105])])
def test_timers_stack_and_past_that_the_oldest_runs_again(watch, stacks, ticks):
    rows = [
        ability(
            "timer",
            on="hit",
            target="other",
            name="t",
            delay=1,
            period=1,
            seconds=3,
            stacks=stacks,
            limit=3 if stacks == 1 else 2,
        ),
        coin("timer", timer="t"),
    ]
    interval = 0.5 if stacks == 2 else 0.7  # the third hit, on tick 42, leaves three more beats
    assert watch(spec([striker(*rows, interval=interval)], [dummy()]), 200).ticks("coins") == ticks


def test_what_is_lent_ends_with_the_skill(watch):
    lent = (
        ability(
            "modify", on="skill_start", target="all_allies", stat="attack", amount=50, until_skill_ends=True
        ),
        ability("timer", on="skill_start", name="t", delay=1, period=1, seconds=9, until_skill_ends=True),
    )
    lender = unit(kit(*lent, coin("timer", timer="t"), skill=SECOND_LONG), (11, 1))
    field = watch(spec([lender, striker()], [dummy()]), 91)
    assert (field.amounts("damage"), field.ticks("coins")) == ([150, 150, 100, 100], [30])


@pytest.mark.parametrize(("by", "coins"), [("self", 1), ("ally", 2), ("side", 3), ("foe", 4), ("anyone", 7)])
def test_whose_triggers_are_heard(watch, by, coins):
    units = [striker(coin("attack", by=by)), striker(tile=(9, 1)), striker(tile=(9, 2))]
    assert watch(spec(units, [gunner() for _ in range(4)]), 1).coins == coins


def test_an_overheard_trigger_has_its_actor_and_the_actors_other(watch):
    rows = [
        flat("damage", 7, on="hurt", by="ally", target="other"),
        flat("heal", 30, on="hurt", by="ally", target="actor"),
    ]
    field = watch(spec([unit(kit(*rows)), unit(kit(taunt=1), (9, 1))], [gunner()]), 1)
    assert (field.foes_lost, field.units_lost) == ([7], [0, 70])


def test_damage_that_answers_damage_sets_off_no_more(watch):
    echo = flat("damage", 7, on="taken", target="other")
    field = watch(spec([striker(echo)], [dummy((9, 8), echo)]), 1)
    assert (field.foes_lost, field.units_lost) == ([100], [7])


def test_followers_share_a_roll_and_its_targets(watch):
    rows = [
        flat("damage", 1, on="interval", period=0.1, target="random_foes", count=1, chance=50),
        flat("damage", 1000, on="interval", period=0.1, target="same", follows="fired"),
        coin("interval", period=0.1, follows="missed"),
    ]
    field = watch(spec([unit(kit(*rows))], [dummy(health=10**6), dummy(health=10**6)]), 301)
    fired = [lost / 1001 for lost in field.foes_lost]
    assert all(each == int(each) > 10 for each in fired)
    assert sum(fired) + field.coins == 100


def test_of_a_group_only_the_strongest_holds_and_labels_keep_equal_rows_apart(watch):
    def attack_with(*rows):
        givers = [unit(kit(row), (9, column)) for column, row in enumerate(rows)]
        return stat(watch(spec([striker(), *givers], [dummy()]), 9).unit(), "attack")

    def aura(amount, **fields):
        return ability("modify", target="all_allies", stat="attack", amount=amount, **fields)

    assert attack_with(aura(10, group="g"), aura(30, group="g"), aura(5)) == 135
    assert (attack_with(aura(10), aura(10)), attack_with(aura(10, label="a"), aura(10, label="b"))) == (
        110,
        120,
    )
