"""The stats, statuses and effects beyond plain damage, healing and control."""

import pytest

from sim.abilities import DamageType
from sim.kernel.codes import Presence
from sim.kits import Attack, Casting, Skill, SkillKind
from tests.sim.builders import (
    ability,
    afflict,
    coin,
    dummy,
    flat,
    foe,
    gunner,
    kit,
    reaching,
    spec,
    striker,
    unit,
)
from tests.sim.watch import stat, statuses

SCRATCH = flat("damage", 400, on="deploy")
ROUNDS = Skill(kind=SkillKind.AMMUNITION, cost=99, initial=99, ammunition=2, abilities=(coin("attack"),))


def change(name, amount, mode="flat", **fields):
    return ability("modify", stat=name, amount=amount, mode=mode, **fields)


def once(effect, **fields):
    """On tick 30."""
    return ability(effect, on="interval", period=1, limit=1, **fields)


@pytest.mark.parametrize(
    ("damage", "own", "theirs", "dealt"),
    [
        ("physical", [change("pierce_defence", 25)], [], 85),
        ("arts", [change("pierce_resist", 30)], [], 80),
        ("physical", [change("attack_scale", 200, "multiply")], [], 160),
        ("physical", [], [change("damage_cut", 15)], 45),
        (
            "physical",
            [change("attack", 300, "set"), change("attack", 200, "set"), change("attack", 10, "percent")],
            [],
            290,
        ),
        ("physical", [change("attack", 5, "share", basis="health")], [], 110),
        ("elemental", [], [change("elemental_taken", 20)], 120),
        ("weakness", [], [], 60),
        ("weakness", [], [change("defence", 30)], 50),
        ("physical", [ability("convert", damage="true")], [], 100),
        ("physical", [ability("convert", damage="true", when="other_flying")], [], 60),
        ("physical", [], [change("physical_dodge", 100)], 0),
        ("arts", [], [change("physical_dodge", 100)], 50),
        ("arts", [], [change("arts_dodge", 100)], 0),
        ("physical", [change("miss", 100)], [], 0),
        ("physical", [ability("status", status="unerring")], [change("dodge", 100)], 60),
        ("physical", [], [ability("status", status="untargetable")], 0),
        ("physical", [], [ability("status", status="camouflage"), ability("status", status="revealed")], 0),
    ],
)
def test_a_blow_of_100_on_40_defence_and_50_resist(watch, damage, own, theirs, dealt):
    battle = spec(
        [striker(*own, weapon=reaching(DamageType(damage)))], [dummy((9, 8), *theirs, defence=40, resist=50)]
    )
    assert watch(battle, 31).foes_lost == [2 * dealt]


@pytest.mark.parametrize(
    ("amount", "mode", "ticks"), [(-0.5, "flat", [0, 45]), (-50, "percent", [0, 30]), (0.5, "set", [0, 15])]
)
def test_the_interval_is_a_stat(watch, amount, mode, ticks):
    assert (
        watch(spec([striker(change("interval", amount, mode), interval=2)], [dummy()]), 50).ticks("attack")[
            :2
        ]
        == ticks
    )


def test_splash_and_chains_have_their_own_shares(watch):
    rows = [change("splash_damage", 40, "set"), change("chain_damage", 90, "set")]
    foes = [dummy((9, 2)), dummy((9, 3)), dummy((10, 3))]
    assert watch(spec([striker(*rows, weapon=reaching(splash=1))], foes), 1).foes_lost == [100, 40, 0]
    assert watch(spec([striker(*rows, weapon=reaching(chain=2))], foes), 1).foes_lost == [100, 90, 81]


def test_only_poison_and_timers_linger(watch):
    rows = [
        ability("timer", on="hit", target="other", name="t", limit=1),
        flat("damage", 10, on="timer", timer="t", target="other"),
    ]
    battle = spec(
        [striker(*rows)],
        [
            dummy(
                (9, 8),
                change("lingering_taken", 100),
                afflict("poison", amount=20, basis="flat", damage="true"),
            )
        ],
    )
    assert watch(battle, 31).amounts("damage") == [100, 20, 40, 100]


def test_healing_is_raised_by_its_giver_and_refused_by_the_unhealable(watch):
    medic = striker(change("healing_dealt", 50), weapon=reaching(DamageType.HEAL, targets=2))
    loner = kit(SCRATCH, ability("status", status="unhealable"), regeneration=10)
    assert watch(
        spec([medic, unit(kit(SCRATCH), (9, 1)), unit(loner, (9, 2))], [dummy()]), 31
    ).units_lost == [0, 100, 390]


def test_a_loss_ignores_shields_and_the_undying_keep_one(watch):
    loss = [flat("shield", 500, on="deploy"), flat("lose", 300, on="interval", period=1)]
    units = [unit(kit(*loss)), unit(kit(*loss, ability("status", status="undying"), health=200), (9, 1))]
    assert watch(spec(units, [dummy()]), 61).units_lost == [600, 199]


def test_a_guard_cancels_whole_hits_up_to_its_cap(watch):
    guards = [ability("guard", on="deploy", name="g", amount=amount, cap=3) for amount in (2, 2)]
    field = watch(spec([unit(kit(*guards))], [gunner()]), 121)
    assert field.ticks("damage") == [90, 120]


def test_a_named_shield_is_topped_up_to_its_cap_and_worn_down(watch):
    rows = [
        flat("shield", 300, on="interval", period=1, name="s", cap=50, limit=2),
        flat("shield", -120, on="interval", period=3, name="s"),
    ]
    battle = spec([unit(kit(*rows))], [dummy()])
    assert [watch(battle, tick).unit().shield for tick in (31, 61, 91)] == [300, 500, 380]


@pytest.mark.parametrize(
    ("own", "theirs", "tick"),
    [
        ([], [], 90),
        ([change("element_dealt", 100)], [], 30),
        ([], [change("element_taken", -20)], 120),
        ([], [flat("ward", 500, on="deploy")], 150),
        ([], [flat("soothe", 250, on="interval", period=1.5, limit=1)], 120),
    ],
)
def test_when_a_gauge_bursts_at_250_a_second(watch, own, theirs, tick):
    burner = striker(flat("element", 250, on="hit", target="other", element="burn"), *own)
    assert watch(spec([burner], [dummy((9, 8), *theirs)]), 160).ticks("burst") == [tick]


@pytest.mark.parametrize(
    ("row", "seconds"), [(change("status_time", -50), 1), (ability("status", status="unshakable"), 0)]
)
def test_resistance_shortens_what_hinders(watch, row, seconds):
    assert watch(spec([striker(row, afflict("stun"))], [dummy()]), 90).ticks("attack")[0] == 30 * seconds


def test_a_cleanse_can_name_one_status(watch):
    rows = [afflict("bind", 9), afflict("silence", 9), once("cleanse", name="bind")]
    assert statuses(watch(spec([unit(kit(*rows))], [dummy()]), 31).unit()) == {"silence"}


def test_sluggish_levitate_and_fear_move_a_walker(watch):
    def column(status):
        walker = kit(once("status", status=status, seconds=1), move_speed=2)
        return round(watch(spec([], [foe(walker, (9, 8))]), 60).foe().x / 1000, 1)

    assert [column(status) for status in ("sluggish", "levitate", "fear")] == [6.8, 7, 8]


def test_the_levitated_are_out_of_a_blades_reach_until_they_land(watch):
    assert watch(spec([striker()], [dummy((9, 8), afflict("levitate"))]), 90).ticks("attack")[0] in range(
        60, 64
    )


def test_trembling_stops_only_the_blocked_and_paralysis_one_attack(watch):
    blocker = unit(kit(block=1, health=9000), (9, 8))
    for tile, status, ticks in (
        ((9, 8), "tremble", [60]),
        ((9, 2), "tremble", [0, 30, 60]),
        ((9, 2), "paralysis", [30, 60]),
    ):
        assert watch(spec([blocker], [gunner(tile, afflict(status))]), 61).ticks("attack") == ticks


def test_ammunition_is_a_stat_and_can_be_reloaded(watch):
    last_round = ability(
        "reload", on="ammunition", amount=2, limit=1, requires=[{"measure": "ammunition", "below": 1}]
    )
    shots = [
        watch(spec([striker(*rows, skill=ROUNDS)], [dummy()]), 300).coins
        for rows in ([], [change("ammunition", 50, "percent")], [last_round])
    ]
    assert shots == [2, 3, 4]


def test_skills_can_be_cheapened_cast_and_ended(watch):
    skill = Skill(
        kind=SkillKind.TIMED, casting=Casting.FULL, cost=4, seconds=9, abilities=(coin("skill_end"),)
    )
    assert watch(spec([unit(kit(change("skill_cost", -50, "percent"), skill=skill))], [dummy()]), 99).ticks(
        "skill"
    ) == [60]
    field = watch(
        spec(
            [unit(kit(once("cast"), ability("end_skill", on="interval", period=2), skill=skill))], [dummy()]
        ),
        99,
    )
    assert (field.ticks("skill"), field.ticks("coins")) == ([30], [60])


def test_a_strike_is_a_whole_attack(watch):
    holder = striker(once("strike", target="all_foes", times=2), coin("hit"), weapon=Attack(hits=3))
    field = watch(spec([holder], [dummy()]), 31)
    assert (field.foes_lost, field.coins) == ([600], 2)


def test_the_withdrawn_neither_fall_nor_leak_and_can_be_called_back(watch):
    units = [
        unit(kit(once("withdraw"), coin("death")), owner=901),
        unit(kit(ability("redeploy", on="interval", period=2, target="summons")), (9, 1)),
    ]
    battle = spec(units, [dummy((9, 8), ability("withdraw", on="interval", period=3))])
    assert [watch(battle, tick).unit().presence for tick in (31, 61)] == [Presence.DOWN, Presence.STANDING]
    result = watch(battle).result
    assert (result.tick, result.counters.killed, result.counters.leaks, result.players[0].coins) == (
        91,
        0,
        0,
        0,
    )


def test_a_unit_moves_with_its_range_and_its_block_and_goes_home(watch):
    rows = [once("move", target="all_foes"), ability("move", on="interval", period=3)]
    battle = spec([striker(*rows, weapon=Attack(), block=1)], [dummy((9, 8))])
    away, home = watch(battle, 60), watch(battle, 150)
    assert ((away.unit().x, away.unit().y), away.foe().blocker) == ((8000, 9000), away.unit().id)
    assert ((home.unit().x, home.unit().y), home.foe().blocker, home.foes_lost) == ((5000, 10000), -1, [200])


def test_fetching_pushing_along_a_facing_and_extra_force(watch):
    def place(*rows):
        figure = watch(spec([unit(kit(*rows))], [dummy((9, 6))]), 31).foe()
        return figure.x, figure.y

    push = once("push", target="all_foes", along_facing=True)
    assert place(once("fetch", target="all_foes")) == (5000, 10000)
    assert (place(push), place(push, change("force", 1))) == ((6750, 9000), (7500, 9000))


def test_health_is_swapped_and_evened_out_by_share(watch):
    def lost(effect, target):
        return watch(
            spec(
                [unit(kit(once(effect, target=target, radius=9), health=3000)), unit(kit(SCRATCH), (9, 1))],
                [dummy()],
            ),
            31,
        ).units_lost

    assert (lost("swap_health", "allies_near"), lost("balance", "all_allies")) == ([1200, 0], [300, 100])


def test_a_summon_comes_only_within_the_abilitys_range(watch):
    row = ability("summon", on="deploy", kit="pet", amount=9, range=["#@#"])
    field = watch(spec([unit(kit(row))], [dummy()], kits={"pet": kit(attack=1)}), 1)
    assert sorted(each.x for each in field.scene.units if stat(each, "attack")) == [4000, 6000]
