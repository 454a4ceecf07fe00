import json
from typing import get_args

import cbor2
import msgspec
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.protocol.base import type_of
from referee.protocol.battle import Evidence
from referee.protocol.catalogue import ClientMessage, client_decoder, server_decoder
from referee.protocol.codec import Encoding, encode
from referee.protocol.session import Error, Ok, Ping
from rules.match.intents import Buy
from rules.refusal import Code, RefusedError
from tests.referee.protocol.junk import junk_for

decoder = client_decoder()
seeded = settings(derandomize=True, deadline=None, database=None)


def refusal_of(frame):
    with pytest.raises(RefusedError) as caught:
        decoder.decode(frame)
    assert caught.value.code == Code.BAD_MSG
    return caught.value


def ping_with(value_hex):
    return b"\xa2" + b"".join(map(cbor2.dumps, ("t", "ping", "x"))) + bytes.fromhex(value_hex)


def test_a_frame_is_a_map_with_its_type_and_rid():
    assert json.loads(encode(Buy(2), Encoding.JSON, 7)) == {"t": "g.buy", "slot": 2, "rid": 7}
    assert cbor2.loads(encode(Buy(2), Encoding.CBOR, 7)) == {"t": "g.buy", "slot": 2, "rid": 7}
    assert decoder.decode('{"t":"g.buy","slot":2,"rid":7,"later":"ignored"}') == (Buy(2), 7)


def test_bytes_are_base64_in_json_only():
    evidence = Evidence(battle_id="b", tick=0, digest="0" * 16, state=b"\x00\xff")
    assert json.loads(encode(evidence, Encoding.JSON))["state"] == "AP8="
    assert cbor2.loads(encode(evidence, Encoding.CBOR))["state"] == b"\x00\xff"
    for encoding in Encoding:
        assert decoder.decode(encode(evidence, encoding)).message == evidence


@pytest.mark.parametrize("answer", [Ok(rid=3), Error(code="RATE", msg="slow down", rid=3)])
def test_answers_keep_their_rid(answer):
    assert server_decoder().decode(encode(answer, Encoding.CBOR)) == (answer, 3)


@pytest.mark.parametrize(
    ("frame", "cause"),
    [
        (ping_with("d81c81d81d00"), "tag 28"),  # a list that holds itself
        (ping_with("d8236161"), "tag 35"),  # a regex
        (ping_with("d8246161"), "tag 36"),  # an email
        (ping_with("c249010000000000000000"), "tag 2"),  # 2**64
        (ping_with("1bffffffffffffffff"), "64 bits"),
        (ping_with("f97e00"), "not finite"),
        (ping_with("f7"), "undefined"),
        (ping_with("a2616101616102"), "Duplicate"),
        (ping_with("a10101"), "CBOR"),  # a key that is not text
        (ping_with("0101"), "after the end"),
        (ping_with("81" * 5000 + "01"), "CBOR"),
        (ping_with("5b7fffffffffffffff"), "CBOR"),  # claims to be exabytes long
        (ping_with("9b7fffffffffffffff"), "CBOR"),
        (ping_with("63eda080"), "CBOR"),  # a lone surrogate
        (b"", "CBOR"),
        ('{"t":"ping","c":NaN}', "JSON"),
        ('{"t":"ping","c":1e999}', "JSON"),
        ('{"t":"hello","name":"\\ud800"}', "JSON"),
        ('{"t":"ping","c":' + "9" * 30 + "}", "64 bits"),
        ('{"t":"ping","x":' + "[" * 20 + "]" * 20 + "}", "too deeply"),
        ("[" * 30000 + "]" * 30000, "too deeply"),
        ("[]", "must be a map"),
        ('{"t":["ping"]}', "needs its type"),
        ('{"t":"ping","rid":true}', "rid must be"),
        ('{"t":"ping","rid":-1}', "rid must be"),
        ('{"t":"ping","rid":1.5}', "rid must be"),
        ('{"t":"g.buy","slot":true}', "$.slot"),
        ('{"t":"g.buy"}', "`slot`"),
    ],
    ids=lambda value: ascii(value)[-30:],
)
def test_a_bad_frame_is_refused_with_its_cause(frame, cause):
    assert cause in refusal_of(frame).message


def test_the_frames_of_the_bad_cases_are_good_but_for_their_value():
    assert decoder.decode(ping_with("01")).message == Ping()


def test_a_refusal_keeps_the_rid_and_quotes_little():
    refusal = refusal_of(json.dumps({"t": "x" * 60_000, "rid": 9}))
    assert refusal.rid == 9
    assert len(refusal.message) <= 200


def check_refused_or_sound(frame):
    try:
        message, rid = decoder.decode(frame)
    except RefusedError as refusal:
        for encoding in Encoding:
            encode(Error(code=refusal.code, msg=refusal.message, rid=refusal.rid), encoding)
        return
    for encoding in Encoding:
        assert decoder.decode(encode(message, encoding, rid)) == (message, rid)


@settings(seeded, max_examples=400)
@given(st.binary(max_size=40) | st.text(max_size=40) | st.binary(max_size=12).map(bytes.hex).map(ping_with))
def test_any_frame_is_refused_or_sound(frame):
    check_refused_or_sound(frame)


@pytest.mark.parametrize("kind", get_args(ClientMessage), ids=type_of)
def test_any_values_in_any_message_are_refused_or_sound(kind):
    for fields in junk_for(kind, seed=1, count=150):
        check_refused_or_sound(cbor2.dumps(fields))
        check_refused_or_sound(msgspec.json.encode(fields).decode())
