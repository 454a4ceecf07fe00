"""The catalogue of cheats, by the names that the threat model gives them."""

from msgspec.structs import replace

from referee.client.cheating import boosted, doctoring, lying, skewing, with_stats
from referee.protocol.battle import Progress, Result
from sim.kits import Rank
from sim.result import Ending, Leak

ZEROS = "0" * 16


def on_progress(alter):
    return lying(lambda claim, start: alter(claim, start) if isinstance(claim, Progress) else claim)


def on_result(alter):
    def altered(claim, start):
        return replace(claim, result=alter(claim.result, start.spec)) if isinstance(claim, Result) else claim

    return lying(altered)


def counting(result, **counters):
    return replace(result, counters=replace(result.counters, **counters))


def first_player(result, **values):
    return replace(result, players=(replace(result.players[0], **values), *result.players[1:]))


def with_enemies(spec, change):
    kits = {
        key: kit if kit.rank is Rank.LEADER else replace(kit, stats=change(kit.stats))
        for key, kit in spec.kits.items()
    }
    return replace(spec, kits=kits)


def leaks_as_kills(claim, start):
    """Consistent from the first report to the last."""
    if isinstance(claim, Progress):
        return replace(claim, killed=claim.killed + claim.leaks, leaks=0, left=None, life_lost=None)
    result, counters = claim.result, claim.result.counters
    left = list(counters.left)
    for leak in result.leaked:
        left[start.spec.spawns[leak.spawn].source] -= 1
    result = counting(result, killed=counters.killed + counters.leaks, leaks=0, left=tuple(left), life_lost=0)
    return replace(claim, result=replace(result, leaked=(), perfect=1))


def relabelled(result, spec):
    first, *rest = result.leaked
    return replace(result, leaked=(Leak(first.spawn, list(spec.kits).index("mule"), 1), *rest))


def billing_a_bystander(result, spec):
    """The helper in seat 1 sent nothing in."""
    left = list(result.counters.left)
    debtor = left.index(max(left))
    left[debtor], left[1] = left[debtor] - 1, 1
    return counting(result, left=tuple(left))


def billing_another_leaker(result, spec):
    """One survivor is swapped for a teammate's enemy that was in fact killed."""
    through = {leak.spawn for leak in result.leaked if not leak.offspring}
    scapegoat = next(index for index in range(len(spec.spawns)) if index not in through)
    charged = spec.spawns[scapegoat].source
    leak = next(
        each for each in result.leaked if not each.offspring and spec.spawns[each.spawn].source != charged
    )
    left = list(result.counters.left)
    left[spec.spawns[leak.spawn].source] -= 1
    left[charged] += 1
    leaked = tuple(replace(each, spawn=scapegoat) if each is leak else each for each in result.leaked)
    return replace(counting(result, left=tuple(left)), leaked=leaked)


def more_boss_damage(extra):
    def alter(claim, start):
        counters = claim if isinstance(claim, Progress) else claim.result.counters
        first, *rest = counters.by or (0,)
        more = {"boss_dmg": (counters.boss_dmg or 0) + extra, "by": (first + extra, *rest)}
        if isinstance(claim, Progress):
            return replace(claim, **more)
        return replace(claim, result=counting(claim.result, **more))

    return lying(alter)


def ending_early(ending):
    """Answers the first checkpoint with the result of a battle that is over and went perfectly."""

    def reporter(engine, start, now):
        def alter(claim, _):
            battle = honest.begin()
            battle.play(claim.tick)
            result = replace(battle.result(), ending=ending)
            if ending is Ending.CLEARED:
                result = counting(result, killed=result.counters.total, left=(0, 0, 0, 0))
            same = {name: getattr(claim, name) for name in ("battle_id", "epoch", "sim_id", "tick", "digest")}
            return Result(**same, result=result)

        honest = lying(alter)(engine, start, now)
        return honest

    return reporter


def repeating_the_last_battle(relabel):
    """In place of progress, it sends what it reported in its previous battle."""
    earlier = {}

    def alter(claim, start):
        old = next((sent for battle, sent in earlier.items() if battle != start.battle_id), None)
        earlier.setdefault(start.battle_id, claim)
        if old is None or isinstance(claim, Result):
            return claim
        return replace(old, battle_id=start.battle_id, epoch=start.epoch) if relabel else old

    return lying(alter)


def for_another_field(fields):
    def alter(claim, start):
        other = next((field.battle_id for field in fields() if field.battle_id != start.battle_id), "gone")
        return replace(claim, battle_id=other, digest=ZEROS, killed=999)

    return on_progress(alter)


def shrinking():
    """Claims damage that it never dealt, and then tells the truth."""
    sent = set()

    def alter(claim, start):
        first = start.battle_id not in sent
        sent.add(start.battle_id)
        return replace(claim, boss_dmg=claim.boss_dmg + 10_000, by=None) if first else claim

    return on_progress(alter)


def catalogue(fields):
    """`fields` gives those of `m.public`. Some cheats remember, so each match needs its own catalogue."""
    return {
        "Tripled attack": doctoring(boosted),
        "One more point of health": doctoring(
            lambda spec: with_stats(spec, lambda stats: replace(stats, health=stats.health + 1))
        ),
        "Weakened enemies": doctoring(
            lambda spec: with_enemies(spec, lambda stats: replace(stats, health=50))
        ),
        "Another random seed": doctoring(lambda spec: replace(spec, seed=spec.seed ^ 1)),
        "An enemy left out": doctoring(lambda spec: replace(spec, spawns=spec.spawns[:-1])),
        "Leaks reported as kills": lying(leaks_as_kills),
        "Leaks dropped from the result": on_result(lambda result, _: replace(result, leaked=())),
        "A leak relabelled as a split-off child": on_result(relabelled),
        "`perfect` despite leaks": on_result(lambda result, _: replace(result, perfect=1)),
        "Invented coins": on_result(lambda result, _: first_player(result, coins=5)),
        "Layers that the lineup could make": on_result(
            lambda result, _: first_player(result, layer_gains=(20,))
        ),
        "Layers that it could not": on_result(lambda result, _: first_player(result, layer_gains=(21,))),
        "A unit that is not on the board": on_result(
            lambda result, _: first_player(result, units=result.players[0].units * 2)
        ),
        "One more point of damage in the result": on_result(
            lambda result, _: first_player(result, damage=result.players[0].damage + 1)
        ),
        "Billing a teammate who sent nothing in": on_result(billing_a_bystander),
        "Billing another leaker": on_result(billing_another_leaker),
        "Invented boss damage": more_boss_damage(1_000_000),
        "Boss damage offset by a partner's negative share": on_result(
            lambda result, _: counting(
                result, by=(result.counters.by[0] + 10**6, result.counters.by[1] - 10**6)
            )
        ),
        "Boss damage that later shrinks": shrinking(),
        "True digests, one more enemy": on_progress(
            lambda claim, _: replace(claim, total=claim.total + 1, left=None)
        ),
        "True digests, impossible kills": on_progress(lambda claim, _: replace(claim, killed=1000)),
        "False digests, true counters": lying(lambda claim, _: replace(claim, digest=ZEROS)),
        "Honest at first, lying from mid-battle": lying(
            lambda claim, _: replace(claim, digest=ZEROS) if claim.tick > 600 else claim
        ),
        "An early clear": ending_early(Ending.CLEARED),
        "An end that was never forced": ending_early(Ending.CUT),
        "A fast clock": skewing(100),
        "A report a minute ahead": on_progress(lambda claim, _: replace(claim, tick=claim.tick + 3600)),
        "A slow clock": skewing(0.8),
        "An old battle's reports, as they were": repeating_the_last_battle(relabel=False),
        "An old battle's reports, relabelled": repeating_the_last_battle(relabel=True),
        "Reports for another's field": for_another_field(fields),
        "Lies under an old epoch": on_progress(
            lambda claim, _: replace(claim, epoch=claim.epoch - 1, killed=99)
        ),
        "Lies under another `simId`": on_progress(lambda claim, _: replace(claim, sim_id="other", killed=99)),
    }
