"""Checks that no battle of the pack can outgrow the kernel's tables. Each takes the worst case."""

from collections.abc import Iterable, Iterator
from heapq import nlargest

from rules.loading.check_abilities import all_parts
from rules.loading.draft import Draft
from rules.pack.problems import Finding
from rules.pack.roster import Bond, Counting, EffectUse, Fighter, Grant, Item, Operator, Receiver
from rules.pack.schema import Pack
from sim.abilities import Ability, Trigger
from sim.kernel.limits import MAX_PASSIVES, MAX_PLAYERS, MAX_SEATS, MAX_STEPS, MAX_TAGS
from sim.kits import Kit


def capacity_findings(draft: Draft) -> Iterator[Finding]:
    pack = draft.pack
    yield from _tag_findings(pack)
    for name, template in pack.templates.items():
        routes = {pack.routes[action.route] for action in template.actions if action.route in pack.routes}
        # Every route ends in a step of its own, and a bounty may bring one more route for each half.
        steps = sum(len(route.steps) + 1 for route in routes) + 2 * MAX_PLAYERS
        if steps > MAX_STEPS:
            yield ("templates", name, "actions"), f"need {steps} route steps; a battle holds {MAX_STEPS}"
    if pack.match:
        yield from _passive_findings(pack)


def _tag_findings(pack: Pack) -> Iterator[Finding]:
    tags: set[str] = set()
    for key, part, _ in all_parts(pack):
        if isinstance(part, Ability) and part.tag:
            tags.add(part.tag)
            if len(tags) > MAX_TAGS:
                yield (*key, "tag"), f"abilities can name only {MAX_TAGS} different tags between them"
                return


def _passive_findings(pack: Pack) -> Iterator[Finding]:
    """Names only the fullest unit of each kind, since one band or bond can overfill them all."""
    fighters = {
        ("standIns", name): (each, _replaced_bonds(pack, name)) for name, each in pack.stand_ins.items()
    }
    fighters |= {("operators", name): (each, each.bonds) for name, each in pack.operators.items()}
    fighters |= {("candidates", name): (each, each.bonds) for name, each in pack.candidates.items()}
    shared = _granted(pack, Receiver.OPERATORS) + _worn(pack) + sum(map(_for_members, _elite_bonds(pack)))
    to_summons, to_enemies = _granted(pack, Receiver.SUMMONS), MAX_PLAYERS * _granted(pack, Receiver.ENEMIES)
    kinds = (
        {key: shared + _own(pack, *each) for key, each in fighters.items()},
        {("summons", name): to_summons + _held(kit) for name, kit in pack.summons.items()},
        {("enemies", name): to_enemies + _held(kit) for name, kit in pack.enemies.items()},
        {("match", "limits"): _granted(pack, Receiver.PLAYER)},
    )
    for counts in filter(None, kinds):
        key = max(counts, key=counts.__getitem__)
        if counts[key] > MAX_PASSIVES:
            cause = f"with all that bonds, items, bands and cards give, one holder has {counts[key]} passive"
            yield key, f"{cause} abilities; the limit is {MAX_PASSIVES}"


def _passives(abilities: Iterable[Ability]) -> int:
    return sum(ability.on is Trigger.PASSIVE for ability in abilities)


def _bonuses(uses: Iterable[EffectUse]) -> int:
    """Effects that hand out an ability when a battle starts."""
    return sum("ability" in use.params for use in uses)


def _held(kit: Kit) -> int:
    return _passives(kit.abilities + (kit.skill.abilities if kit.skill else ()))


def _replaced_bonds(pack: Pack, stand_in: str) -> tuple[str, ...]:
    replaced = (operator.bonds for operator in pack.operators.values() if operator.stand_in == stand_in)
    return max(replaced, key=lambda bonds: _membership(pack, bonds), default=())


def _own(pack: Pack, fighter: Fighter, bonds: Iterable[str]) -> int:
    trait = fighter.trait if isinstance(fighter, Operator) else None
    choices = (fighter.skills, fighter.modules, filter(None, [fighter.talent]))
    chosen = sum(max((_passives(part.abilities) for part in parts), default=0) for parts in choices)
    return (
        chosen
        + _membership(pack, bonds)
        + (_passives(trait.abilities) + _bonuses(trait.effects) if trait else 0)
    )


def _elite_bonds(pack: Pack) -> list[Bond]:
    return [bond for bond in pack.bonds.values() if bond.counting is Counting.ELITES]


def _membership(pack: Pack, bonds: Iterable[str | None]) -> int:
    return sum(_for_members(pack.bonds[key]) for key in bonds if key in pack.bonds)


def _for_members(bond: Bond) -> int:
    return _at_fullest_tier(bond, Receiver.MEMBERS)


def _at_fullest_tier(bond: Bond, receiver: Receiver) -> int:
    def in_force(tier: int) -> Iterator[Grant]:
        return (grant for grant in bond.grants if grant.tier <= tier <= (grant.until_tier or tier))

    return max((_to(receiver, in_force(tier)) for tier in range(1, len(bond.thresholds) + 1)), default=0)


def _to(receiver: Receiver, grants: Iterable[Grant]) -> int:
    return sum(_passives(grant.abilities) for grant in grants if grant.to is receiver)


def _worn(pack: Pack) -> int:
    def given(item: Item) -> int:
        return _passives(item.abilities) + _bonuses(item.effects) + _membership(pack, [item.bond])

    return pack.match.limits.equipment * max(map(given, pack.items.values()), default=0)


def _granted(pack: Pack, receiver: Receiver) -> int:
    """By every bond at once, the fullest band, and the fullest cards that the drafts can bring."""

    def given(grants: Iterable[Grant], uses: Iterable[EffectUse]) -> int:
        return _to(receiver, grants) + (_bonuses(uses) if receiver is Receiver.OPERATORS else 0)

    bonds = sum(_at_fullest_tier(bond, receiver) + given((), bond.effects) for bond in pack.bonds.values())
    band = max((given(band.grants, band.effects) for band in pack.bands.values()), default=0)
    # A draft lays out different cards: one is the player's own pick, and teammates may pick team cards.
    cards = [(given(card.grants, card.lasting), card.team) for card in pack.cards.values()]
    own = max((count for count, _ in cards), default=0)
    from_team = sum(nlargest(MAX_SEATS - 1, (count for count, team in cards if team)))
    drafts = max((len(mode.card_rounds) for mode in pack.modes.values()), default=0)
    return bonds + band + drafts * (own + from_team) + given((), pack.effects or ())
