"""Every part of every official bond, item, band, trait and card changes how some round goes.

Rounds are drawn at random, with what the entry names, until taking each part away has changed one.
"""

import os
import re
from random import Random

import msgspec
import pytest
from msgspec.structs import replace

from rules.match import intents
from rules.match.inputs import Act
from rules.pack.roster import Family, ItemKind
from rules.player import board, cards, terrain
from rules.state.phases import Phase
from sim.abilities import DamageType
from sim.battle import run
from sim.grid import Facing
from sim.kits import Attack, Rank
from sim.spec import FieldKind
from sim.start import starting_record
from tests.rules.harness import Table
from tests.sim.builders import ability, afflict, flat

# One entry in this many is tried.
STRIDE = int(os.environ.get("REFEREE_SWEEP_STRIDE", "8"))
MOST_ROUNDS = 1500
NEVER = {"measure": "phase", "atLeast": 99}
SWITCHES = ("bounty", "harmony", "joinsCores", "gainRepeats", "keepsFunds", "lendsBonds")
COUNTS_HARM = ability("coins", on="taken", scales=[{"measure": "amount", "by": 1}])
HELPS = (ability("charge", on="interval", period=1, amount=30), afflict("stealth", 4))
STUNS = ability("status", on="hit", target="other", status="stun", seconds=1, every=3)
SMOULDERS = flat("damage", 20, on="interval", period=3, damage="elemental")
SUFFERS = tuple(
    ability("status", on="interval", period=period, status=status, seconds=1.5)
    for period, status in ((11, "freeze"), (13, "sleep"), (17, "bind"))
)


def parts(tree, path=()):
    """The paths of an entry's abilities, effects and switches."""
    for key, value in tree.items() if isinstance(tree, dict) else enumerate(tree):
        if "eliteForm" in path and isinstance(value, dict) and value.get("key") == "price":
            continue  # no shop sells an elite
        if (path and path[-1] in ("abilities", "effects", "lasting")) or (not path and key in SWITCHES):
            yield (*path, key)
        if isinstance(value, dict | list | tuple):
            yield from parts(value, (*path, key))


def without(entry, path):
    """An ability stays in its place, for those that follow it, but never holds."""
    holder = tree = msgspec.json.decode(msgspec.json.encode(entry))
    for key in path[:-1]:
        holder = holder[key]
    if path[-2:-1] == ("abilities",):
        holder[path[-1]]["requires"] = [*holder[path[-1]].get("requires", ()), NEVER]
    else:
        del holder[path[-1]]
    return msgspec.convert(tree, type(entry))


class Round(Table):
    """Two players, of whom the first has the entry, from one prep to the next and its battle."""

    def __init__(self, pack, kind, key, text, seed):
        self.random = random = Random(seed)
        self.named = lambda keys: [each for each in keys if f'"{each}"' in text]
        band = key if kind == "bands" else random.choice([*self.named(pack.bands), pack.match.default_band])
        difficulty = "FUNNY" if kind == "cards" and seed % 3 == 2 else "HARD"
        super().__init__(pack, 2, difficulty=difficulty, seed=seed, bands=[band])
        self.state.drawn_bans = ()
        self.trail = [self.to_prep().holdings()]
        rounds = [int(each) for each in re.findall(r'"rounds":\[(\d+)', text) if each != "1"]
        self.state.round = random.choice(rounds or range(2, self.game.boss_round + 1)) - 1
        self.player.funds, self.player.shop.level = 90, random.randint(1, 5)
        self.player.layers = dict.fromkeys(pack.bonds, random.choice((0, 24, 49, 99, 199, 599)))
        self.player.tally.funds_spent = random.randrange(60)
        self.game.pair_up()
        self._line_up(kind, key)
        self._shop()
        self.player.funds = 20
        if kind == "cards" and cards.can_offer(self.game, pack.cards[key]):
            cards.apply_card(self.game, self.player, key, pack.cards[key])
            self._shop()
        for piece in self.player.deployed() if seed % 8 == 1 else ():
            self._try(intents.Sell(piece.uid))
        self._to_battle()
        while self.match.phase not in (Phase.PREP, Phase.RESULT):
            self.step()
        self._shop()
        self._to_battle()

    def _to_battle(self):
        while not (self.match.battles or self.match.finished):
            self.step()
        if self.match.battles:
            self.battle = self._hardened(self.spec())
        self.trail.append(self.holdings())

    def check(self):
        """A scene breaks the pool's accounts. So only a handler's fault counts."""
        assert not self.game.effects.errors

    def _line_up(self, kind, key):
        pack, random = self.pack, self.random
        bonds = [key] if kind == "bonds" else self.named(pack.bonds) or list(pack.bonds)
        bond = random.choice(bonds + list(pack.operators[key].bonds if kind == "operators" else ()))
        members = [each for each, operator in pack.operators.items() if bond in operator.bonds]
        team = random.sample(members, min(len(members), random.choice((1, 2, 3, 6, 9, 9))))
        team = [key] * (kind == "operators") + team + random.sample(list(pack.operators), 8)
        team[6] = team[random.choice((0, 6, 6, 6))]
        gear = [each for each, item in pack.items.items() if item.kind is ItemKind.EQUIPMENT]
        elites, self.player.deploy_cap = random.choice((0, 0.5, 0.9)), 9 if kind == "bonds" else 8
        for number, operator in enumerate(team[: 3 if random.random() < 0.25 else self.player.deploy_cap]):
            piece = self.give(operator, elite=random.random() < elites)
            if piece is None or piece.tile:
                continue
            if number or kind != "operators" or random.random() < 0.8:
                self._place(piece)
            own = [key] * (kind == "items" and number == 0)
            worn = own + random.choices(random.choice((self.named(pack.items) or gear, gear)), k=2)
            for item in worn[: random.randint(len(own), 2)]:
                self._use(item, piece)
        for operator in random.sample(list(pack.operators), random.choice((0, 3, 9))):
            self.give(operator)

    def _place(self, piece):
        tiles = [
            tile for tile in terrain.legal_tiles(self.game, self.player, piece) if not self.player.at(tile)
        ]
        tiles.sort(key=lambda tile: 2 * abs(tile[0] - 9) + abs(tile[1] - 5) + 4 * self.random.random())
        facing = self.random.choice((Facing.RIGHT, Facing.RIGHT, *Facing))
        for tile in tiles[:1]:
            board.move_to_tile(self.game, self.player, piece.uid, tile, facing)

    def _use(self, key, target):
        entry = self.pack.items[key]
        item = self.give(key, elite=bool(entry.elite_text) and self.random.random() < 0.4)
        if item and entry.kind is ItemKind.ART and target.tile:
            self._try(
                self.random.choice((intents.CastArt(item.uid, *target.tile), intents.Destroy(item.uid)))
            )
        elif item:
            self._try(intents.Equip(item.uid, target.uid))

    def _try(self, intent):
        self.match.apply(self.now, Act(0, intent))
        self.trail.append(self.holdings())

    def _shop(self):
        player = self.player
        self._try(intents.LevelUp())
        for _ in range(self.random.choice((1, 8))):
            self._try(intents.Refresh())
            self._try(intents.Buy(self.random.randrange(len(player.shop.slots) or 1)))
            for piece in [each for each in player.stored() if self.random.random() < 0.7][:2]:
                self._try(intents.Sell(piece.uid))
        self._try(intents.PickChoice(0, player.choice and player.choice.id))

    def holdings(self):
        """Without the mere presence of effects."""
        bare = [replace(each, lasting=[], counters={}, round_counters={}) for each in self.players]
        return msgspec.msgpack.encode(bare)

    def _hardened(self, spec):
        """The round's own wave, made sturdy, and able to bring out what needs harm or a status."""
        random = self.random
        health, attack = random.choice((3000, 20_000, 300_000)), random.choice((300, 1200, 6000))
        defence = random.choice((200, 900))
        weapon = Attack(radius=2.5, ranged=True, damage=random.choice((DamageType.PHYSICAL, DamageType.ARTS)))
        kits = {
            key: replace(
                kit,
                stats=replace(kit.stats, health=health, attack=attack, defence=defence, resist=30),
                attack=weapon,
                abilities=(*kit.abilities, STUNS, SMOULDERS, *SUFFERS),
                tags=(*kit.tags, "drone", "seamonster"),
            )
            for key, kit in spec.kits.items()
            if key in self.pack.enemies and kit.rank is not Rank.PART
        }
        first, helps = spec.players[0], random.choice(((), HELPS))
        units = [
            replace(each, kit=replace(each.kit, abilities=(*each.kit.abilities, COUNTS_HARM, *helps)))
            for each in first.units
        ]
        players = (replace(first, units=tuple(units)), *spec.players[1:])
        pool = 3_000_000 * (spec.kind is FieldKind.BOSS)
        return replace(
            spec, kits=spec.kits | kits, players=players, pool=pool, time_limit=spec.time_limit or 3000
        )


def idle_parts(engine, pack, kind, key):
    holder = getattr(pack, kind)[key]
    entry = holder.trait if kind == "operators" else holder
    text, tree = msgspec.json.encode(entry).decode(), msgspec.to_builtins(entry)

    def lacking(path):
        changed = without(entry, path)
        changed = replace(holder, trait=changed) if kind == "operators" else changed
        return replace(pack, **{kind: getattr(pack, kind) | {key: changed}})

    idle = {path: lacking(path) for path in parts(tree)}
    for seed in range(MOST_ROUNDS):
        if not idle:
            break
        whole = Round(pack, kind, key, text, seed)
        result = run(engine, starting_record(whole.battle)).result
        for path, other_pack in list(idle.items()):
            other = Round(other_pack, kind, key, text, seed)
            if other.trail != whole.trail or (
                other.battle != whole.battle and run(engine, starting_record(other.battle)).result != result
            ):
                del idle[path]
    return [f"{key}: {path}" for path in idle]


def entries(pack, kind):
    found = getattr(pack, kind)
    if kind == "operators":
        return list({repr(each.trait): key for key, each in found.items() if each.trait}.values())
    return [key for key, each in found.items() if kind != "cards" or each.family is not Family.SHOP]


@pytest.mark.parametrize("kind", ["bonds", "items", "bands", "operators", "cards"])
def test_every_part_changes_an_outcome(kernel, official_pack, kind):
    keys = entries(official_pack, kind)[::STRIDE]
    assert keys
    assert [text for key in keys for text in idle_parts(kernel.engine, official_pack, kind, key)] == []
