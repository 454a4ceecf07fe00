"""Battles that give any fighter a chance to show each of its parts."""

from msgspec.structs import replace

from rules.pack.fighters import fighter_kit, form_of, summon_kit, talents_of
from rules.pack.roster import OperatorClass
from sim.abilities import DamageType
from sim.battle import Battle
from sim.grid import Facing
from sim.kits import Attack, Charging, Rank, Skill, SkillKind
from sim.start import starting_record
from tests.sim.builders import ability, flat, foe, kit, reaching, spec, tile_map, unit

FULL_POTENTIAL = 6
FACTIONS = ("abyssal", "karlan", "kazimierz", "laterano", "rhine", "siracusa")
KINDS = ("sarkaz", "seamonster", "wildanimal")
TILES = tile_map("." * 11, "." * 11, "....^...##.", "." * 11)


def ally(*abilities, charging=Charging.TIME, **fields):
    """Of every class and faction, with a skill that deals more damage."""
    bonus = ability("modify", stat="attack", amount=50)
    skill = Skill(kind=SkillKind.AMMUNITION, charging=charging, cost=12, ammunition=3, abilities=(bonus,))
    tags = ("operator", "melee", *OperatorClass, *FACTIONS)
    stats = {"health": 4000, "attack": 150, "defence": 100, "cost": 0, "redeploy": 8, "weapon": reaching()}
    return kit(*abilities, skill=skill, tags=tags, **stats | fields)


def wave(strength, health):
    """Walkers of each sort, over two minutes."""

    def on_hit(effect, **fields):
        return ability(effect, on="hit", target="other", **fields)

    arts = Attack(damage=DamageType.ARTS, ranged=True, radius=4, targets=3)
    sorts = [
        kit(
            weapon=Attack(), health=health, attack=strength, defence=300, resist=30, move_speed=2, tags=KINDS
        ),
        kit(
            on_hit("status", status="stun", seconds=1, chance=20),
            weapon=arts,
            health=health,
            attack=strength // 3,
            move_speed=1,
        ),
        kit(
            ability("modify", stat="resist", mode="flat", amount=50, silenceable=True),
            weapon=Attack(),
            health=health // 8,
            attack=strength,
            move_speed=2,
            mass=1,
        ),
        kit(health=health, defence=200, move_speed=1.5, flying=True),
        kit(
            ability("status", status="stealth"),
            ability("modify", stat="dodge", amount=30),
            health=health,
            move_speed=1.5,
        ),
        kit(
            on_hit("element", element="decay", amount=150, basis="flat"),
            weapon=replace(arts, damage=DamageType.PHYSICAL),
            health=3 * health,
            attack=strength // 2,
            defence=500,
            move_speed=1,
            mass=3,
            rank=Rank.ELITE,
        ),
    ]
    return [foe(sorts[n % len(sorts)], tick=100 * (n - n % 2)) for n in range(36)]


def scenes(own, summons, kits):
    """`summons` are those that its player places. In most it is tougher and casts sooner than in a match."""
    burning = [flat("element", 250, on="hit", target="other", element=each) for each in ("burn", "decay")]
    chilling = ability("status", on="hit", target="other", status="cold", seconds=2, chance=50)
    drowsy = ability("status", on="hit", target="other", status="sleep", seconds=2, chance=10)
    medic = ally(weapon=reaching(DamageType.HEAL))
    helpers = [
        unit(ally(*burning, health=60_000), (11, 5)),
        unit(ally(chilling, drowsy, charging=Charging.HURT, health=40_000), (9, 4)),
        unit(ally(weapon=reaching(DamageType.ARTS)), (10, 6)),
        unit(replace(medic, tags=("operator",)), (11, 7)),
    ]
    wall = unit(ally(health=200_000, block=3), (9, 6))
    tough = ability("modify", stat="health", mode="multiply", amount=4000)
    eager = ability("modify", stat="skill_cost", mode="multiply", amount=25)
    hasty = ability("modify", stat="attack_speed", amount=300)
    doomed = unit(ally(flat("damage", 9999, on="interval", period=9)), (10, 6))
    lurker = foe(kit(health=10**6), (10, 5), tick=1500)
    for tile, extra, others, strength, health in (
        ((9, 5), (tough, eager), helpers, 1500, 30_000),
        ((10, 5), (tough, eager), [*helpers, wall], 700, 30_000),
        ((9, 5), (tough, eager), [*helpers, wall], 1500, 2500),
        ((9, 5), (tough,), [helpers[3], doomed], 1500, 4000),
        ((9, 5), (), helpers, 2000, 30_000),
        ((10, 4), (tough, eager, hasty), [unit(ally(block=3, health=200_000), (9, 9))], 700, 9000),
    ):
        holder = unit(replace(own, abilities=(*own.abilities, *extra)), tile)
        placed = [unit(each, (tile[0], 7), Facing.LEFT, owner=holder.uid) for each in summons[:1]]
        yield spec(
            [holder, *others, *placed],
            wave(strength, health) + ([] if extra else [lurker]),
            kits=kits,
            tiles=TILES,
            time_limit=4500,
        )


def scenes_of(pack, fighter, elite=True, skill=0, module=None):
    parts = (*talents_of(fighter, elite, module, FULL_POTENTIAL), form_of(fighter, elite).skills[skill])
    own = fighter_kit(fighter, elite, skill, module, FULL_POTENTIAL)
    placed = [summon_kit(pack.summons[key], elite) for part in parts for key in part.summons]
    called = {
        row.kit: summon_kit(pack.summons[row.kit], elite)
        for row in (*own.abilities, *own.skill.abilities)
        if row.kit
    }
    return scenes(own, placed, called)


def outcome(engine, battle_spec):
    """The result, and after each 20 seconds the deployment points, and how each unit stands."""
    battle = Battle(engine, starting_record(battle_spec))
    seen = []
    while not battle.finished:
        battle.play(battle.tick + 600)
        scene = battle.snapshot()
        seen.append((scene.points, [(each.id, each.x, each.health, each.comeback) for each in scene.units]))
    return battle.result(), seen


def differ(engine, these, those):
    return any(
        outcome(engine, one) != outcome(engine, other) for one, other in zip(these, those, strict=True)
    )
