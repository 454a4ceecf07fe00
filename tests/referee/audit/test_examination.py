"""A claim of what the page showed is never contradicted."""

import pytest

from referee.audit.examination import replay_subject
from referee.protocol.dispute import Dispute, Subject
from rules.api import private_view, shop_names
from rules.state.phases import Phase
from tests.referee.record.helpers import bundle_of
from tools.recording import Recording, player_id


@pytest.fixture
def examine(recorder, resources):
    def examined(played, subject, round, **claimed):
        dispute = Dispute(match_id=played.id, subject=Subject(subject), round=round)
        replayed = replay_subject(bundle_of(recorder, played.id), player_id(0), dispute, resources)
        return replayed.examination(claimed)

    return examined


def view_in(played, round, phase):
    played.play(lambda match: (match.round, match.phase) == (round, phase))
    return private_view(played.logged.match, 0)


def test_funds_after_a_round_are_those_that_the_next_prep_began_with(recorder, examine):
    played = Recording(recorder)
    settling, next_prep = view_in(played, 2, Phase.SETTLE), view_in(played, 3, Phase.PREP)
    played.rounds(3).seal()
    assert next_prep.funds > settling.funds
    unclaimed = {each.field: each.actual for each in examine(played, "settlement", 2).facts}
    assert (unclaimed["fundsAfter"], unclaimed["lpAfter"]) == (next_prep.funds, next_prep.lp)
    for seen in (next_prep.funds, str(next_prep.funds), settling.funds):
        summary = examine(played, "settlement", 2, fundsAfter=seen).summary
        assert summary == "The settlement of round 2 replays as recorded."
    wrong = examine(played, "settlement", 2, fundsAfter=next_prep.funds + 1).summary
    assert f"funds afterwards: referee {next_prep.funds}, player {next_prep.funds + 1}" in wrong


def test_a_roll_may_be_claimed_by_the_names_on_its_cards(recorder, examine):
    played = Recording(recorder)
    view_in(played, 1, Phase.PREP)
    names = shop_names(played.logged.match, 0)
    played.rounds(1).seal()
    assert "contradicts" not in examine(played, "shop", 1, roll1=",".join(names).upper()).summary
    assert "contradicts" in examine(played, "shop", 1, roll1=", ".join(names[1:])).summary


def test_life_after_the_leader_may_be_claimed_as_the_teams(recorder, examine):
    played = Recording(recorder, ("Ada", "Bo", "Cy")).play().seal()
    match = played.logged.match
    assert match.team_life != match.lives()[0]
    for seen in (match.team_life, match.lives()[0]):
        assert "contradicts" not in examine(played, "settlement", match.round, lpAfter=seen).summary
