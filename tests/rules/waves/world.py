"""A small enemy side with round numbers, so that the wave rules can be worked by hand."""

from msgspec.structs import replace

from rules.loading.load import load_pack
from rules.pack.world import Enemy, EnemyType, Slot, SlotWorth, SpawnAction, Template
from rules.waves import Opening, RoundEnemies, round_wave
from sim.abilities import Ability, Effect, Trigger
from sim.kits import Rank, Stats
from sim.spec import Route

MODE = "coop-NORMAL"
LOWER, UPPER = (9, 10), (12, 10)
ROUTES = {
    "lower": Route(start=LOWER, end=(9, 2)),
    "upper": Route(start=UPPER, end=(9, 2)),
    "air": Route(start=UPPER, end=(9, 2), diagonal=False),
    "far": Route(start=(9, 18), end=(9, 2)),
    "throne": Route(start=(3, 10), end=(2, 2)),
    "left": Route(start=(2, 10), end=(2, 2)),
    "right": Route(start=(5, 10), end=(2, 18)),
}


def enemy(health, **fields):
    stats = {name: fields.pop(name) for name in Stats.__struct_fields__ if name in fields}
    return Enemy(name="test", stats=Stats(health=health, **stats), **fields)


def splits_into(kit):
    return (Ability(on=Trigger.DEATH, effect=Effect.SUMMON, kit=kit, amount=2),)


ENEMIES = {
    "grunt": enemy(1000, move_speed=1),
    "brute": enemy(2000, rank=Rank.ELITE),
    "champion": enemy(4000, rank=Rank.ELITE),
    "gnat": enemy(500, flying=True),
    "hawk": enemy(1000, flying=True),
    "prize": enemy(1000),
    "boss": enemy(50_000, attack=1000, move_speed=1, rank=Rank.LEADER),
}
WALKERS = RoundEnemies(type=EnemyType.SPECIAL, normal="grunt", elite="brute", special="champion")
FLYERS = RoundEnemies(type=EnemyType.FLY, normal="gnat", elite="hawk", special="hawk")


def action(who, count=1, delay=0, interval=1, route="lower"):
    named = {"slot": Slot(who)} if who in list(Slot) else {"enemy": who}
    return SpawnAction(**named, count=count, delay=delay, interval=interval, route=route)


def pack_with(*actions, pair=(), **enemies):
    """Every slot is worth 1,000. These actions are every template, but for those that `pair` replaces."""
    pack = load_pack()
    counts = replace(pack.waves.counts, slots=dict.fromkeys(Slot, SlotWorth(power=1000)))
    templates = {
        name: Template(actions=tuple(pair) if pair and name.endswith("_pair") else actions)
        for name in pack.templates
    }
    waves = replace(pack.waves, counts=counts)
    return replace(pack, waves=waves, templates=templates, routes=ROUTES, enemies=ENEMIES | enemies)


def opening(pick=WALKERS, **fields):
    defaults = {"stage": "gatehouse", "types": (), "picks": (pick,) * 15}
    return Opening(**defaults | {"leader": "furnace_king", "hidden_leader": "world_root"} | fields)


def wave_of(pack, pick=WALKERS, round=1, players=1):
    return round_wave(pack, MODE, opening(pick), round, players)


def timetable(wave):
    """(game second, enemy) for each spawn."""
    return [(spawn.tick / 30, spawn.kit) for spawn in wave.spawns(0)]


def routes_taken(wave, kit):
    return {wave.routes[spawn.route] for spawn in wave.spawns(0) if spawn.kit == kit}
