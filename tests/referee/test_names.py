import pytest

from referee.names import clean_name, distinct_name
from rules.refusal import RefusedError

BLANK = [
    "",
    " ",
    "\u3164",
    "\u2800",
    "\u115f\u1160",
    "\uffa0",
    "\u200b\u200d",
    "\u0301",
    "\U000e0080",
    "\ufe0f",
]
REAL = [
    "\u0645\u06cc\u200c\u0631\u0648\u0645",
    "ශ්\u200dරී",
    "👩\u200d👩\u200d👧",
    "❤\ufe0f",
    "🏴\U000e0067\U000e0062\U000e0073\U000e0063\U000e0074\U000e007f",
    "博士",
    "⠁⠃",
    "\U0001faff",
]


@pytest.mark.parametrize("name", [*BLANK, "a\nb", "a\u202eb", "a\u2066b", "x" * 25], ids=ascii)
def test_blank_and_controlling_names_are_refused(name):
    with pytest.raises(RefusedError):
        clean_name(name)


@pytest.mark.parametrize("name", REAL, ids=ascii)
def test_real_scripts_and_emoji_are_kept_whole(name):
    assert clean_name(name) == name


@pytest.mark.parametrize(
    ("first", "second"),
    [
        ("Ada", "Ada"),
        ("Ada", "Ada\u200b"),
        ("Ada", "A\u00adda\u3164"),
        ("Ada", "\u0410da"),
        ("Ada", "\uff21\uff44\uff41"),
        ("\u00c9va", "E\u0301va"),
        ("Ada L", "Ada\u00a0 L"),
        ("Bill", "BiII"),
    ],
    ids=ascii,
)
def test_a_look_alike_is_numbered(first, second):
    assert distinct_name(second, [first]) == f"{second} (2)"
    assert distinct_name(second, [first, f"{first} (2)"]) == f"{second} (3)"


def test_names_that_look_different_are_left_alone():
    names = ["Ada", "ada", "Adá", "Eva", "博士", "👩", "👧"]
    assert [distinct_name(name, names[:at]) for at, name in enumerate(names)] == names


def test_a_stored_blank_name_is_shown_as_something():
    assert distinct_name("\u3164", ["Player"]) == "Player (2)"
