"""Checks that no battle of the pack can outgrow the kernel's tables. Each takes the worst case."""

from collections.abc import Iterator

from rules.loading.check_abilities import all_parts, named_tags
from rules.loading.draft import Draft
from rules.loading.holders import Holders
from rules.pack.problems import Finding, Key
from rules.pack.roster import Grant, Receiver
from rules.pack.schema import Pack
from sim.abilities import Trigger
from sim.kernel.limits import MAX_PASSIVES, MAX_PLAYERS, MAX_ROUTES, MAX_STEPS, MAX_TAGS


def capacity_findings(draft: Draft) -> Iterator[Finding]:
    pack = draft.pack
    yield from _tag_findings(pack)
    for name, template in pack.templates.items():
        routes = {pack.routes[action.route] for action in template.actions if action.route in pack.routes}
        # Every route ends in a step of its own, and a bounty may bring one more route for each half.
        steps = sum(len(route.steps) + 1 for route in routes) + 2 * MAX_PLAYERS
        if steps > MAX_STEPS:
            yield ("templates", name, "actions"), f"need {steps} route steps; a battle holds {MAX_STEPS}"
        if len(routes) + 2 * MAX_PLAYERS > MAX_ROUTES:
            yield (
                ("templates", name, "actions"),
                f"need more than the {MAX_ROUTES} routes that a battle holds",
            )
    if pack.match:
        yield from _passive_findings(pack)


def _tag_findings(pack: Pack) -> Iterator[Finding]:
    tags: set[str] = set()
    for key, part, _ in all_parts(pack):
        if not isinstance(part, Grant):
            tags.update(named_tags(part))
            if len(tags) > MAX_TAGS:
                yield (*key, "tag"), f"abilities can name only {MAX_TAGS} different tags between them"
                return


def _passive_findings(pack: Pack) -> Iterator[Finding]:
    """Names only the fullest unit of each kind, since one band or bond can overfill them all."""
    holders = Holders(pack, lambda ability: ability.on is Trigger.PASSIVE)
    player: dict[Key, float] = {("match", "limits"): holders.granted[Receiver.PLAYER]}
    for counts in filter(None, (holders.fighters(), holders.summons(), holders.enemies(), player)):
        key = max(counts, key=counts.__getitem__)
        if counts[key] > MAX_PASSIVES:
            cause = f"with all that bonds, items, bands and cards give, one holder has {counts[key]} passive"
            yield key, f"{cause} abilities; the limit is {MAX_PASSIVES}"
