"""A round's template, filled with the round's pick."""

from functools import lru_cache

from msgspec.structs import replace

from rules.pack.schema import Pack
from rules.pack.world import Slot, SpawnAction
from rules.waves.counts import replaced_count
from rules.waves.opening import Opening, RoundEnemies, in_first_half
from rules.waves.wave import Arrival, Group, Wave, spread_ticks
from sim.kits import Rank
from sim.spec import FieldKind


def round_wave(pack: Pack, mode: str, opening: Opening, round: int, players: int = 1) -> Wave:
    """`players` share the field, which matters in the boss round and the hidden round after it."""
    templates = pack.mode_waves[mode].templates
    pick = opening.picks[round - 1]
    if round <= len(templates):
        return template_wave(pack, templates[round - 1], pick, FieldKind.NORMAL)
    key = opening.leader if round == len(templates) + 1 else opening.hidden_leader
    if key is None:
        raise ValueError(f"{mode} has no round {round}")
    leader = pack.leaders[key]
    template = leader.pair_template if players > 1 else leader.single_template
    return template_wave(pack, template, pick, FieldKind.BOSS)


@lru_cache(maxsize=2048)
def template_wave(pack: Pack, template: str, pick: RoundEnemies, kind: FieldKind) -> Wave:
    return Wave.of(kind, (_fill(pack, action, pick) for action in pack.templates[template].actions))


def entry_totals(pack: Pack, mode: str) -> dict[str, dict[int, int]]:
    """For each wave entry, the enemies on a board in each normal round that could draw it.

    An entry with a choice of normal or elite enemies is counted with its first.
    """
    totals = {}
    for key, entry in pack.wave_entries.items():
        pick = RoundEnemies(
            type=entry.type, special=entry.special, normal=entry.normal[0], elite=entry.elite[0]
        )
        totals[key] = {
            round: template_wave(pack, template, pick, FieldKind.NORMAL).total
            for round, template in enumerate(pack.mode_waves[mode].templates, 1)
            if in_first_half(pack.waves.schedule, round) == entry.first_half
        }
    return totals


def empty_group(pack: Pack, action: SpawnAction) -> Group:
    enemy = None if action.enemy is None else pack.enemies[action.enemy]
    return Group(
        slot=action.slot,
        flying=enemy.flying if enemy else action.slot is not None and action.slot.flying,
        leads=enemy is not None and enemy.rank in (Rank.LEADER, Rank.PART),
        route=pack.routes[action.route],
        delay=action.delay,
        window=action.count * action.interval,
    )


def _fill(pack: Pack, action: SpawnAction, pick: RoundEnemies) -> Group:
    group = empty_group(pack, action)
    key, count = action.enemy or "", action.count
    if action.slot is not None:
        picked = {Slot.NORMAL: pick.normal, Slot.ELITE: pick.elite, Slot.SPECIAL: pick.special}
        key = picked[action.slot.walking]
        if pack.enemies[key].flying != action.slot.flying:
            return group
        count = replaced_count(pack.waves.counts, action.slot, count, pack.enemies[key])
    arrivals = tuple(Arrival(enemy=key, tick=tick) for tick in spread_ticks(pack, group, count))
    return replace(group, arrivals=arrivals)
