"""A checker that found nothing would pass every other test, so each of its checks meets a fault here."""

import pytest

from rules.invariants import Checker
from rules.state.phases import Phase
from rules.state.player import BondCount, Piece, PieceKind, PrivateChoice
from tests.rules.harness import Table, to_tile


def change(target, **values):
    for name, value in values.items():
        setattr(target, name, value)


def stray(key, kind=PieceKind.OPERATOR, **fields):
    return Piece(900 + len(fields), kind, key, **fields)


FAULTS = {
    "guard: 21 left and 2 held, of 24": lambda t, p: t.state.pool.operators.update(guard=21),
    "sword: 11 left and 0 held, of 12": lambda t, p: p.board[0].items.clear(),
    "in two places": lambda t, p: p.waiting.append(p.hand[0]),
    "funds cannot be -1": lambda t, p: change(p, funds=-1),
    "life cannot be 0": lambda t, p: change(p, life=0),
    "deploy cap cannot be 11": lambda t, p: change(p, deploy_cap=11),
    "more than its cap": lambda t, p: change(p, deploy_cap=1),
    "steel layers cannot be 1000": lambda t, p: p.layers.update(steel=1000),
    "steel has lost layers": lambda t, p: p.layers.clear(),
    "cannot make": lambda t, p: change(p, choice=PrivateChoice(1, ()), ready=True),
    "beside a free slot": lambda t, p: p.hand.__setitem__(0, None),
    "wears 3 items": lambda t, p: p.board[0].items.extend(p.hand[:2]),
    "which is no equipment": lambda t, p: p.board[0].items.append(stray("helm", PieceKind.SUMMON)),
    "guard may not stand on (12, 2)": lambda t, p: change(p.board[0], tile=(12, 2)),
    "guard may not stand on (10, 8)": lambda t, p: change(p.board[0], tile=(10, 8)),
    "share a tile": lambda t, p: change(p.board[0], tile=p.board[1].tile),
    "3 copies of guard have not merged": lambda t, p: p.waiting.append(stray("guard")),
    "2 copies of sword have not merged": lambda t, p: p.waiting.append(stray("sword", PieceKind.ITEM)),
    "no operator on the board": lambda t, p: change(p.board[2], owner=0),
    "too many of wolf": lambda t, p: p.waiting.append(stray("wolf", PieceKind.SUMMON, owner=p.board[1].uid)),
    "wolf may not stand on (9, 6)": lambda t, p: change(p.board[1], facing="up"),
    "the active bonds are {'wind': 1}": lambda t, p: t.game.counted_bonds[0].counts.update(
        wind=BondCount(2, 1)
    ),
    "due in round 2, not 1": lambda t, p: change(p.temp[4], due=2),
    "in temp after the prep of round 1": lambda t, p: change(t.state, phase=Phase.COMBAT),
    "still holds something": lambda t, p: change(p, eliminated_round=1),
    "effect broken failed 2 times": lambda t, p: t.game.effects.errors.update(broken=2),
}


@pytest.mark.parametrize("report", FAULTS)
def test_a_fault_is_reported(report):
    table = Table(players=2).to_prep()
    table.give("guard", (10, 5), items=["sword"]), table.give("hunter", (9, 5))
    table.act(to_tile(table.player.hand[9], (9, 6)))
    table.give("guard"), table.fill(10), table.context().add_layers("steel", 5)
    checker = Checker(table.match)
    assert checker.check() == []
    FAULTS[report](table, table.player)
    assert report in "\n".join(checker.check())


@pytest.mark.parametrize(
    ("lives", "report"), [([30, 9], "do not add up to 40"), ([29, 11], "out of proportion")]
)
def test_wrong_shares_of_life_are_reported(lives, report):
    table = Table(players=2, bands=["plain", "frail"]).to(Phase.FINAL_ASSAULT)
    table.players[0].life, table.players[1].life = lives
    assert report in "\n".join(Checker(table.match).check())
