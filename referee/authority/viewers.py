"""Who is connected, which field each of them sees, and the frames that put it on their screen."""

from collections.abc import Iterable, Sequence

from referee.authority.context import RoundContext
from referee.authority.field import FieldAuthority
from referee.protocol.battle import Start
from sim.spec import PLAY_SPEED, TICKS_PER_SECOND


class FieldViewers:
    def __init__(self, context: RoundContext, fields: Sequence[FieldAuthority]) -> None:
        self._context = context
        self._fields = fields
        self.chosen: dict[int, FieldAuthority] = {}  # outlasts a disconnection
        self.simulates: dict[int, bool] = {}  # of those who are connected

    def seen_by(self, viewer: int) -> FieldAuthority:
        """The field that they chose, or their own, or the first."""
        own = (field for field in self._fields if viewer in field.battle.seats)
        return self.chosen.get(viewer) or next(own, self._fields[0])

    def following(self, field: FieldAuthority) -> tuple[int, ...]:
        return tuple(v for v in self.simulates if field.is_held_by(v) or self.seen_by(v) is field)

    def candidate(self, field: FieldAuthority) -> int | None:
        """The lowest seat of a field that could report it."""
        able = (seat for seat in field.battle.seats if self.simulates.get(seat) and seat not in field.judged)
        return min(able, default=None)

    def show(self, field: FieldAuthority, viewers: Iterable[int]) -> None:
        roles: dict[tuple[bool, bool], tuple[int, ...]] = {}
        for viewer in viewers:
            role = (field.is_held_by(viewer), viewer not in field.battle.seats)
            roles[role] = (*roles.get(role, ()), viewer)
        for (authoritative, watch), group in roles.items():
            if field.state is not None:
                self._context.send(group, self._start(field, field.state, authoritative, watch))
                if field.end:
                    self._context.send(group, field.end)

    def _start(self, field: FieldAuthority, state: bytes, authoritative: bool, watch: bool) -> Start:
        context, tick = self._context, self._context.now.tick
        if field.has_outcome and field.checkpoints:
            tick = max(tick, field.checkpoints.end)
        return Start(
            battle_id=field.battle.battle_id,
            epoch=field.epoch,
            sim_id=context.kernel.sim_id,
            field_id=field.battle.field_id,
            kind=context.battles.kind,
            round=context.battles.round,
            spec=field.battle.spec,
            state=state,
            authoritative=authoritative,
            watch=watch,
            elapsed=tick / TICKS_PER_SECOND,
            speed=0.0 if context.paused else PLAY_SPEED * context.time_scale,
            report_every=context.report_period,
        )
