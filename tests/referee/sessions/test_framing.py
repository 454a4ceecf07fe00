"""Our frames against those of the `websockets` library."""

from random import Random

import pytest
from websockets.frames import Frame, Opcode

from referee.sessions.framing import BINARY, PING, TEXT, FrameReader, FramingError, frame

SIZES = [0, 1, 125, 126, 65535, 65536]


def sent(opcode, data, fin=True):
    return Frame(Opcode(opcode), data, fin).serialize(mask=True)


def read_all(data, rng):
    reader, found = FrameReader(65536), []
    while data:
        size = rng.choice([1, 2, 7, 5000])
        reader.unread += data[:size]
        data = data[size:]
        while reader.next_size() is not None:
            found.append(reader.read())
    return [each for each in found if each[0]]


@pytest.mark.parametrize("size", SIZES)
def test_frames_are_written_as_the_library_writes_them(size):
    assert frame(BINARY, b"x" * size) == Frame(Opcode.BINARY, b"x" * size).serialize(mask=False)


@pytest.mark.parametrize("seed", range(5))
def test_messages_are_read_however_they_are_cut(seed):
    rng = Random(seed)
    payloads = [rng.randbytes(size) for size in SIZES]
    data = b"".join(sent(BINARY, each) for each in payloads)
    data += sent(TEXT, b"\xc3", False) + sent(PING, b"p") + sent(0, b"", False) + sent(0, b"\xa9")
    assert read_all(data, rng) == [*((BINARY, each) for each in payloads), (PING, b"p"), (TEXT, "é")]


@pytest.mark.parametrize(
    ("data", "code"),
    [
        (b"\x82\x01x", 1002),
        (b"\xc2\x80....", 1002),
        (b"\x83\x80....", 1002),
        (b"\x09\x80....", 1002),
        (b"\x89\xfe\x00\x7e", 1002),
        (sent(0, b"x"), 1002),
        (sent(TEXT, b"x", False) + sent(TEXT, b"x"), 1002),
        (sent(TEXT, b"\xff"), 1007),
        (b"\x82\xff" + b"\xff" * 12, 1009),
        (sent(BINARY, bytes(40_000), False) + sent(0, bytes(40_000)), 1009),
    ],
    ids=range(10),
)
def test_a_broken_frame_is_named(data, code):
    with pytest.raises(FramingError) as caught:
        read_all(data, Random(0))
    assert caught.value.code == code
