"""Every ability row of the bundled player's side changes the course of some battle.

A row is taken out of seeded battles, one after another, until one of them goes differently without it.
"""

import pytest
from msgspec.structs import replace

from rules.effects.events import BattleStart
from rules.match.lineup import Lineup
from rules.match.views import Side
from rules.pack.roster import Grant
from rules.player import pieces
from rules.rng import Rng, seed_from_number
from rules.state.loadout import Entry, Loadout, Pick
from rules.state.player import LastingEffect, PieceKind
from rules.waves import enemy_kits
from sim.battle import Battle
from sim.kits import Rank
from sim.spec import FieldKind, Route, Spawn
from sim.start import starting_record
from tests.rules.effects.table import PLAIN_BANDS, quiet_pack, sit_down
from tests.sim import builders

PACK = quiet_pack()
MOST_BATTLES = 150
SUBJECT_TILE = (10, 6)
AROUND = [(10, 7), (10, 5), (9, 6), (11, 6), (9, 7), (11, 7), (9, 5), (11, 5), (10, 8), (9, 8), (9, 4)]
LANES = [Route(start=(row, 10), end=(row, 0)) for row in (10, 10, 9, 11)]
OPERATORS = [key for key, operator in PACK.operators.items() if not operator.hidden]
ENEMIES = [
    key for key, enemy in PACK.enemies.items() if enemy.rank in (Rank.NORMAL, Rank.ELITE) and enemy.counted
]


def deploy_company(me, rng, bonds, size):
    """Members of these bonds in turn, and then anyone, around the subject."""
    taken = {piece.id for piece in me.player.board}
    for turn, tile in enumerate(rng.shuffled(AROUND)[:size]):
        wanted = bonds[turn % len(bonds)] if bonds and turn < 6 else None
        free = [key for key in OPERATORS if key not in taken]
        taken.add(key := rng.pick([key for key in free if wanted in PACK.operators[key].bonds] or free))
        me.deploy(key, tile, elite=rng.chance(60))
    free_tiles = [tile for tile in AROUND if me.player.at(tile) is None]
    stacks = [piece for piece in me.player.stored() if piece.kind is PieceKind.SUMMON]
    for stack, tile in zip(stacks, free_tiles, strict=False):
        me.place(stack, tile)


def battle_spec(me, rng):
    """The board as the match would field it, against a mixed crowd of the pack's enemies."""
    lineup = Lineup(me.game, me.player, Side.HOME, BattleStart(FieldKind.NORMAL, preview=True, spawns=()))
    keys = [rng.pick(ENEMIES) for _ in range(6)]
    kits = enemy_kits(PACK, "solo-NORMAL", rng.pick([1, 8, 13]), tuple(dict.fromkeys(keys)))
    kits = {key: replace(kit, abilities=kit.abilities + lineup.for_enemy(kit)) for key, kit in kits.items()}
    gap = rng.pick([30, 70])
    spawns = [Spawn(tick=gap * n, kit=rng.pick(keys), route=rng.below(len(LANES))) for n in range(30)]
    player = lineup.spec([lineup.unit(piece) for piece in me.player.board])
    kits |= lineup.summon_kits
    return builders.spec(players=(player,), kits=kits, routes=tuple(LANES), spawns=tuple(spawns))


def course(engine, spec):
    """What players would notice. Stats and statuses count only through what comes of them."""
    battle = Battle(engine, starting_record(spec))
    battle.play(900)
    points = battle.snapshot().points
    battle.play()
    return points, battle.result()


def kit_rows(kit):
    return (*kit.abilities, *(kit.skill.abilities if kit.skill else ()))


def all_rows(spec):
    [player] = spec.players
    kits = [*(unit.kit for unit in player.units), *spec.kits.values()]
    return {*player.abilities, *(row for kit in kits for row in kit_rows(kit))}


def without(spec, row):
    def rest(rows):
        return tuple(each for each in rows if each != row)

    def stripped(kit):
        skill = kit.skill and replace(kit.skill, abilities=rest(kit.skill.abilities))
        return replace(kit, abilities=rest(kit.abilities), skill=skill)

    [player] = spec.players
    units = tuple(replace(unit, kit=stripped(unit.kit)) for unit in player.units)
    return replace(
        spec,
        players=(replace(player, units=units, abilities=rest(player.abilities)),),
        kits={key: stripped(kit) for key, kit in spec.kits.items()},
    )


def plain(row):
    """Without what a line-up fills in: the amount of the form, and the names of bonds and kits."""
    return replace(row, amount=0, elite_amount=None, bond=None, kit=None)


def assert_all_matter(engine, me, rows, set_up):
    idle = {plain(row) for row in rows}
    assert idle
    for seed in range(MOST_BATTLES):
        rng = Rng.stream(seed_from_number(seed), "battle")
        pieces.return_all_to_pool(me.game, me.player)
        me.player.layers = dict.fromkeys(PACK.bonds, rng.pick([0, 0, 120]))
        set_up(rng)
        spec = battle_spec(me, rng)
        expected = course(engine, spec)
        for row in all_rows(spec):
            if plain(row) in idle and course(engine, without(spec, row)) != expected:
                idle.remove(plain(row))
        if not idle:
            return
    pytest.fail(f"these rows changed none of {MOST_BATTLES} battles: {idle}")


def assert_fighter_matters(engine, fighter, key, loadout, skill, module):
    me = sit_down(loadout=loadout)
    operator = me.game.roster(me.player).operators[key]
    parts = [fighter.skills[skill], *fighter.modules[module : module + 1], fighter.talent, operator.trait]
    rows = [row for part in parts if part for row in part.abilities]

    def set_up(rng):
        me.deploy(key, SUBJECT_TILE, elite=True)
        deploy_company(me, rng, operator.bonds if rng.chance(50) else (), rng.pick([0, 2, 4, 7]))

    assert_all_matter(engine, me, rows, set_up)


def choices(fighters):
    """Between them, every skill and every module."""
    return [
        (key, skill, skill % len(fighter.modules))
        for key, fighter in fighters.items()
        for skill in range(len(fighter.skills))
    ]


@pytest.mark.parametrize(("key", "skill", "module"), choices(PACK.operators))
def test_operator(kernel, key, skill, module):
    loadout = Loadout(entries={key: Entry(skill=skill, module=module)} if key in OPERATORS else {})
    assert_fighter_matters(kernel.engine, PACK.operators[key], key, loadout, skill, module)


@pytest.mark.parametrize(("key", "skill", "module"), choices(PACK.candidates))
def test_candidate(kernel, key, skill, module):
    loadout = Loadout(picks={"fifth_a": Pick(candidate=key, skill=skill, module=module)})
    assert_fighter_matters(kernel.engine, PACK.candidates[key], "fifth_a", loadout, skill, module)


@pytest.mark.parametrize("key", PACK.stand_ins)
def test_stand_in(kernel, key):
    operator = next(each for each in OPERATORS if PACK.operators[each].stand_in == key)
    assert_fighter_matters(kernel.engine, PACK.stand_ins[key], operator, Loadout(not_owned=(operator,)), 0, 0)


@pytest.mark.parametrize(
    ("key", "owner"),
    [("pavise", "sergeant_mantlet"), ("snare", "nettle"), ("effigy", "poppet"), ("decoy", "tin_soldier")],
)
def test_summon(kernel, key, owner):
    me = sit_down()

    def set_up(rng):
        me.deploy(owner, SUBJECT_TILE)
        deploy_company(me, rng, (), rng.below(3))

    assert_all_matter(kernel.engine, me, PACK.summons[key].abilities, set_up)


@pytest.mark.parametrize("key", [key for key, item in PACK.items.items() if item.abilities])
def test_item(kernel, key):
    me = sit_down()

    def set_up(rng):
        wearer = me.deploy(rng.pick(OPERATORS), SUBJECT_TILE)
        me.wear(wearer, key)
        deploy_company(me, rng, PACK.operators[wearer.id].bonds, rng.pick([0, 4]))

    assert_all_matter(kernel.engine, me, PACK.items[key].abilities, set_up)


@pytest.mark.parametrize(
    ("table", "key"),
    [
        (table, key)
        for table in ("bonds", "bands", "cards")
        for key, each in getattr(PACK, table).items()
        if each.grants
    ],
)
def test_grants(kernel, table, key):
    giver = getattr(PACK, table)[key]
    me = sit_down(key if table == "bands" else PLAIN_BANDS[0])
    if table == "cards":
        me.pick(key)
    bonds = (key,) if table == "bonds" else giver.bonds

    def set_up(rng):
        deploy_company(me, rng, bonds, rng.pick([1, 3, 6, 8]))

    assert_all_matter(kernel.engine, me, [row for grant in giver.grants for row in grant.abilities], set_up)


def test_a_row_that_changes_nothing_is_found_out(kernel):
    idle = builders.ability("modify", stat="move_speed", amount=50)  # operators do not move
    me = sit_down()
    me.player.lasting.append(LastingEffect(id="idle", name="Idle", grants=(Grant(abilities=(idle,)),)))
    with pytest.raises(pytest.fail.Exception, match="move_speed"):
        assert_all_matter(kernel.engine, me, [idle], lambda rng: deploy_company(me, rng, (), 4))
