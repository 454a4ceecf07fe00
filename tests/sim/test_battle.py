import struct
import zlib
from concurrent.futures import ThreadPoolExecutor

import msgspec
import pytest
from xxhash import xxh3_64_intdigest

from sim.battle import Battle, KernelError, run
from sim.evidence import Difference, differences
from sim.native import SPARE_BLOCKS
from sim.result import Ending
from sim.spec import FieldKind
from sim.start import LARGEST_EXPANSION, compress, expand, starting_record
from tests.sim.builders import dummy, skirmish, spec, striker
from tests.sim.random_boards import Boards

RECORD = starting_record(skirmish())


@pytest.fixture(params=["native", "wasm"])
def engine(request, kernel, wasm):
    return kernel.engine if request.param == "native" else wasm


@pytest.mark.parametrize(("kind", "ticks"), [("normal", [60, 70]), ("boss", [15, 30, 45, 60, 70])])
def test_checkpoints_fall_by_the_kind_of_field_and_at_the_end(engine, kind, ticks):
    timeline = run(engine, starting_record(spec(foes=[dummy()], kind=FieldKind(kind), time_limit=70)))
    assert [checkpoint.tick for checkpoint in timeline.checkpoints] == ticks
    assert timeline.checkpoints[-1].counters == timeline.result.counters


def test_each_digest_chains_the_one_before_and_the_live_state(engine):
    battle = Battle(engine, RECORD)
    digest = xxh3_64_intdigest(RECORD)
    for expected in run(engine, RECORD).checkpoints:
        assert battle.advance() == expected
        digest = xxh3_64_intdigest(struct.pack("<Q", digest) + battle.live_state())
        assert expected.digest == digest
    assert battle.finished
    assert battle.advance() == expected


@pytest.mark.parametrize("until", [0, 1, 120, 131])
def test_a_cut_is_the_same_whether_it_was_known_in_time_or_not(engine, until):
    timeline = run(engine, RECORD, until)
    assert (timeline.result.tick, timeline.result.ending) == (until, Ending.CUT)
    late = Battle(engine, RECORD)
    late.play(until)
    assert not late.finished
    assert (late.advance(until), late.result()) == (timeline.checkpoints[-1], timeline.result)


def test_a_cut_on_a_checkpoint_keeps_its_digest(engine):
    assert run(engine, RECORD, 120).checkpoints == run(engine, RECORD).checkpoints[:2]


def test_a_cut_at_or_after_the_end_changes_nothing(engine):
    whole = run(engine, RECORD)
    assert run(engine, RECORD, whole.result.tick) == run(engine, RECORD, 10**12) == whole


def test_a_battle_cannot_go_back(engine):
    battle = Battle(engine, RECORD)
    battle.advance()
    with pytest.raises(ValueError, match="past 59"):
        battle.advance(59)


@pytest.mark.parametrize("seed", range(5))
def test_watching_never_moves_a_digest(kernel, seed):
    record = starting_record(Boards(seed).spec(time_limit=400))
    battle = Battle(kernel.engine, record)
    seen = []
    while not battle.finished:
        seen += battle.play(battle.tick + 7)
        battle.snapshot()
        battle.events()
    assert tuple(seen) == run(kernel.engine, record).checkpoints


def test_a_copy_runs_on_by_itself(engine):
    battle = Battle(engine, RECORD)
    battle.play(200)
    twin = battle.copy()
    battle.advance(201)
    assert tuple(twin.play()) == run(engine, RECORD).checkpoints[3:]


def test_threads_share_an_engine(engine):
    records = [starting_record(skirmish(seed)) for seed in range(16)]
    with ThreadPoolExecutor(4) as pool:
        timelines = list(pool.map(lambda record: run(engine, record), records))
    assert timelines == [run(engine, record) for record in records]
    assert len({timeline.result for timeline in timelines}) > 1


def test_active_ticks_leave_out_the_wait_for_the_first_enemy(engine):
    late = (*dummy(health=200)[:2], {"tick": 100})
    battle = Battle(engine, starting_record(spec([striker()], [late])))
    battle.play()
    assert (battle.tick, battle.active_ticks()) == (131, 31)


@pytest.mark.parametrize(
    "record",
    [b"", RECORD[:-8], RECORD[:-1], RECORD + bytes(8), b"\xff" * 5000, bytes(5000), bytes(9 << 20)],
    ids=["empty", "short", "ragged", "long", "ones", "zeros", "huge"],
)
def test_a_malformed_record_is_refused(engine, record):
    with pytest.raises(KernelError, match="starting record"):
        Battle(engine, record)


def test_an_index_out_of_bounds_is_an_error_and_no_crash(engine):
    spawn = struct.pack("<6q", 60, 0, 1, 1, 0, 0)
    assert RECORD.count(spawn) == 1
    with pytest.raises(KernelError, match="failed in play at tick 60"):
        run(engine, RECORD.replace(spawn, struct.pack("<6q", 60, 0, 1, -5, 0, 0)))


def test_a_record_survives_compression():
    assert expand(compress(RECORD)) == RECORD


@pytest.mark.parametrize(
    "data",
    [
        b"",
        b"junk",
        compress(RECORD)[:-1],
        compress(RECORD) + b"x",
        zlib.compress(bytes(LARGEST_EXPANSION + 1)),
    ],
    ids=["empty", "junk", "short", "long", "bomb"],
)
def test_expanding_refuses_what_is_not_one_sane_stream(data):
    with pytest.raises(ValueError, match="the state"):
        expand(data)


def live_state_after_one_hit(kernel, attack):
    battle = Battle(kernel.engine, starting_record(spec([striker(attack=attack)], [dummy()])))
    battle.play(1)
    return battle.live_state()


def test_evidence_names_the_unit_the_field_and_both_values(kernel):
    ours, theirs = live_state_after_one_hit(kernel, 100), live_state_after_one_hit(kernel, 150)
    assert differences(kernel.layout, ours, ours) == []
    assert differences(kernel.layout, ours, theirs) == [
        Difference(1, "stats.attack", 100, 150),
        Difference(2, "health", 9900, 9850),
        Difference(None, "report.players[0].damage", 100, 150),
        Difference(None, "report.players[0].units[0].damage", 100, 150),
    ]


def test_evidence_shows_a_missing_unit(kernel):
    states = [Battle(kernel.engine, starting_record(spec([striker()] * n))).live_state() for n in (2, 1)]
    assert Difference(None, "units.count", 3, 2) in differences(kernel.layout, *states)


@pytest.mark.parametrize(
    "spoil", [lambda s: b"", lambda s: s[:-3], lambda s: s + bytes(8), lambda s: b"\x7f" * len(s)]
)
def test_evidence_refuses_junk(kernel, spoil):
    ours = live_state_after_one_hit(kernel, 100)
    with pytest.raises(ValueError, match="live state"):
        differences(kernel.layout, ours, spoil(ours))


def test_the_report_block_read_by_the_layout_is_the_results_json(kernel):
    machine = kernel.engine.open()
    layout = kernel.engine.layout
    machine.memory[layout.state_size : layout.state_size + len(RECORD)] = RECORD
    assert machine.call("begin", len(RECORD)) == 0
    while not machine.call("step", 10**6) & 2:
        pass
    block = layout.read(machine.memory.cast("q"), "Report", layout.offsets["report"])
    assert block == msgspec.json.decode(msgspec.json.encode(run(kernel.engine, RECORD).result))


def test_a_battles_memory_is_used_again_only_once_nothing_can_see_it(kernel):
    view = kernel.engine.open().memory[8:16]
    view[:] = b"my state"
    others = [kernel.engine.open() for _ in range(SPARE_BLOCKS + 1)]
    for machine in others:
        machine.memory[8:16] = b"not mine"
    assert view == b"my state"
    del view
    assert kernel.engine.open().memory[8:16] == b"my state"
