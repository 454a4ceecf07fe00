"""A two-round match with one field of each kind, in which every battle is known beforehand.

Seats 0 and 1 face their archers down the lane and stop all five grunts. Seats 2 and 3 face away and leak
them, so the first two fight a unite field, where some get through again. Then comes the boss, whose escort
cannot be seen and leaks. Each battle lasts about forty game seconds.
"""

import asyncio

import msgspec
import tomli_w

from rules.match.intents import Buy, Destination, InfoReady, Move, PickBand, Ready
from rules.state.phases import Phase
from sim.grid import Facing
from tests.rules.tiny import every_mode, operator, tiny_pack

SPLIT = {"effect": "summon", "on": "death", "kit": "mule", "amount": 2}
GAIN = {"effect": "layers", "on": "kill", "bond": "wind", "amount": 1, "limit": 20}
AHEAD = ["#" * 16] * 3 + ["@" + "#" * 15] + ["#" * 16] * 3


def write_pack(folder, rounds=1):
    """`rounds` is the number before the boss."""
    unite = {
        "actions": [{"slot": slot, "route": "lane", "delay": 25} for slot in ("normal", "flying_normal")]
    }
    boss = {"actions": [{"enemy": "king", "route": "throne"}, {"enemy": "ghost", "route": "boss_left"}]}
    archer = operator("Archer", 1, ["wind"], role="sniper", attack={"ranged": True, "range": AHEAD})
    archer |= {
        "stats": {"health": 1000, "attack": 250},
        "talent": {"name": "T", "text": "T.", "abilities": [GAIN]},
        "copies": 50,
    }
    pack = tiny_pack(
        match={
            "timers": {
                "briefing": 600,
                "bandTurn": 600,
                "battleCheck": 0.5,
                "roundStart": 0.5,
                "afterCombat": 0.5,
                "settle": 0.5,
            }
        },
        operators={"archer": archer},
        bonds={"wind": {"thresholds": [1]}},
        enemies={
            "grunt": {"abilities": [SPLIT]},
            "mule": {"stats": {"health": 100}},
            "ghost": {
                "name": "Ghost",
                "stats": {"health": 1000, "moveSpeed": 2},
                "abilities": [{"effect": "status", "status": "stealth"}],
            },
        },
        templates={
            "round": {"actions": [{"enemy": "grunt", "count": 5, "interval": 9, "route": "lane"}]},
            **dict.fromkeys(("unite_single", "unite_pair"), unite),
            **dict.fromkeys(("boss_single", "boss_pair"), boss),
        },
        leaders={"king": {"pool": {"FUNNY": 20_000}}},
        modes=every_mode(hiddenRound=False, prepSeconds=[300] * (rounds + 1), trophies=[0] * (rounds + 2)),
        modeWaves=every_mode(templates=["round"] * rounds, combatSeconds=[40] * rounds),
    )
    tables = msgspec.to_builtins(
        msgspec.structs.replace(pack, operators={"archer": pack.operators["archer"]})
    )
    folder.mkdir(exist_ok=True)
    (folder / "scripted.toml").write_text(tomli_w.dumps(tables))
    return folder


async def view(client, wanted):
    return await client.until(lambda: client.public if client.public and wanted(client.public) else None)


async def reach_prep(client):
    await client.request(InfoReady())
    drafting = await view(client, lambda public: public.draft and public.draft.turn == client.player_id)
    await client.request(PickBand(drafting.draft.options[0]))
    await view(client, lambda public: public.phase is Phase.PREP)
    await client.until(lambda: client.private and client.private.funds)


async def take_position(client):
    await reach_prep(client)
    await client.request(Buy(0))
    (archer,) = filter(None, client.private.hand)
    facing = Facing.RIGHT if client.seat < 2 else Facing.LEFT
    await client.request(Move(archer.uid, Destination("board", 11, 4), facing))
    await client.request(Ready())


async def play_through(client):
    await take_position(client)
    await view(client, lambda public: (public.phase, public.round) == (Phase.PREP, 2))
    await client.request(Ready())
    return await client.until(lambda: client.result)


async def play_all(clients):
    return await asyncio.gather(*map(play_through, clients))
