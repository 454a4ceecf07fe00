"""What no honest run of a spec can report. Checking it needs no simulation."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import accumulate

from referee.authority.checkpoints import claimed_counters
from referee.authority.gains import may_expire, may_withdraw, most_gained, offspring
from referee.protocol.battle import Claim, Result
from referee.record.battles import Fault
from sim.abilities import Effect
from sim.kernel.limits import LONGEST_BATTLE, MAX_DEFENDERS, MAX_LEAKS, MAX_SUMMON_KINDS, MAX_UNITS
from sim.kits import Rank
from sim.result import BattleResult, Counters, Ending, PlayerResult
from sim.spec import MAX_SEATS, BattleSpec, FieldKind, PlayerSpec

FULL_HEALTH = 1000
LARGEST_SUM = 2**53  # of damage; nothing honest comes near, and sums of such stay inside 64 bits
LARGEST_CHARGE = 2**31

Faults = Iterator[Fault]


class Limits:
    def __init__(self, spec: BattleSpec) -> None:
        self._spec = spec
        self._time_limit = min(spec.time_limit or LONGEST_BATTLE, LONGEST_BATTLE)
        self._may_expire = may_expire(spec)
        self._may_withdraw = may_withdraw(spec)
        self._keys = list(spec.kits)
        self._offspring = {key: offspring(spec, key) for key in {spawn.kit for spawn in spec.spawns}}
        spawns = sorted(spec.spawns, key=lambda spawn: spawn.tick)
        counted = [spawn for spawn in spawns if spec.kits[spawn.kit].counted]
        sizes = [spec.kits[spawn.kit].counted + self._offspring[spawn.kit].total() for spawn in spawns]
        self._due = [spawn.tick for spawn in spawns]
        self._most_out = [0, *accumulate(sizes)]
        self._least_total = len(counted)
        self._last_due = counted[-1].tick if counted else 0
        self._most_billed = [0] * MAX_SEATS
        for spawn, size in zip(spawns, sizes, strict=True):
            self._most_billed[spawn.source] += size

    def check(self, claim: Claim, before: Counters, cut: int | None = None) -> Fault | None:
        """The first bound that a report breaks, given its sender's last counters and the tick of any cut."""
        return next(self._faults(claim, before, cut), None)

    def _faults(self, claim: Claim, before: Counters, cut: int | None) -> Faults:
        counters = claimed_counters(claim, before)
        if claim.tick > self._time_limit:
            yield Fault("time_limit", f"tick {claim.tick} is past the limit of {self._time_limit}")
        yield from _decreases(counters, before)
        yield from self._count_faults(claim.tick, counters)
        if isinstance(claim, Result) or claim.left is not None:
            yield from self._billing_faults(counters)
        yield from self._boss_faults(counters, split=isinstance(claim, Result) or claim.by is not None)
        if isinstance(claim, Result):
            yield from self._ending_faults(claim, cut)
            yield from self._leak_faults(claim.result)
            yield from self._player_faults(claim.result)

    def _count_faults(self, tick: int, counters: Counters) -> Faults:
        if not self._least_total <= counters.total <= self._most_out[-1]:
            yield Fault("total", f"{counters.total} enemies, of {self._least_total} to {self._most_out[-1]}")
        at_limit = tick == self._time_limit
        possible = min(counters.total, self._most_out[-1 if at_limit else bisect_right(self._due, tick)])
        if (gone := counters.killed + counters.leaks) > possible:
            yield Fault("kills", f"{gone} enemies killed or through by tick {tick}, of {possible} at most")

    def _billing_faults(self, counters: Counters) -> Faults:
        expired = counters.total - counters.killed - sum(counters.left)
        most_expired = counters.total - self._least_total if self._may_expire else 0
        most_expired = counters.total if self._may_withdraw else most_expired
        if len(counters.left) != MAX_SEATS or not 0 <= expired <= most_expired:
            yield Fault("billing", "the enemies left by seat do not add up to those not killed")
        for seat, (left, most) in enumerate(zip(counters.left, self._most_billed, strict=False)):
            if not 0 <= left <= most:
                yield Fault("billing", f"{left} enemies left for seat {seat}, which sent {most} at most")

    def _boss_faults(self, counters: Counters, *, split: bool) -> Faults:
        if counters.boss_dmg > (most := LARGEST_SUM if self._spec.pool else 0):
            yield Fault("boss_damage", f"{counters.boss_dmg} damage to a leader, of {most} at most")
        if counters.life_lost > (most := LARGEST_SUM if self._spec.kind is FieldKind.BOSS else 0):
            yield Fault("life", f"{counters.life_lost} team life lost, of {most} at most")
        shares = counters.by
        if split and (len(shares) != len(self._spec.players) or min(shares) < 0):
            yield Fault("boss_damage", "the damage by player does not name this field's players")
        if split and sum(shares) != counters.boss_dmg:
            yield Fault("boss_damage", "the damage by player does not add up to the field's")

    def _ending_faults(self, claim: Result, cut: int | None) -> Faults:
        result, counters = claim.result, claim.result.counters
        possible = {
            Ending.RUNNING: False,
            Ending.CUT: result.tick == cut,
            Ending.TIME_LIMIT: result.tick == self._time_limit,
            Ending.CLEARED: result.tick >= self._last_due,
        }
        if result.tick != claim.tick or not possible[result.ending]:
            yield Fault("ending", f"the battle cannot end as {result.ending.name} at tick {result.tick}")
        standing = sum(counters.left) - counters.leaks
        if standing > self._may_stand(result):
            yield Fault("ending", f"{standing} enemies are neither killed nor through")
        if result.ending is Ending.CLEARED and self._spec.pool and self._leader_stands(result):
            yield Fault("ending", "the field is cleared while its leader stands")

    def _may_stand(self, result: BattleResult) -> int:
        """At the time limit, only a unite field bills those that never came."""
        total = result.counters.total
        if result.ending is Ending.CUT:
            return total
        if result.ending is Ending.TIME_LIMIT and self._spec.kind is not FieldKind.UNITE:
            crowded = self._most_out[-1] >= MAX_UNITS - MAX_DEFENDERS and total >= MAX_DEFENDERS
            return total if crowded else sum(spawn.tick >= result.tick for spawn in self._spec.spawns)
        return 0

    def _leader_stands(self, result: BattleResult) -> bool:
        """A leader with a pool never falls, so it leaves a field only by getting through."""
        through = {leak.spawn for leak in result.leaked if not leak.offspring}
        kits = (self._spec.kits[spawn.kit] for spawn in self._spec.spawns)
        return any(kit.rank is Rank.LEADER and kit.counted and n not in through for n, kit in enumerate(kits))

    def _leak_faults(self, result: BattleResult) -> Faults:
        spawns, counters = self._spec.spawns, result.counters
        if len(result.leaked) != min(counters.leaks, MAX_LEAKS):
            yield Fault("leaks", f"{counters.leaks} leaks are counted, and {len(result.leaked)} named")
        if result.perfect != (counters.leaks == 0):
            yield Fault("perfect", f"perfect is {result.perfect} with {counters.leaks} leaks")
        billed = [0] * MAX_SEATS
        for leak, count in Counter(result.leaked).items():
            if not (
                0 <= leak.spawn < len(spawns) and 0 <= leak.kit < len(self._keys) and 0 <= leak.offspring <= 1
            ):
                yield Fault("leaks", "a leak names no enemy of this battle")
                return
            spawn, key = spawns[leak.spawn], self._keys[leak.kit]
            most = self._offspring[spawn.kit][key] if leak.offspring else int(key == spawn.kit)
            if count > most:
                yield Fault("leaks", f"spawn {leak.spawn} leaks {count} of {key}, of {most} at most")
            billed[spawn.source] += count
        if any(count > left for count, left in zip(billed, counters.left, strict=False)):
            yield Fault("billing", "a seat is billed for more enemies than it has left")
        cost = sum(self._spec.kits[self._keys[leak.kit]].life_cost for leak in result.leaked)
        if self._spec.kind is FieldKind.BOSS and counters.life_lost < cost:
            yield Fault("life", f"{counters.life_lost} team life lost, to leaks that cost {cost}")

    def _player_faults(self, result: BattleResult) -> Faults:
        spec = self._spec
        if len(result.players) != len(spec.players):
            yield Fault("players", f"{len(result.players)} players, on a field of {len(spec.players)}")
            return
        for player, claimed in zip(spec.players, result.players, strict=True):
            yield from _unit_faults(player, claimed)
            yield from self._layer_faults(player, claimed)
        kills = [claimed.kills for claimed in result.players]
        if min(kills) < 0 or sum(kills) > result.counters.killed:
            yield Fault("kills", "the players' kills exceed the field's")
        through = {leak.spawn for leak in result.leaked if not leak.offspring}
        most = sum(spawn.coins for index, spawn in enumerate(spec.spawns) if index not in through)
        most += sum(most_gained(spec, player, Effect.COINS) for player in spec.players)
        coins = [claimed.coins for claimed in result.players]
        if min(coins) < 0 or sum(coins) > most:
            yield Fault("coins", f"{sum(coins)} coins, of {most} at most")

    def _layer_faults(self, player: PlayerSpec, claimed: PlayerResult) -> Faults:
        if len(claimed.layer_gains) != len(player.layers):
            yield Fault("layers", "the layer gains do not name this player's bonds")
        for (bond, layers), gain in zip(player.layers.items(), claimed.layer_gains, strict=False):
            most = 0
            if gain and self._spec.kind is FieldKind.NORMAL:
                room = max(0, self._spec.rules.layer_cap - layers)
                most = min(room, most_gained(self._spec, player, Effect.LAYERS, bond))
            if not 0 <= gain <= most:
                yield Fault("layers", f"{gain} layers of {bond}, of {most} at most")


def _decreases(counters: Counters, before: Counters) -> Faults:
    for name in ("killed", "leaks", "boss_dmg", "life_lost"):
        now, then = getattr(counters, name), getattr(before, name)
        if now < then:
            yield Fault("decrease", f"{name} fell from {then} to {now}")
    if any(now < then for now, then in zip(counters.by, before.by, strict=False)):
        yield Fault("decrease", "a player's damage to the leader fell")


def _unit_faults(player: PlayerSpec, claimed: PlayerResult) -> Faults:
    if len(claimed.units) != len(player.units):
        yield Fault("units", f"{len(claimed.units)} units, on a board of {len(player.units)}")
    if len(claimed.summons) > MAX_SUMMON_KINDS or any(
        not 0 <= each.damage <= claimed.damage for each in claimed.summons
    ):
        yield Fault("units", f"seat {player.seat}'s summons cannot have dealt that damage")
    if not 0 <= claimed.damage <= LARGEST_SUM:
        yield Fault("units", f"seat {player.seat} cannot have dealt {claimed.damage} damage")
    for unit, state in zip(player.units, claimed.units, strict=False):
        if not (
            0 <= state.health <= FULL_HEALTH
            and 0 <= state.charge <= LARGEST_CHARGE
            and 0 <= state.skill_running <= (unit.kit.skill is not None)
            and 0 <= state.damage <= claimed.damage
        ):
            yield Fault("units", f"{unit.key} is in a state that it cannot reach")
