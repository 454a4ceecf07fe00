"""The short ways to write and read an intent's record, against the general ones."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.protocol import canonical
from referee.protocol.acts import intent_body
from referee.record.acts import usual_act
from rules.api import Act, Deadline, Input
from rules.match import intents

INTENTS = [
    intents.Refresh(),
    intents.Buy(3),
    intents.Ready(False),
    intents.Move(300, intents.Destination("board", 9, 4)),
    intents.Emote("dkindcact"),  # the bytes at which a body is split
]
RIDS = [None, 0, 23, 24, 255, 256, 65_535, 65_536, 2**32, 2**53 - 1]


@pytest.mark.parametrize("rid", RIDS)
def test_a_body_is_the_canonical_one_and_reads_back(rid):
    for intent in INTENTS:
        body = intent_body(2, intent, rid)
        assert body == canonical.encode(Act(2, intent, rid))
        assert usual_act(body) == Act(2, intent, rid)
    loadout = intents.SetLoadout(intents.Loadout(entries={"a": intents.Entry(skill=1)}))
    assert intent_body(0, loadout, rid) == canonical.encode(Act(0, loadout, rid))


def test_other_inputs_are_left_to_the_general_reader():
    assert usual_act(canonical.encode(Deadline())) is None


def read(reader, body):
    try:
        return reader(body)
    except ValueError:
        return "refused"


@settings(max_examples=1000, derandomize=True)
@given(
    st.sampled_from(INTENTS),
    st.sampled_from(RIDS),
    st.integers(0, 40),
    st.integers(0, 2),
    st.binary(max_size=2),
)
def test_a_damaged_body_is_read_or_refused_as_by_the_general_reader(intent, rid, at, removed, inserted):
    body = intent_body(1, intent, rid)
    body = body[:at] + inserted + body[at + removed :]
    assert read(usual_act, body) in (None, read(lambda data: canonical.decode(data, Input), body))
