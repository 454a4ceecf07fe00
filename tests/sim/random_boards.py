"""Seeded specs that draw on every part of the ability language, on random ground."""

from msgspec.structs import replace

from sim.abilities import (
    Ability,
    Actor,
    Basis,
    Centre,
    Condition,
    DamageType,
    Effect,
    Element,
    Follows,
    Measure,
    Mode,
    Order,
    Requirement,
    Scale,
    Scaled,
    Stat,
    Status,
    Subject,
    Target,
    Trigger,
)
from sim.check import ability_problems
from sim.grid import Device, DeviceKind, Facing
from sim.kit_rows import BOND_MEASURES, NAMED_BY
from sim.kits import Attack, Casting, Charging, Kit, Preference, Rank, Skill, SkillKind, Stats
from sim.spec import BattleSpec, Carried, FieldKind, PlayerSpec, Route, RouteStep, Spawn, StepKind, UnitSpec
from tests.sim.builders import RULES, tile_map

# Golden digests rest on the number of choices in each draw.
ACTORS = tuple(each for each in Actor if each is not Actor.SQUAD)
NAMES = ("marked", "second")
BONDS = ("one", "two")
RANGES = (
    ("@#",),
    ("###", "@###", "###"),
    (".#.#", "#@##", ".#"),
    ("#####",) * 2 + ("##@##",) + ("#####",) * 2,
)
TILES = [(row, column) for row in range(9, 13) for column in range(11)]


class Boards:
    """`extreme` boards have eight operators at 999 layers, and numbers as large as a pack may hold."""

    def __init__(self, seed, extreme=False):
        self.seed = seed
        self.extreme = extreme
        self.state = seed

    def below(self, count):
        """A generator of its own, since golden digests rest on these draws."""
        self.state = (self.state * 6364136223846793005 + 1442695040888963407) % 2**64
        return (self.state >> 33) % count

    def pick(self, *choices):
        return choices[self.below(len(choices))]

    def size(self, *usual):
        return self.pick(*usual, 10**4, 10**8) if self.extreme else self.pick(*usual)

    def ability(self, summons):
        on = self.pick(*Trigger, *[Trigger.PASSIVE, Trigger.HIT, Trigger.INTERVAL] * 3)
        pacing = {
            "chance": self.pick(100, 100, 40),
            "every": self.pick(1, 1, 3),
            "limit": self.pick(0, 0, 2),
            "cooldown": self.pick(0, 0, 3),
        }
        effect = self.pick(*Effect, Effect.MODIFY, Effect.MODIFY, Effect.STATUS)
        is_count = effect is Effect.SUMMON
        drawn = Ability(
            effect=effect,
            on=Trigger.FATAL if effect is Effect.REVIVE else on,
            period=self.pick(0.5, 2, 5),
            when=self.pick(*Condition, *[Condition.ALWAYS] * 20),
            threshold=self.pick(1, 2, 50),
            when_status=self.pick(*Status),
            silenceable=self.pick(True, False),
            target=self.pick(*Target, *[Target.SELF] * 5),
            radius=self.size(1, 2.5),
            count=self.pick(1, 2) if is_count else self.pick(0, 1, 3),
            tag=self.pick(None, None, None, "marked"),
            amount=self.pick(1, 2) if is_count else self.size(1, 30, 150) * self.pick(1, 1, 1, -1),
            per_layer=0 if is_count else self.size(0, 0, 0.5),
            bond=self.pick(*BONDS),
            seconds=self.size(0, 0.5, 3),
            stacks=self.pick(1, 5),
            stat=self.pick(*Stat),
            mode=self.pick(*Mode),
            basis=self.pick(*Basis),
            damage=self.pick(DamageType.PHYSICAL, DamageType.ARTS, DamageType.TRUE),
            status=self.pick(*Status),
            element=self.pick(*Element),
            kit=self.pick(*summons) if is_count and summons else None,
            **({} if on is Trigger.PASSIVE else pacing),
        )
        drawn = self.refined(drawn)
        return self.ability(summons) if ability_problems(drawn) else drawn

    def reading(self):
        measure = self.pick(*Measure)
        words = [word.lower() for word in NAMED_BY[measure].__members__] if measure in NAMED_BY else NAMES
        name = self.pick(*(BONDS if measure in BOND_MEASURES else words))
        return {"measure": measure, "of": self.pick(*Subject, Subject.SELF, Subject.TARGET), "name": name}

    def requirements(self):
        bounds = ({}, {"below": 1}, {"at_least": 2}, {"below": 60})
        return tuple(
            Requirement(**self.reading(), **self.pick(*bounds), either=self.pick(True, False))
            for _ in range(self.pick(0, 0, 0, 1, 2))
        )

    def order(self):
        return Order(**self.reading(), lowest=self.pick(True, False)) if self.below(4) == 0 else None

    def refined(self, ability):
        """Counts stay small, or summons and strikes would fill every battle."""
        scale = Scale(
            **self.reading(),
            by=self.size(1, -0.5),
            changes=self.pick(*Scaled),
            end=self.pick(None, 3),
            step=self.pick(0, 2),
        )
        is_count = ability.effect in (Effect.SUMMON, Effect.STRIKE)
        return replace(
            ability,
            by=self.pick(*ACTORS, *[Actor.SELF] * 8),
            timer=self.pick(*NAMES) if ability.on is Trigger.TIMER else None,
            requires=self.requirements(),
            around=self.pick(*Centre, *[Centre.SELF] * 8),
            range=self.pick(None, None, None, *RANGES),
            first=self.order(),
            scales=(scale,) if self.below(4) == 0 and not is_count else (),
            times=self.pick(1, 1, 2),
            name=self.pick(None, "stun") if ability.effect is Effect.CLEANSE else self.pick(None, *NAMES),
            cap=self.size(0, 5),
            delay=self.pick(0, 1),
            group=self.pick(None, None, None, "marked"),
            until_skill_ends=self.below(5) == 0,
            along_facing=self.pick(True, False),
        )

    def abilities(self, most, summons):
        drawn = []
        for _ in range(self.below(most + 1)):
            drawn.append(self.ability(summons))
            follower = replace(
                drawn[-1], follows=self.pick(*Follows), target=self.pick(Target.SAME, Target.SELF)
            )
            if self.below(4) == 0 and not ability_problems(follower):
                drawn.append(follower)
        return tuple(drawn)

    def attack(self):
        return Attack(
            damage=self.pick(*DamageType, DamageType.PHYSICAL, DamageType.PHYSICAL, DamageType.ARTS),
            ranged=self.pick(True, False),
            range=self.pick(*RANGES),
            radius=self.pick(0, 2.5),
            prefer=self.pick(*Preference),
            targets=self.pick(1, 1, 3),
            hits=self.pick(1, 1, 2),
            splash=self.pick(0, 0, 1.2),
            chain=self.pick(0, 0, 2),
            only=self.requirements(),
            first=self.order(),
        )

    def skill(self, summons):
        return Skill(
            kind=self.pick(*SkillKind),
            charging=self.pick(*Charging),
            casting=self.pick(*Casting),
            cost=self.pick(1, 4, 9),
            initial=self.pick(0, 4),
            seconds=self.pick(1, 6),
            ammunition=3,
            charges=self.pick(1, 2),
            attack=self.pick(None, self.attack()),
            abilities=self.abilities(3, summons),
        )

    def kit(self, most_abilities, summons=(), **fields):
        stats = Stats(
            health=self.size(400, 1500, 4000),
            attack=self.size(0, 200, 600),
            defence=self.size(0, 150),
            resist=self.pick(0, 30),
            interval=self.pick(0, 0.7, 1.6),
            block=self.pick(0, 1, 3),
            cost=self.pick(0, 14),
            redeploy=self.pick(0, 5),
            move_speed=self.size(0, 1, 2, 3.3),
            mass=self.pick(0, 2),
        )
        return Kit(
            stats=stats,
            attack=self.attack(),
            skill=self.pick(None, self.skill(summons), self.skill(summons)),
            abilities=self.abilities(most_abilities, summons),
            tags=self.pick((), ("marked",)),
            immune=(self.pick(*Status),),
            **fields,
        )

    def enemy(self):
        return self.kit(
            3,
            ("pet",),
            flying=self.below(4) == 0,
            rank=self.pick(*Rank, Rank.NORMAL),
            huge=self.below(12) == 0,
            hits_to_kill=self.pick(0, 0, 0, 0, 4),
            passes_damage=self.pick(0, 50),
            counted=self.below(8) > 0,
        )

    def route(self):
        steps = [
            RouteStep(
                kind=self.pick(*StepKind, StepKind.MOVE), tile=self.pick(*TILES), seconds=self.pick(0, 2)
            )
            for _ in range(self.pick(0, 0, 1, 4))
        ]
        return Route(start=(self.pick(9, 12), 10), end=(9, 0), steps=tuple(steps), diagonal=self.below(5) > 0)

    def player(self, seat, tiles, kind):
        units = tuple(
            UnitSpec(
                uid=uid,
                key="unit",
                kit=self.kit(12, ("pet",)),
                tile=tiles.pop(self.below(len(tiles))),
                facing=self.pick(*Facing),
                owner=0 if uid == 5 else None,
                carried=Carried(health=self.pick(0, 300), charge=2500, skill_running=self.pick(True, False))
                if kind is FieldKind.UNITE
                else None,
            )
            for uid in range(8 if self.extreme else 2 + self.below(7))
        )
        layers = {bond: 999 if self.extreme else self.below(130) for bond in BONDS}
        return PlayerSpec(seat=seat, units=units, layers=layers, abilities=self.abilities(2, ("pet",)))

    def spec(self, time_limit=1200):
        kind = self.pick(*FieldKind, FieldKind.NORMAL)
        free = list(TILES)
        seats = 1 if kind is FieldKind.NORMAL else self.pick(1, 2)
        kits = {"pet": self.kit(2)} | {f"foe{n}": self.enemy() for n in range(4)}
        spawns = [
            Spawn(
                tick=self.below(time_limit // 2),
                kit=f"foe{self.below(4)}",
                route=self.below(3),
                source=self.below(4),
                coins=self.below(2),
            )
            for _ in range(4 + self.below(20))
        ]
        return BattleSpec(
            kind=kind,
            seed=self.seed,
            rules=RULES,
            tiles=tile_map(
                *["".join(self.pick(*"...........#^=_mswi") for _ in range(11)) for _ in range(4)]
            ),
            devices=tuple(
                Device(
                    kind=self.pick(*DeviceKind, DeviceKind.CRATE),
                    tile=self.pick(*TILES),
                    facing=self.pick(*Facing),
                )
                for _ in range(self.below(8))
            ),
            players=tuple(self.player(seat, free, kind) for seat in range(seats)),
            kits=kits,
            routes=tuple(self.route() for _ in range(3)),
            spawns=tuple(spawns),
            time_limit=time_limit,
            pool=self.size(50_000) if kind is FieldKind.BOSS else 0,
        )
