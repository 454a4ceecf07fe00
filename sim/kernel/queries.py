"""Questions about units. Nothing here changes the state."""

from sim.kernel.codes import BuffKind, Presence, Rank, Role, Stat, Status
from sim.kernel.fixed import AbilityRow, AttackRow, KitRow
from sim.kernel.limits import NONE, TILE, WHOLE
from sim.kernel.live import Slots, Unit
from sim.kernel.numbers import has_bit
from sim.kernel.state import State

HELPLESS = 1 << Status.STUN | 1 << Status.FREEZE | 1 << Status.SLEEP | 1 << Status.LEVITATE
HINDERING = (
    HELPLESS
    | 1 << Status.COLD
    | 1 << Status.BIND
    | 1 << Status.SLUGGISH
    | 1 << Status.SILENCE
    | 1 << Status.FEAR
    | 1 << Status.TREMBLE
    | 1 << Status.PARALYSIS
)
HIDING = 1 << Status.STEALTH | 1 << Status.CAMOUFLAGE | 1 << Status.UNTARGETABLE
# A huge body reaches this many tiles from its middle one.
BODY_COLUMNS = 2
BODY_ROWS = 1


def now(state: State) -> int:
    return state.live.report.tick


def kit_of(state: State, unit: Unit) -> KitRow:
    return state.fixed.kits[unit.kit]


def attack_of(state: State, unit: Unit) -> AttackRow:
    kit = kit_of(state, unit)
    return kit.skill_attack if unit.skill_running else kit.attack


def ability_index(state: State, kit: KitRow, place: int) -> int:
    return state.fixed.holdings[kit.first_holding + place]


def ability_of(state: State, kit: KitRow, place: int) -> AbilityRow:
    return state.fixed.abilities[ability_index(state, kit, place)]


def is_enemy(unit: Unit) -> bool:
    return unit.role == Role.ENEMY


def allies_of(state: State, unit: Unit) -> Slots:
    """Its side, itself included, standing or not."""
    return state.live.enemies if is_enemy(unit) else state.live.defenders


def foes_of(state: State, unit: Unit) -> Slots:
    return state.live.defenders if is_enemy(unit) else state.live.enemies


def is_standing(unit: Unit) -> bool:
    return unit.presence == Presence.STANDING


def is_on_map(unit: Unit) -> bool:
    return is_standing(unit) or unit.presence == Presence.FALLING


def is_active(unit: Unit) -> bool:
    """Whether its abilities work."""
    return is_on_map(unit) or unit.presence == Presence.OFF_MAP


def has_status(unit: Unit, status: Status) -> bool:
    return has_bit(unit.statuses, status)


def is_helpless(unit: Unit) -> bool:
    return unit.statuses & HELPLESS != 0


def is_engaged(unit: Unit) -> bool:
    """Blocking, or blocked."""
    return unit.holding > 0 or unit.blocker != NONE


def are_engaged(unit: Unit, other: Unit) -> bool:
    return unit.blocker == other.slot or other.blocker == unit.slot


def is_concealed(unit: Unit) -> bool:
    if unit.statuses & HIDING == 0:
        return False
    if is_engaged(unit):
        return has_status(unit, Status.UNTARGETABLE)
    return unit.statuses & HIDING != 1 << Status.STEALTH or not has_status(unit, Status.REVEALED)


def family_of(state: State, unit: Unit) -> int:
    """The id under which it gives marks: a defender's summon gives its owner's."""
    return unit.id if unit.owner == NONE or is_enemy(unit) else state.live.units[unit.owner].id


def buff_total(state: State, unit: Unit, kind: BuffKind, code: int, key: int) -> int:
    """The sum of its buffs of one kind. A code or a key of NONE stands for any."""
    total = 0
    index = unit.first_buff
    while index != NONE:
        buff = state.live.buffs[index]
        if buff.kind == kind and (code == NONE or buff.code == code) and (key == NONE or buff.key == key):
            total += buff.amount
        index = buff.following
    return total


def attack_interval(unit: Unit) -> int:
    """In thousandths of a tick."""
    return unit.stats[Stat.INTERVAL] * 100 // unit.stats[Stat.ATTACK_SPEED]


def shares_pool(state: State, unit: Unit) -> bool:
    """Without a pool, a leader has its kit's health and can fall."""
    return state.fixed.pool > 0 and kit_of(state, unit).rank == Rank.LEADER


def is_boss(state: State, unit: Unit) -> bool:
    """A leader or one of its parts."""
    return kit_of(state, unit).rank >= Rank.LEADER


def health_share(state: State, unit: Unit) -> int:
    if shares_pool(state, unit):
        pool = state.fixed.pool
        return max(0, pool - state.live.report.counters.boss_dmg) * WHOLE // pool
    return unit.health * WHOLE // max(1, unit.stats[Stat.HEALTH])


def gap_squared(unit: Unit, other: Unit) -> int:
    """A huge unit counts from the nearest tile of its body."""
    bodies = int(unit.huge) + int(other.huge)
    across = max(0, abs(unit.x - other.x) - bodies * BODY_COLUMNS * TILE)
    up = max(0, abs(unit.y - other.y) - bodies * BODY_ROWS * TILE)
    return across * across + up * up


def is_within(unit: Unit, other: Unit, radius: int) -> bool:
    radius = min(radius, 100 * TILE)
    return gap_squared(unit, other) <= radius * radius


def layers_of(state: State, player: int, bond: int) -> int:
    if bond == NONE:
        return 0
    held = state.fixed.bonds[bond].players[player]
    if held.place == NONE:
        return 0
    return held.layers + state.live.report.players[player].layer_gains[held.place]
