"""What a battle reports. All of it is integers, copied from the kernel's own report block."""

import msgspec

from sim.kernel.codes import Ending

__all__ = [
    "BattleResult",
    "Block",
    "Checkpoint",
    "Counters",
    "Ending",
    "Leak",
    "PlayerResult",
    "SummonResult",
    "Timeline",
    "UnitResult",
]


class Block(msgspec.Struct, frozen=True, rename="camel", gc=False):
    """Every key is always present, so a client can copy a block without knowing what it means."""


class Counters(Block, frozen=True):
    killed: int
    total: int  # rises when an enemy splits or summons
    leaks: int
    left: tuple[int, ...]  # by source seat: its enemies not yet killed
    boss_dmg: int
    by: tuple[int, ...]  # boss damage, by player of the spec
    life_lost: int  # boss fields: leaks and the leader's abilities


class Leak(Block, frozen=True):
    spawn: int  # index in the spec's spawns: the enemy itself, or its ancestor
    kit: int  # index in the spec's kits
    offspring: int  # 1 if it split off or was summoned


class UnitResult(Block, frozen=True):
    health: int  # thousandths of its maximum; 0 is down
    charge: int
    skill_running: int
    damage: int  # dealt, its battle summons' included unless they count apart


class SummonResult(Block, frozen=True):
    kit: int  # index in the spec's kits
    damage: int  # by all of that kit that were called in the battle


class PlayerResult(Block, frozen=True):
    kills: int
    damage: int
    coins: int
    layer_gains: tuple[int, ...]  # in the order of the spec's layers
    units: tuple[UnitResult, ...]  # in the order of the spec's units
    summons: tuple[SummonResult, ...] = ()  # where the rules count them apart


class BattleResult(Block, frozen=True):
    tick: int
    ending: Ending
    perfect: int  # 1 if nothing leaked
    counters: Counters
    leaked: tuple[Leak, ...]
    players: tuple[PlayerResult, ...]  # in the order of the spec's players


class Checkpoint(Block, frozen=True):
    tick: int
    digest: int
    counters: Counters


class Timeline(Block, frozen=True):
    checkpoints: tuple[Checkpoint, ...]  # the last one is the end
    result: BattleResult
