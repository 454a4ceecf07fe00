"""The battles of one phase, and running them to the outcomes that a match is waiting for."""

from collections.abc import Sequence

from rules.state.losses import TeamLoss
from sim.model import Model
from sim.result import Counters
from sim.spec import PLAY_SPEED, TICKS_PER_SECOND, BattleSpec, FieldKind

TICKS_PER_REAL_SECOND = TICKS_PER_SECOND * PLAY_SPEED


def ticks_in(match_ms: int) -> int:
    return match_ms * TICKS_PER_REAL_SECOND // 1000


def ms_until(tick: int) -> int:
    """The first match millisecond of a battle at which its clock shows this tick."""
    return -(-tick * 1000 // TICKS_PER_REAL_SECOND)


class Field(Model, frozen=True, kw_only=True):
    battle_id: str  # unique across matches
    field_id: str  # "n:<playerId>", "unite" or "boss:<n>"
    spec: BattleSpec

    @property
    def seats(self) -> tuple[int, ...]:
        return tuple([player.seat for player in self.spec.players])


class BossTerms(Model, frozen=True, kw_only=True):
    """What ends a boss round. The pool and the team's life are shared by its fields."""

    pool: int
    life: int
    overtime_tick: int
    drain: int  # life points for each whole real second of overtime

    def pool_left(self, fields: Sequence[Counters]) -> int:
        return max(0, self.pool - sum([counters.boss_dmg for counters in fields]))

    def life_left(self, tick: int, fields: Sequence[Counters]) -> int:
        return max(0, self.life - self._drained(tick) - sum([counters.life_lost for counters in fields]))

    def loss(self, tick: int, fields: Sequence[Counters]) -> TeamLoss:
        return TeamLoss(
            life=self.life,
            leaks=sum([counters.leaks for counters in fields]),
            to_enemies=sum([counters.life_lost for counters in fields]),
            to_overtime=self._drained(tick),
        )

    def _drained(self, tick: int) -> int:
        return max(0, tick - self.overtime_tick) // TICKS_PER_REAL_SECOND * self.drain

    def is_decided(self, tick: int, fields: Sequence[Counters]) -> bool:
        return not self.pool_left(fields) or not self.life_left(tick, fields)

    @property
    def last_tick(self) -> int:
        """When overtime alone has taken all the life."""
        return self.overtime_tick + -(-self.life // self.drain) * TICKS_PER_REAL_SECOND


class BattleRound(Model, frozen=True, kw_only=True):
    round: int
    kind: FieldKind
    fields: tuple[Field, ...]
    boss: BossTerms | None = None


class Live(Model, frozen=True, kw_only=True):
    """How the open fields stand. Shown to players, never logged, and no input of the match."""

    tick: int = 0
    counters: dict[str, Counters] = {}  # by battle id
