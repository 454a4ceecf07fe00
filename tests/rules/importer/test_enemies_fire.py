"""Every ability of every official enemy changes how some battle goes."""

from functools import cache
from itertools import islice, product

from msgspec.structs import replace

from referee.authority.bounds import Limits
from referee.protocol.battle import Result
from rules.loading.holders import held_by
from rules.pack.reading import narrowed
from rules.waves.scaling import with_offspring
from sim.abilities import DamageType, Measure, Requirement
from sim.battle import run
from sim.kits import Attack, Kit, Rank
from sim.spec import FieldKind
from sim.start import starting_record
from tests.sim.builders import ability, flat, foe, kit, reaching, spec, tile_map, unit

NEVER = Requirement(measure=Measure.PHASE, at_least=99)
GROUND = tile_map("...........", "...........", ".......^...", "...........")
WATER = tile_map("...........", "...........", ".......^...", "wwwwwwwwwww")
# Whom some abilities need beside them.
COMPANIONS = (
    "1174_duholy",
    "1175_dushdo_2",
    "10067_ftsjc",
    "10065_ftzlc",
    "1121_lifbos_2",
    "1513_dekght",
    "9018_actrpa",
)
COUNTS_HARM = [
    ability("coins", on=on, scales=[{"measure": "amount", "by": 1}]) for on in ("taken", "element")
]
TRICKS = (
    ability("status", on="hit", target="other", status="stun", seconds=1, every=9),
    ability("status", on="hit", target="other", status="slow", amount=30, seconds=1, every=5),
    ability("push", on="hit", target="other", amount=6, every=7),
    flat("element", 10, on="hit", target="other", element="burn", every=4),
    flat("heal", 50, on="interval", period=4, target="all_allies"),
)


@cache
def board(attack, tricks, health):
    def operator(tile, weapon, *abilities, **fields):
        stats = {"health": health + tile[1], "attack": attack, "defence": 100, "redeploy": 9} | fields
        return unit(kit(*COUNTS_HARM, *abilities, weapon=weapon, **stats), tile)

    return (
        operator((9, 6), Attack(range=("@#",)), *TRICKS * tricks, block=4),
        operator((9, 3), Attack(range=("@#",)), block=2),
        operator((10, 6), reaching(DamageType.ARTS, ranged=True, targets=3), *TRICKS * tricks),
        operator((10, 7), reaching(ranged=True, targets=3), interval=0.7),
        operator((10, 9), reaching(ranged=True), interval=1.3),
    )


def battles(pack, key):
    """Against weak and strong boards, alone and in company. The first ones are those that show most."""
    enemy = pack.enemies[key]
    health, defence = enemy.stats.health, enemy.stats.defence
    walker = kit(weapon=Attack(), health=health // 2 + 500, attack=300, defence=50, move_speed=0.9)
    companies = ([], [key, "walker", "walker"], *([f"enemy_{name}"] * 6 for name in COMPANIONS))
    attacks = (defence + 20 + health // 160, 20, 0, health // 300 + 1, defence + health // 30)
    for company, attack, hardy, tricks in product(companies, attacks, (True, False), (False, True)):
        names = with_offspring(pack, [each for each in (key, *company) if each != "walker"])
        kits = {name: narrowed(Kit, pack.enemies[name]) for name in names} | {"walker": walker}
        units = board(attack, tricks, 200_000 if hardy else 1500)
        start = None if enemy.stats.move_speed else (9, 6)
        base = spec(units, [foe(walker, start)], tiles=WATER if tricks else GROUND, time_limit=9000)
        spawns = [
            replace(base.spawns[0], kit=name, tick=10 * place**3)
            for place, name in enumerate((key, *company))
        ]
        base = replace(base, spawns=tuple(spawns), rules=pack.battle, kits=kits)
        yield (
            replace(base, kind=FieldKind.BOSS, pool=health, time_limit=33_000)
            if enemy.rank is Rank.LEADER
            else base
        )


def is_neutral(row):
    """The tables' own number makes it so: times 1, or one target."""
    return (row.mode, row.amount) in (("multiply", 100), ("set", 1))


def without(holder, place):
    """The ability stays in its place, for those that follow it, but never holds."""

    def stilled(abilities, index):
        return tuple(
            replace(each, requires=(*each.requires, NEVER)) if number == index else each
            for number, each in enumerate(abilities)
        )

    skill = holder.skill and replace(
        holder.skill, abilities=stilled(holder.skill.abilities, place - len(holder.abilities))
    )
    return replace(holder, abilities=stilled(holder.abilities, place), skill=skill)


def idle_abilities(engine, pack, key):
    enemy = pack.enemies[key]
    idle = {place: row for place, row in enumerate(held_by(enemy)) if not is_neutral(row)}
    for battle in battles(pack, key):
        if not idle:
            break
        whole = run(engine, starting_record(battle)).result
        for place in list(idle):
            changed = replace(battle, kits=battle.kits | {key: without(battle.kits[key], place)})
            if run(engine, starting_record(changed)).result != whole:
                del idle[place]
    return [
        f"{key}[{place}]: {each.on} {each.effect} {each.stat or each.status or each.name}"
        for place, each in idle.items()
    ]


def test_every_ability_changes_an_outcome(kernel, official_pack):
    keys = [key for key, enemy in official_pack.enemies.items() if key.startswith("enemy_")]
    assert len(keys) > 200
    assert [text for key in keys for text in idle_abilities(kernel.engine, official_pack, key)] == []


def test_no_honest_battle_of_any_enemy_is_out_of_bounds(kernel, official_pack):
    for key in official_pack.enemies:
        for battle in islice(battles(official_pack, key), 0, 20, 3):
            timeline = run(kernel.engine, starting_record(battle))
            end = timeline.checkpoints[-1]
            claim = Result(
                battle_id="b", epoch=1, sim_id="s", tick=end.tick, digest="0" * 16, result=timeline.result
            )
            assert Limits(battle).check(claim, timeline.checkpoints[0].counters) is None, key
