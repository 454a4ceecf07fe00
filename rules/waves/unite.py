"""The enemies that got through come again, against the helpers."""

from collections import Counter, defaultdict
from collections.abc import Sequence

import msgspec
from msgspec.structs import replace

from rules.pack.schema import Pack
from rules.pack.world import Slot
from rules.waves.rounds import empty_group
from rules.waves.wave import Arrival, Wave, to_tick
from sim.spec import FieldKind


class LeakedEnemy(msgspec.Struct, frozen=True):
    enemy: str
    source: int  # the seat that let it through
    coins: int = 0  # of a bounty, which a helper can still collect
    offspring: bool = False  # split off or summoned


def unite_wave(pack: Pack, leaked: Sequence[LeakedEnemy], helpers: int) -> Wave:
    rules = pack.waves.unite
    template = pack.templates[rules.pair_template if helpers > 1 else rules.single_template]
    groups = [empty_group(pack, action) for action in template.actions]
    slots = [group.slot for group in groups]
    arrivals: dict[int, list[Arrival]] = defaultdict(list)
    sent: Counter[tuple[int, int]] = Counter()
    for leak in leaked:
        flying = pack.enemies[leak.enemy].flying
        offspring = Slot.OFFSPRING.moving(flying)
        host = slots.index(offspring if leak.offspring and offspring in slots else Slot.NORMAL.moving(flying))
        wait = min(sent[host, leak.source] * rules.spacing, rules.longest_spacing)
        sent[host, leak.source] += 1
        tick = to_tick(groups[host].delay + wait)
        arrivals[host].append(Arrival(enemy=leak.enemy, tick=tick, source=leak.source, coins=leak.coins))
    filled = (replace(group, arrivals=tuple(arrivals[index])) for index, group in enumerate(groups))
    return Wave.of(FieldKind.UNITE, filled)
