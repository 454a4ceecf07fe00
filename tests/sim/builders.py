"""Small battles to work out by hand.

The field is rows 9 to 12, columns 0 to 10, all road. Enemies walk row 9 from column 10 to column 0. At move
speed 2 that is a tile a second, or 30 ticks.
"""

import tomllib
from pathlib import Path

import msgspec

from sim.abilities import Ability, DamageType
from sim.grid import COLUMNS, Facing
from sim.kits import Attack, Kit, Stats
from sim.spec import BattleRules, BattleSpec, FieldKind, PlayerSpec, Route, Spawn, UnitSpec

_RULES_FILE = Path(__file__).parents[2] / "data" / "battle.toml"
RULES = msgspec.convert(tomllib.loads(_RULES_FILE.read_text())["battle"], BattleRules)

LANE = Route(start=(9, 10), end=(9, 0))
UNARMED = Attack(damage=DamageType.NONE)
WHOLE_FIELD = ("#" * 21,) * 3 + ("#" * 10 + "@" + "#" * 10,) + ("#" * 21,) * 3


def tile_map(*rows):
    """Walls around these rows, of which the last is row 9."""
    wall = "#" * COLUMNS
    return (wall,) * (10 - len(rows)) + tuple(row.ljust(COLUMNS, "#") for row in rows) + (wall,) * 9


OPEN_FIELD = tile_map(*["." * 11] * 4)


def ability(effect, **fields):
    """Takes words as a pack file has them: `ability("damage", on="hit", target="other", amount=50)`."""
    names = dict(zip(Ability.__struct_fields__, Ability.__struct_encode_fields__, strict=True))
    return msgspec.convert(
        {"effect": effect} | {names[name]: value for name, value in fields.items()}, Ability
    )


def kit(*abilities, weapon=UNARMED, **fields):
    """Stats and the kit's own fields, mixed. Without a `weapon` it does not attack."""
    stats = {name: fields.pop(name) for name in Stats.__struct_fields__ if name in fields}
    return Kit(stats=Stats(**{"health": 1000} | stats), attack=weapon, abilities=abilities, **fields)


def reaching(damage=DamageType.PHYSICAL, **fields):
    """An attack that covers the field. It lands at once unless it is `ranged`."""
    return Attack(damage=damage, range=WHOLE_FIELD, **fields)


def unit(unit_kit, tile=(10, 5), facing=Facing.RIGHT, **fields):
    """Its uid comes from its tile: 1005 for (10, 5)."""
    return UnitSpec(uid=tile[0] * 100 + tile[1], key="unit", kit=unit_kit, tile=tile, facing=facing, **fields)


def foe(foe_kit, tile=None, tick=0, route=LANE, **fields):
    """An enemy of a wave, which starts on `tile` if one is given."""
    return foe_kit, msgspec.structs.replace(route, start=tile or route.start), {"tick": tick} | fields


def spec(units=(), foes=(), *, kits=None, layers=None, own=(), rules=None, **fields):
    """Enemy n has kit "foe<n>", before any other `kits`. `own` is the player's abilities."""
    defaults = {
        "kind": FieldKind.NORMAL,
        "seed": 1,
        "rules": msgspec.structs.replace(RULES, **rules or {}),
        "tiles": OPEN_FIELD,
        "players": (PlayerSpec(seat=0, units=tuple(units), layers=layers or {}, abilities=tuple(own)),),
        "kits": {f"foe{n}": entry[0] for n, entry in enumerate(foes)} | (kits or {}),
        "routes": tuple(route for _, route, _ in foes),
        "spawns": tuple(Spawn(kit=f"foe{n}", route=n, **entry[2]) for n, entry in enumerate(foes)),
        "time_limit": 0 if fields.get("kind") is FieldKind.BOSS else 3000,
    }
    return BattleSpec(**defaults | fields)


def skirmish(seed=1):
    """A blocker and an archer against ten walkers, with kills and leaks, and chance in play."""
    stun = ability("status", on="hit", target="other", status="stun", seconds=1, chance=30)
    blocker = kit(weapon=Attack(), health=3000, attack=150, defence=50, block=1)
    archer = kit(stun, weapon=reaching(ranged=True), attack=200)
    walker = kit(weapon=Attack(), health=1200, attack=120, move_speed=2)
    foes = [foe(walker, tick=60 * n) for n in range(10)]
    return spec([unit(blocker, (9, 4)), unit(archer, (11, 3))], foes, seed=seed)


def dummy(tile=(9, 8), *abilities, **fields):
    """An enemy that stands still, with 10,000 health."""
    return foe(kit(*abilities, **{"health": 10_000} | fields), tile)


def striker(*abilities, tile=(10, 5), **fields):
    """An operator that deals 100 anywhere on ticks 0, 30, 60 and so on."""
    return unit(kit(*abilities, **{"weapon": reaching(), "attack": 100} | fields), tile)


def gunner(tile=(9, 8), *abilities, **fields):
    """A dummy that deals 100 anywhere on ticks 0, 30, 60 and so on."""
    return dummy(tile, *abilities, **{"weapon": Attack(radius=20), "attack": 100} | fields)


def coin(on, **fields):
    """Counts a trigger in the player's coins."""
    return ability("coins", on=on, amount=1, **fields)


def flat(effect, amount, **fields):
    return ability(effect, amount=amount, basis="flat", **{"damage": "true"} | fields)


def afflict(status, seconds=2, **fields):
    """Puts a status on its holder as it deploys."""
    return ability("status", on="deploy", status=status, seconds=seconds, **fields)
