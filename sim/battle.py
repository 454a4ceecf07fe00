"""Running a battle on either engine, and its chain of digests."""

import struct
from functools import lru_cache
from typing import Any, Self

import msgspec
from xxhash import xxh3_64_intdigest

from sim.engine import Call, Engine
from sim.layout import WORD, KernelError
from sim.result import BattleResult, Checkpoint, Counters, Timeline
from sim.scene import Event, Scene
from sim.spans import Span, spans

__all__ = ["Battle", "Engine", "KernelError", "run"]

NO_LIMIT = 2**31 - 1
# Fuel limits a foreign kernel's own work, and these the work that it can ask of its host.
MOST_CHECKPOINTS = 20_000  # an hour on a boss field has 7,200
MOST_DIGESTED = 4 << 30  # bytes

_WORD = struct.Struct("<Q")
# Every live state opens with the tick, `perfect` and the counters, whose `by` has a row for each player.
_BY_ROWS = 10
_OPENINGS = {players: struct.Struct(f"<{_BY_ROWS + players + 2}q") for players in (1, 2)}


def run(engine: Engine, record: bytes, until: int | None = None) -> Timeline:
    """The whole battle, cut at tick `until` if it lasts that long."""
    battle = Battle(engine, record)
    checkpoints = battle.play(until)
    last = battle.advance(until)
    if not checkpoints or checkpoints[-1].tick != last.tick:
        checkpoints.append(last)
    return Timeline(tuple(checkpoints), battle.result())


@lru_cache(maxsize=4)
def _state_spans(engine: Engine) -> list[Span]:
    return spans(engine.layout, "State", 0)


class Battle:
    """A digest depends only on the record and the tick, however the battle was paused or cut."""

    def __init__(self, engine: Engine, record: bytes) -> None:
        self._attach(engine)
        if len(record) <= len(self._buffer):
            self._buffer[: len(record)] = record
        if len(record) > len(self._buffer) or self._machine.call("begin", len(record)) < 0:
            raise KernelError("the starting record does not fit this kernel")
        self._events_read = self._checkpoints = self._digested = 0
        self._capture()
        opening = _OPENINGS.get(self._buffer.cast("q")[1 + _BY_ROWS])
        if opening is None:
            raise KernelError("a battle has one or two players")
        self._opening = opening
        # The words of `_counters`, which checkpoints share until they change.
        self._counted: tuple[int, ...] = ()
        self.checkpoint = self._read_checkpoint(0, xxh3_64_intdigest(record))

    def _attach(self, engine: Engine) -> None:
        self._engine = engine
        self._layout = layout = engine.layout
        self._machine = engine.open()
        self._words = self._machine.memory.cast("q")
        self._buffer = self._machine.memory[layout.state_size :]
        # The report opens with the ending and the tick.
        self._report = layout.offsets["report"] // WORD

    @property
    def tick(self) -> int:
        return self._words[self._report + 1]

    @property
    def finished(self) -> bool:
        return self._words[self._report] != 0

    def advance(self, until: int | None = None) -> Checkpoint:
        """Runs to the next checkpoint, the end, or tick `until`, where the battle is cut.

        Once it has finished, or if it is cut on a checkpoint, that same checkpoint is returned again.
        """
        before, limit = self.tick, self._limit(until)
        self._call("step", limit)
        if self.tick <= before < limit and not self.finished:
            raise KernelError("the kernel does not come to an end")
        if self.tick != self.checkpoint.tick:
            self._chain(WORD + self._capture())
        if until is not None and self.tick >= until:
            self._call("cut", 0)
        return self.checkpoint

    def play(self, until: int | None = None) -> list[Checkpoint]:
        """Runs to the end, or pauses at tick `until` without a cut. Returns the checkpoints passed."""
        limit = self._limit(until)
        passed: list[Checkpoint] = []
        while not self.finished and self.tick < limit:
            before = self.tick
            written = self._call("play", limit)
            passed += self._chain(written)
            if self.tick <= before or (written == 0 and self.tick < limit):
                raise KernelError("the kernel does not come to an end")
        return passed

    def result(self) -> BattleResult:
        """Of a running battle, the report so far."""
        result: BattleResult = self._read("Report", self._layout.offsets["report"], BattleResult)
        return result

    def live_state(self) -> bytes:
        """The bytes that a digest at this tick covers."""
        return bytes(self._buffer[WORD : WORD + self._capture()])

    def active_ticks(self) -> int:
        """How many ticks so far had an enemy on the field."""
        return self._words[
            (self._layout.offsets["live"] + self._layout.field("Live", "activeTicks").offset) // WORD
        ]

    def copy(self) -> Self:
        twin = object.__new__(type(self))
        vars(twin).update(vars(self))
        twin._attach(self._engine)
        for span in _state_spans(self._engine):
            end = span.offset + span.size + span.row_size * self._words[span.offset // WORD]
            twin._machine.memory[span.offset : end] = self._machine.memory[span.offset : end]
        return twin

    def snapshot(self) -> Scene:
        self._call("draw", 0)
        scene: Scene = self._read("Scene", self._layout.offsets["scene"], Scene)
        return scene

    def events(self) -> list[Event]:
        """Those since the last call. If more happened than the kernel keeps, the oldest are lost."""
        layout = self._layout
        ring = layout.field("View", "events")
        written = self._words[(layout.offsets["view"] + layout.field("View", "eventsWritten").offset) // WORD]
        first = max(self._events_read, written - ring.capacity)
        self._events_read = written
        rows = layout.offsets["view"] + ring.offset + WORD
        size = layout.size_of(ring.type)
        return [self._read(ring.type, rows + n % ring.capacity * size, Event) for n in range(first, written)]

    def _limit(self, until: int | None) -> int:
        if until is not None and until < self.tick:
            raise ValueError(f"the battle is at tick {self.tick}, past {until}")
        return NO_LIMIT if until is None else min(until, NO_LIMIT)

    def _call(self, name: Call, argument: int) -> int:
        answer = self._machine.call(name, argument)
        if answer < 0:
            raise KernelError(f"the kernel failed in {name} at tick {self.tick}")
        return answer

    def _capture(self) -> int:
        self._call("capture", 0)
        return self._frame_length(0)

    def _frame_length(self, offset: int) -> int:
        room = len(self._buffer) - offset - WORD
        length: int = _WORD.unpack_from(self._buffer, offset)[0] if room >= 0 else 0
        if not _OPENINGS[2].size <= length <= room:
            raise KernelError("the kernel wrote a malformed live state")
        return length

    def _chain(self, written: int) -> list[Checkpoint]:
        """Of the frames in the first so many bytes of the buffer."""
        buffer, checkpoint, offset, passed = self._buffer, self.checkpoint, 0, []
        while offset < written:
            end = offset + WORD + self._frame_length(offset)
            # The digest before takes the place of the frame's length, so one hash covers both.
            _WORD.pack_into(buffer, offset, checkpoint.digest)
            passed.append(checkpoint := self._read_checkpoint(offset, xxh3_64_intdigest(buffer[offset:end])))
            offset = end
        self.checkpoint = checkpoint
        self._checkpoints += len(passed)
        self._digested += offset
        if self._checkpoints > MOST_CHECKPOINTS or self._digested > MOST_DIGESTED:
            raise KernelError("the kernel does not come to an end")
        return passed

    def _read_checkpoint(self, offset: int, digest: int) -> Checkpoint:
        words = self._opening.unpack_from(self._buffer, offset + WORD)
        if (counted := words[1:]) != self._counted:
            self._counted = counted
            self._counters = Counters(
                words[2], words[3], words[4], words[5:9], words[9], words[11:-1], words[-1]
            )
        return Checkpoint(words[0], digest, self._counters)

    def _read(self, record: str, offset: int, shape: type) -> Any:
        try:
            return msgspec.convert(self._layout.read(self._words, record, offset), shape)
        except msgspec.ValidationError as error:
            raise KernelError(f"the kernel's {record} has an unknown shape: {error}") from error
