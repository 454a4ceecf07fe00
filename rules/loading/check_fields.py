"""Checks that the largest battle of an otherwise sound pack can be started, reported and audited."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import partial
from heapq import nlargest
from itertools import chain, islice

from rules.loading.check_abilities import OWN_BONDS, all_parts
from rules.loading.check_work import work_findings
from rules.loading.fields import Fields, Weighed, WorstField, most_bounties, team_life
from rules.loading.holders import Holders, fullest, held_by
from rules.pack.problems import Finding, Key
from rules.pack.roster import Receiver
from rules.pack.schema import Pack
from rules.waves.scaling import enemy_kits, with_offspring
from sim.abilities import Ability
from sim.check import MOST_REPORTED_LEAKS
from sim.kernel import limits
from sim.kits import Attack, Rank
from sim.rows import strip_rows

LARGEST_EXACT = 2**53  # of the integers that every reader of JSON keeps whole
_FORMS = 2  # normal and elite


def field_findings(pack: Pack) -> Iterator[Finding]:
    fields = Fields(pack)
    yield from _table_findings(pack, fields)
    by_leaks = fields.heaviest({key: enemy.counted for key, enemy in pack.enemies.items()})
    yield from _first_of(_leak_findings(pack, field, by_leaks(field)) for field in fields.worst)
    yield from islice(work_findings(pack, fields), 1)
    yield from _first_of(_scaling_findings(pack, mode) for mode in pack.mode_waves)


def _first_of(groups: Iterable[Iterator[Finding]]) -> Iterator[Finding]:
    """One cause would otherwise be named once for each round."""
    return islice(chain.from_iterable(groups), 1)


def _table_findings(pack: Pack, fields: Fields) -> Iterator[Finding]:
    fullest_family = partial(fields.fullest_family, _largest_bounties(pack))
    largest = fullest_family(dict.fromkeys(pack.enemies, 1))
    summons = (limits.MAX_PLACED - 1) * bool(pack.summons) + _called_kinds(pack)
    kits = len(largest) + limits.MAX_PLAYERS * (1 + max(pack.match.limits.most_deployed, summons + 1))
    if kits > limits.MAX_KITS:
        key = ("enemies", max(largest, key=lambda name: len(with_offspring(pack, [name]))))
        cause = f"with offspring, bounties and summons, one battle can need {kits} kinds of unit"
        yield key, f"{cause}; the limit is {limits.MAX_KITS}"
    yield from islice(_ability_findings(pack, fullest_family, summons), 1)
    ranged = ((key, part.range) for key, part, _ in all_parts(pack) if isinstance(part, Attack | Ability))
    pictures = {picture: key for key, picture in ranged if picture}
    strips = {key: len(strip_rows(picture)) for picture, key in pictures.items()}
    if (need := sum(nlargest(2 * kits, strips.values()))) > limits.MAX_STRIPS:
        cause = f"the ranges of one battle can come to {need} unbroken runs of tiles"
        yield (*fullest(strips), "range"), f"{cause}; the limit is {limits.MAX_STRIPS}"


def _largest_bounties(pack: Pack) -> list[str]:
    """As many kinds as a team can hold."""

    def size(key: str) -> int:
        return sum(1 + len(held_by(pack.enemies[member])) for member in with_offspring(pack, [key]))

    wanted = dict.fromkeys(card.bounty.enemy for card in pack.cards.values() if card.bounty)
    return nlargest(limits.MAX_SEATS * most_bounties(pack), wanted, key=size)


def _ability_findings(
    pack: Pack, fullest_family: Callable[[Mapping[str, float]], list[str]], summons: int
) -> Iterator[Finding]:
    bonds = [len(each.bonds) for table in (pack.operators, pack.candidates) for each in table.values()]
    own_bonds = max(bonds) + pack.match.limits.equipment
    # An ability that feeds its holder's own bonds becomes one for each.
    rows = Holders(pack, lambda ability: own_bonds if ability.bond == OWN_BONDS else 1)
    readings = Holders(pack, lambda ability: len(ability.readings))
    for holders, granted, capacity, what in (
        (rows, True, limits.MAX_HOLDINGS, "abilities"),
        (rows, False, limits.MAX_ABILITIES, "different abilities"),
        (readings, False, limits.MAX_READINGS, "requirements and scales"),
    ):
        loads = holders.fighters(granted), holders.summons(granted), holders.enemies(granted)
        # Equal abilities share a row, so a grant takes one for each form, and a summon's copies take none.
        given = holders.granted[Receiver.PLAYER] if granted else _FORMS * sum(holders.granted.values())
        called = sum(nlargest(summons, [*loads[1].values()] * (summons if granted else _FORMS)))
        player = pack.match.limits.most_deployed * max(loads[0].values()) + called + given
        by_enemy = {key: loads[2]["enemies", key] for key in pack.enemies}
        wave = sum(by_enemy[key] for key in fullest_family(by_enemy))
        if (need := limits.MAX_PLAYERS * player + wave) > capacity:
            cause = f"with all that is given to its units, one battle can need {need:.0f} {what}"
            yield fullest(*loads), f"{cause}; the limit is {capacity}"


def _called_kinds(pack: Pack) -> int:
    """Of summons that one player's abilities can call into a battle."""
    called: dict[Key, set[str]] = defaultdict(set)
    for key, part, _ in all_parts(pack):
        if isinstance(part, Ability) and part.kit in pack.summons:
            is_fighter = key[0] in ("operators", "standIns", "candidates")
            called[key[:2] if is_fighter else ()].add(part.kit)
    by_anyone = _FORMS * len(called.pop((), ()))
    return by_anyone + sum(nlargest(pack.match.limits.most_deployed, map(len, called.values())))


def _leak_findings(pack: Pack, field: WorstField, heaviest: Weighed) -> Iterator[Finding]:
    enemies, weights, leaks = heaviest
    family = (pack.enemies[key] for key in with_offspring(pack, enemies))
    if field.is_boss and all(enemy.life_cost or not enemy.counted for enemy in family):
        leaks = min(leaks, team_life(pack) + limits.MAX_UNITS)  # then the round is lost
    if leaks > MOST_REPORTED_LEAKS:
        most = max(enemies, key=lambda key: enemies[key] * weights[key])
        where = f"a field of template {field.template!r}" + " or the unite after it" * (field.boards > 1)
        cause = f"as many as {leaks:.0f} enemies can get through {where}"
        cause += f", and a result lists {MOST_REPORTED_LEAKS}"
        if weights[most] > 1:
            yield ("enemies", most, "abilities"), f"{cause}; summon fewer, or give a limit or a cooldown"
        else:
            yield ("templates", field.template, "actions"), cause


def _scaling_findings(pack: Pack, mode: str) -> Iterator[Finding]:
    common = {key: each.stats for key, each in pack.enemies.items() if each.rank in (Rank.NORMAL, Rank.ELITE)}
    strongest = {max(common, key=lambda key: getattr(common[key], stat)) for stat in ("health", "attack")}
    for number in range(1, len(pack.mode_waves[mode].templates) + 3):
        for key, kit in enemy_kits(pack, mode, number, sorted(strongest)).items():
            if max(kit.stats.health, kit.stats.attack) > LARGEST_EXACT:
                cause = f"takes the health or attack of {key!r} past {LARGEST_EXACT:,} in round {number}"
                yield ("modeWaves", mode, "scaling"), cause
