"""Damage and healing: reduction, multipliers, the leader hit limit, shields, and who gets the credit."""

from sim.kernel.buffs import absorb, breaks_guard
from sim.kernel.codes import BuffKind, DamageType, Effect, EventKind, Presence, Role, Stat, Status, Trigger
from sim.kernel.conditions import asking, is_enabled, meets_all
from sim.kernel.events import show
from sim.kernel.limits import LARGEST, MILLI, NONE, WHOLE
from sim.kernel.live import Blow, PlayerResult, Unit
from sim.kernel.numbers import portion
from sim.kernel.queries import ability_of, has_status, is_enemy, is_standing, kit_of, shares_pool
from sim.kernel.signals import poll_soon, signal, signal_about
from sim.kernel.state import State
from sim.kernel.stats import stat_against
from sim.kernel.statuses import cleanse

# Totals stay exact in a client whose numbers are doubles.
LARGEST_TOTAL = 1000 * LARGEST


def wind_up(state: State, blow: Blow, source: Unit, target: Unit, damage: DamageType, power: int) -> None:
    blow.source = source.slot
    blow.damage = damage
    blow.power = power
    blow.skilled = source.skill_running
    blow.lingering = False
    dealt = Stat.HEALING_DEALT if damage == DamageType.HEAL else Stat.DAMAGE_DEALT
    blow.dealt = stat_against(state, source, dealt, target.slot)
    blow.ignore_defence = stat_against(state, source, Stat.IGNORE_DEFENCE, target.slot)
    blow.ignore_resist = stat_against(state, source, Stat.IGNORE_RESIST, target.slot)
    if damage <= DamageType.ARTS and kit_of(state, source).converts:
        blow.damage = _converted(state, source, target, damage)
    if blow.damage == DamageType.WEAKNESS:
        resists_arts = portion(power, target.stats[Stat.RESIST] * MILLI) >= target.stats[Stat.DEFENCE]
        blow.damage = DamageType.PHYSICAL if resists_arts else DamageType.ARTS
    pierce = Stat.PIERCE_DEFENCE if blow.damage == DamageType.PHYSICAL else Stat.PIERCE_RESIST
    blow.pierce = stat_against(state, source, pierce, target.slot)


def _converted(state: State, source: Unit, target: Unit, damage: DamageType) -> DamageType:
    """As the last of its `convert` passives that holds says."""
    kit = kit_of(state, source)
    cause = asking(state, source, target.slot)
    for place in range(kit.triggered, kit.triggered + kit.passive):
        ability = ability_of(state, kit, place)
        converts = ability.effect == Effect.CONVERT and is_enabled(source, ability, cause.skilled)
        if converts and meets_all(state, source, ability.readings, cause, target.slot):
            damage = ability.damage
    return damage


def deal_plain(
    state: State, source: int, target: Unit, damage: DamageType, power: int, lingering: bool
) -> None:
    """Damage that owes nothing to its source's stats: poison, bursts and terrain."""
    blow = state.scratch.blow
    blow.clear()
    blow.source = source
    blow.damage = damage
    blow.power = power
    blow.dealt = WHOLE
    blow.lingering = lingering
    deal(state, blow, target)


def deal(state: State, blow: Blow, target: Unit) -> int:
    """Returns what got through."""
    if not is_standing(target) or has_status(target, Status.INVULNERABLE) or blow.power <= 0:
        return 0
    if blow.damage == DamageType.PHYSICAL and has_status(target, Status.INTANGIBLE):
        return 0
    amount = 1 if kit_of(state, target).hits_to_kill > 0 else _reduced(state, blow, target)
    if shares_pool(state, target):
        if _credit_of(state, blow.source) == NONE:
            return 0
        if 0 < state.fixed.rules.leader_hit_limit <= amount:
            show(state, EventKind.CANCELLED, target.slot, blow.source, amount, blow.damage)
            return 0
    if breaks_guard(state, target, blow.damage):
        signal(state, Trigger.GUARD_BROKEN, target, blow.source, amount, target.skill_running)
        return 0
    amount = absorb(state, target, BuffKind.SHIELD, amount)
    show(state, EventKind.DAMAGE, target.slot, blow.source, amount, blow.damage)
    wound(state, blow.source, target, amount, blow.skilled)
    if blow.source != NONE:
        source = state.live.units[blow.source]
        signal_about(state, Trigger.DEALT, source, target.slot, amount, blow.damage, blow.skilled)
    signal_about(state, Trigger.TAKEN, target, blow.source, amount, blow.damage, target.skill_running)
    return amount


def _reduced(state: State, blow: Blow, target: Unit) -> int:
    amount = blow.power
    if blow.damage == DamageType.ELEMENTAL:
        amount = portion(amount, target.stats[Stat.ELEMENTAL_TAKEN])
    elif blow.damage != DamageType.TRUE:
        if blow.damage == DamageType.PHYSICAL:
            defence = stat_against(state, target, Stat.DEFENCE, blow.source) - blow.pierce // MILLI
            amount -= portion(defence, WHOLE - blow.ignore_defence)
            taken = stat_against(state, target, Stat.PHYSICAL_TAKEN, blow.source)
        else:
            resist = stat_against(state, target, Stat.RESIST, blow.source) * MILLI - blow.pierce
            amount = portion(amount, WHOLE - portion(resist, WHOLE - blow.ignore_resist))
            taken = stat_against(state, target, Stat.ARTS_TAKEN, blow.source)
        amount = portion(max(amount, portion(blow.power, state.fixed.rules.minimum_damage)), taken)
    amount = portion(portion(amount, blow.dealt), stat_against(state, target, Stat.DAMAGE_TAKEN, blow.source))
    if blow.lingering:
        amount = portion(amount, target.stats[Stat.LINGERING_TAKEN])
    return max(0, portion(amount, WHOLE + target.fragile) - target.stats[Stat.DAMAGE_CUT] // MILLI)


def wound(state: State, source: int, target: Unit, amount: int, skilled: bool) -> None:
    """Takes health that nothing can reduce any more."""
    if amount <= 0:
        return
    poll_soon(state, target)
    if shares_pool(state, target):
        _book(state, source, amount, amount)
        return
    lost = min(amount, target.health - int(has_status(target, Status.UNDYING)))
    target.health -= lost
    if is_enemy(target):
        passed = portion(lost, kit_of(state, target).passes_damage) if state.fixed.pool > 0 else 0
        _book(state, source, lost, passed)
    if target.health == 0:
        target.presence = Presence.FALLING
        target.attacker = source
        target.last_blow = amount
        target.felled_by_skill = skilled
        state.scratch.falling.append(target.slot)


def _credit_of(state: State, source: int) -> int:
    return NONE if source == NONE else state.live.units[source].credit


def _book(state: State, source: int, amount: int, to_pool: int) -> None:
    credit = _credit_of(state, source)
    if credit == NONE:
        return
    unit = state.live.units[credit]
    report = state.live.report
    player = report.players[unit.player]
    amount = min(amount, LARGEST_TOTAL - player.damage)
    player.damage += amount
    dealer = state.live.units[source]
    if dealer.role == Role.SUMMON and state.fixed.rules.summons_count_apart:
        _book_summon(player, dealer.kit, amount)
    elif unit.role == Role.PLACED:
        player.units[unit.place].damage += amount
    to_pool = min(to_pool, LARGEST_TOTAL - report.counters.boss_dmg)
    report.counters.boss_dmg += to_pool
    report.counters.by[unit.player] += to_pool


def _book_summon(player: PlayerResult, kit: int, amount: int) -> None:
    for entry in player.summons:
        if entry.kit == kit:
            entry.damage += amount
            return
    if not player.summons.full:
        entry = player.summons.add()
        entry.kit = kit
        entry.damage = amount


def heal(state: State, source: int, target: Unit, power: int) -> int:
    """Returns the healing offered, needed or not."""
    if has_status(target, Status.UNHEALABLE) and source != target.slot:
        return 0
    amount = restore(state, source, target, power)
    if amount > 0:
        if has_status(target, Status.WOUNDED):
            cleanse(state, target, 1 << Status.WOUNDED)
        signal(state, Trigger.HEALED, target, source, amount, target.skill_running)
    return amount


def restore(state: State, source: int, target: Unit, power: int) -> int:
    """Healing that sets off no `healed`. Neither the pool nor a count of hits can be healed."""
    if not is_standing(target) or kit_of(state, target).hits_to_kill > 0:
        return 0
    amount = portion(power, target.stats[Stat.HEALING_TAKEN])
    gained = min(amount, target.stats[Stat.HEALTH] - target.health)
    if gained > 0:
        target.health += gained
        poll_soon(state, target)
        show(state, EventKind.HEAL, target.slot, source, gained, 0)
    if amount > gained:
        signal(state, Trigger.OVERHEAL, target, source, amount - gained, target.skill_running)
    return amount


def set_health_share(state: State, unit: Unit, share: int) -> None:
    """Neither damage nor healing, so nobody falls by it. The pool and a count of hits stay as they are."""
    if is_standing(unit) and not shares_pool(state, unit) and kit_of(state, unit).hits_to_kill == 0:
        unit.health = max(1, portion(unit.stats[Stat.HEALTH], min(share, WHOLE)))
        poll_soon(state, unit)
