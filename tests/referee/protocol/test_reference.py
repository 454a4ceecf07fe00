"""The reference page is written by hand, and must keep up with the types."""

import json
import re
from pathlib import Path
from typing import get_args

import msgspec
import pytest
from jsonschema import Draft202012Validator

from referee.protocol.base import type_of
from referee.protocol.battle import Report
from referee.protocol.catalogue import ClientMessage, ServerMessage
from referee.protocol.errors import Close
from referee.protocol.schema import protocol_schema
from rules.refusal import Code
from rules.refusal import Code as RuleCode

PAGE = (Path(__file__).parents[3] / "docs" / "protocol.md").read_text(encoding="utf-8")
ROWS = [line.split("|")[1:-1] for line in PAGE.splitlines() if line.startswith("|")]
NAMED = {name: row for row in ROWS for name in re.findall(r"`([^`]+)`", row[0])}


def test_the_tables_name_exactly_the_messages_and_error_codes():
    messages = {type_of(kind) for kind in get_args(ClientMessage | ServerMessage)}
    assert {name for name in NAMED if not name.isupper()} == messages
    assert {name for name in NAMED if name.isupper()} == {*Code, *RuleCode}
    assert {int(row[0]) for row in ROWS if row[0].strip().isdigit()} == set(Close)


@pytest.mark.parametrize(
    "kind", sorted({*get_args(ClientMessage)} - {*get_args(Report)}, key=type_of), ids=type_of
)
def test_each_request_lists_its_fields(kind):
    fields = {each.encode_name + ("" if each.required else "?") for each in msgspec.structs.fields(kind)}
    assert set(re.findall(r"`([^`]+)`", NAMED[type_of(kind)][1])) == fields


def test_the_schema_accepts_good_requests_and_no_others():
    schema = json.loads(protocol_schema())
    validator = Draft202012Validator({"$ref": "#/$defs/ClientMessage", "$defs": schema["$defs"]})
    assert validator.is_valid({"t": "g.buy", "slot": 1, "rid": 4})
    assert validator.is_valid({"t": "room.create"})
    for bad in ({"t": "g.buy"}, {"t": "g.buy", "slot": 1, "rid": -4}, {"t": "ok", "rid": 1}, {"slot": 1}):
        assert not validator.is_valid(bad)
