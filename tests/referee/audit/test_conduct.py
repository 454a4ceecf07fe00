"""Reading from a log how its players behaved."""

import pytest

from referee.audit.conduct import conduct_of, is_inhuman
from rules.match.inputs import Act
from rules.match.intents import Autoplay, Leave
from rules.state.phases import Phase
from storage.logs import read_log
from tools.recording import Recording


@pytest.mark.parametrize(
    ("gaps", "inhuman"),
    [
        ([20, 35, 5000, 60, 8], True),
        ([700, 705, 695, 710, 3000], True),
        ([90, 100, 450, 900, 2600], False),  # a few double clicks
    ],
)
def test_timing_is_inhuman_if_most_of_it_is_too_quick_or_too_even(gaps, inhuman):
    assert is_inhuman(gaps) == inhuman


def test_leaving_and_autoplay_are_put_down_to_their_seats(community):
    played = Recording(community.recorder, ("Ada", "Bo", "Cy"))
    played.play(lambda match: (match.round, match.phase) == (2, Phase.ROUND_START))
    played.apply(Act(1, Autoplay(True)))
    played.apply(Act(2, Leave()))
    played.rounds(2).seal()
    found = conduct_of(community.read(read_log, played.id))
    assert [(each.shared, each.left, each.rounds, each.autoplayed) for each in found] == [
        (1, 0, 2, 0),
        (1, 0, 2, 1),
        (1, 1, 1, 0),
    ]
