"""The referee's own runs. These are called off the event loop, and a fault in one field spares the rest."""

import logging
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from referee.authority.bounds import FULL_HEALTH
from referee.authority.checkpoints import Checkpoints
from rules.api import BattleRound, BossTerms, Field, run_boss_fields
from sim.battle import run
from sim.engine import Engine
from sim.result import BattleResult, Counters, Ending, PlayerResult, UnitResult
from sim.spec import MAX_SEATS, BattleSpec
from sim.start import compress, expand, starting_record

log = logging.getLogger(__name__)


class Prepared(NamedTuple):
    state: bytes | None  # none if the field cannot be fought
    checkpoints: Checkpoints | None


def prepare(
    engine: Engine, battles: BattleRound, fixed: Mapping[str, bytes | None], *, replay: bool
) -> list[Prepared]:
    """`fixed` has, by battle id, the starting records that are not to be built from the spec."""
    records = [fixed[f.battle_id] if f.battle_id in fixed else _record(f) for f in battles.fields]
    runs: Sequence[Checkpoints | None] = [None] * len(records)
    if replay and battles.boss:
        runs = _boss_runs(engine, battles.boss, records)
    elif replay:
        runs = [_try_run(engine, record) for record in records]
    return [
        Prepared(compress(record) if record and (checkpoints or not replay) else None, checkpoints)
        for record, checkpoints in zip(records, runs, strict=True)
    ]


def run_field(engine: Engine, state: bytes, until: int | None) -> Checkpoints:
    return Checkpoints(run(engine, expand(state), until))


def blank_result(spec: BattleSpec) -> BattleResult:
    """What counts on a field that the referee failed to run: nobody gains or loses anything."""
    fresh = UnitResult(FULL_HEALTH, 0, 0, 0)
    players = (PlayerResult(0, 0, 0, (0,) * len(p.layers), (fresh,) * len(p.units)) for p in spec.players)
    counters = Counters(0, 0, 0, (0,) * MAX_SEATS, 0, (0,) * len(spec.players), 0)
    return BattleResult(0, Ending.CUT, 1, counters, (), tuple(players))


def _record(field: Field) -> bytes | None:
    try:
        return starting_record(field.spec)
    except Exception:
        log.exception("cannot set up battle %s", field.battle_id)
        return None


def _try_run(engine: Engine, record: bytes | None, until: int | None = None) -> Checkpoints | None:
    try:
        return Checkpoints(run(engine, record, until)) if record else None
    except Exception:
        log.exception("cannot run a battle")
        return None


def _boss_runs(engine: Engine, terms: BossTerms, records: Sequence[bytes | None]) -> list[Checkpoints | None]:
    try:
        return _together(engine, terms, records)
    except Exception:
        sound = [record if _try_run(engine, record, terms.last_tick) else None for record in records]
        return _together(engine, terms, sound)


def _together(engine: Engine, terms: BossTerms, records: Sequence[bytes | None]) -> list[Checkpoints | None]:
    sound = [record for record in records if record]
    timelines = iter(run_boss_fields(engine, terms, sound) if sound else ())
    return [Checkpoints(next(timelines)) if record else None for record in records]
