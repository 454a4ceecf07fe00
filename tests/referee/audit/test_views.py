"""A match's timeline, with its inputs in words."""

import json

from sqlalchemy import text

from referee.audit import jobs
from referee.audit.queue import JobContext
from referee.audit.resources import AuditResources
from referee.audit.views import match_view
from referee.record.bundle import load_bundle
from rules.match import intents
from rules.match.captions import caption
from rules.match.inputs import Act
from rules.state.phases import Phase
from storage.erasure import ERASED_NAME
from tools.recording import Recording


def test_a_caption_names_what_it_acts_on(recorder):
    played = Recording(recorder).play(lambda match: match.phase is Phase.PREP)
    match = played.logged.match
    player, pack = match.player(0), match.pack
    name = pack.operators[player.shop.slots[0].id].name
    assert caption(match, Act(0, intents.Buy(0))) == f"bought {name}"
    played.apply(Act(0, intents.Buy(0)))
    uid = next(piece.uid for piece in player.stored() if piece.id == player.shop.slots[0].id)
    expected = [
        (intents.Sell(uid), f"sold {name}"),
        (intents.Move(uid, intents.Destination("hand")), f"moved {name} to the hand"),
        (intents.Freeze(), "froze the shop"),
        (intents.LevelUp(), "raised the shop to level 2"),
    ]
    assert [(intent, caption(match, Act(0, intent))) for intent, _ in expected] == expected


def test_each_input_of_a_match_is_read_against_the_state_before_it(recorder):
    played = Recording(recorder).rounds(4).seal()
    with recorder.database.read() as connection:
        view = match_view(load_bundle(connection, played.id), AuditResources(lambda: recorder.kernel))
    texts = [line.text for line in view.inputs]
    assert {"bought", "placed", "drafted", "took"} <= {each.split()[0] for each in texts}
    assert not [each for each in texts if "nothing" in each]


def test_a_kept_timeline_follows_new_records_and_erasure(recorder, kernel):
    context, played = JobContext(recorder.home, recorder.database, kernel), Recording(recorder).rounds(1)
    first = jobs.timeline(context, played.id)
    assert jobs.timeline(context, played.id) is first
    played.play().seal()
    assert json.loads(jobs.timeline(context, played.id))["result"]["players"][0]["name"] == "Ada"
    with recorder.database.write() as connection:
        connection.execute(text("DELETE FROM texts WHERE text = 'Ada'"))
    view = json.loads(jobs.timeline(context, played.id))
    for seats in (view["header"]["seats"], view["result"]["players"]):
        assert [seat["name"] for seat in seats] == [ERASED_NAME, "Bo"]
