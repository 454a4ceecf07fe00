"""`b.snap` and `b.ev`: fields run on the field clock for the viewers who cannot simulate."""

from functools import partial

from referee.authority.context import NEVER, RoundContext
from referee.authority.field import FieldAuthority
from referee.authority.viewers import FieldViewers
from referee.protocol.battle import Events, Snapshot
from sim.battle import Battle
from sim.engine import Engine
from sim.spec import TICKS_PER_SECOND
from sim.start import expand

FRAME_PERIOD = 0.1  # real seconds
MOST_EVENTS = 256  # in one frame; after a leap of the clock, the latest

Frames = tuple[Snapshot, Events]


class Stream:
    def __init__(self, engine: Engine, battle_id: str, state: bytes) -> None:
        self._engine = engine
        self._battle_id = battle_id
        self._state = state
        self._battle: Battle | None = None
        self.busy = False
        self.shown: tuple[int, tuple[int, ...]] | None = None  # the last frame's tick and viewers

    def frames_at(self, tick: int) -> Frames:
        """Called off the event loop."""
        battle = self._battle = self._battle or Battle(self._engine, expand(self._state))
        battle.play(max(tick, battle.tick))
        gt = battle.tick / TICKS_PER_SECOND
        events = tuple(battle.events()[-MOST_EVENTS:])
        return (
            Snapshot(battle_id=self._battle_id, gt=gt, scene=battle.snapshot()),
            Events(battle_id=self._battle_id, gt=gt, events=events),
        )


class Streams:
    """A field is run only while such a viewer sees it."""

    def __init__(self, context: RoundContext, viewers: FieldViewers) -> None:
        self._context = context
        self._viewers = viewers
        self._streams: dict[FieldAuthority, Stream] = {}
        self.wake_at = NEVER

    def follow_clock(self, *, stop: bool) -> None:
        now = self._context.now.seconds
        if stop or all(self._viewers.simulates.values()):
            self._streams.clear()
            self.wake_at = NEVER
        elif self.wake_at == NEVER or now >= self.wake_at:
            self.wake_at = now + FRAME_PERIOD
            seen = [self._viewers.seen_by(v) for v, able in self._viewers.simulates.items() if not able]
            self._streams = {
                field: self._streams.get(field)
                or Stream(self._context.kernel.engine, field.battle.battle_id, field.state)
                for field in seen
                if field.state
            }
            for field, stream in self._streams.items():
                self._draw(field, stream)

    def _streamed_to(self, field: FieldAuthority) -> tuple[int, ...]:
        return tuple(v for v in self._viewers.following(field) if not self._viewers.simulates[v])

    def _draw(self, field: FieldAuthority, stream: Stream) -> None:
        ends = [field.cut, field.checkpoints and field.checkpoints.end, field.result and field.result.tick]
        tick = min([self._context.now.tick, *(end for end in ends if isinstance(end, int))])
        wanted = (tick, self._streamed_to(field))
        if stream.busy or wanted == stream.shown:
            return

        def send(frames: Frames) -> None:
            stream.busy = False
            snapshot, events = frames
            self._context.send(self._streamed_to(field), snapshot)
            if events.events:
                self._context.send(self._streamed_to(field), events)

        stream.busy, stream.shown = True, wanted
        # A stream that failed stays busy, and so is not tried again.
        self._context.run(partial(stream.frames_at, tick), send, lambda: None)
