import pytest

from rules.importer.blackboard import Blackboard
from rules.importer.descriptions import describe, written_numbers

BOARD = Blackboard(
    {"atk": 0.35, "slow": -0.4, "Count": 3.0, "a@b[c].d": 1.100000023841858, "none": 0.0, "word": "text"}
)


@pytest.mark.parametrize(
    ("text", "shown"),
    [
        ("ATK +{atk:0%}, {COUNT} times", "ATK +35%, 3 times"),
        ("-{-slow:0%} and {a@b[c].d:0.0} and {-none}", "-40% and 1.1 and 0"),
        ("{word} {unknown:0%}", "text ?"),
        ("a <@x.up>+{count}</> b", "a **+3** b"),
        ("<$x.stun>St<@x.up>un</></>ned", "**Stun**ned"),
        ("<@x.a>one</><@x.b>two</>", "**onetwo**"),
        ("<color=#ff0000>red</color> <i>thin</i> <ba.term>bare", "**red** **thin** bare"),
        ("stray</> and <@x.up>open", "stray and **open**"),
        ("a <Puppet> and <@x.up></>none", "a <Puppet> and none"),
        ("one\\ntwo\nthree", "one\ntwo\nthree"),
        (None, ""),
    ],
)
def test_numbers_are_filled_in_and_markup_becomes_emphasis(text, shown):
    assert describe(text, BOARD) == shown


def test_showing_a_number_is_not_reading_it():
    board = Blackboard({"atk": 1.0})
    describe("{atk}", board)
    assert board.unread() == ["atk"]


def test_written_numbers_leave_out_placeholders_and_notes_of_potential():
    text = "3 of {x2}, <@x.v2>22%</> (+2%) for 5\uff08+1\uff09 s, then 6.5\uff05"
    assert written_numbers(text, percentages=False) == [3, 22, 5, 6.5]
    assert written_numbers(text, percentages=True) == [22, 6.5]
