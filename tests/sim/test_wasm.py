"""The module as clients get it, and the limits on one that came in a file."""

import json
import subprocess
import sys

import pytest
import wasmtime
from msgspec.structs import replace

from sim import battle as battle_module
from sim import wasm as wasm_module
from sim.battle import Battle, KernelError, run
from sim.engine import CALLS
from sim.start import starting_record
from sim.wasm import WasmEngine
from tests.sim.builders import skirmish

RECORD = starting_record(skirmish())
LONG_WAVE = tuple(replace(skirmish().spawns[0], tick=tick) for tick in range(0, 61_000, 300))


def module(body, imports=""):
    functions = "".join(f'(func (export "{name}") (param i32 i32) (result i32) {body})' for name in CALLS)
    return bytes(
        wasmtime.wat2wasm(f'(module (import "env" "__linear_memory" (memory 1)) {imports} {functions})')
    )


def test_the_module_needs_only_a_memory_and_a_stack_pointer(wasm):
    assert [(item.module, item.name) for item in wasm.module.imports] == [
        ("env", "__linear_memory"),
        ("env", "__stack_pointer"),
    ]
    assert {item.name for item in wasm.module.exports} == set(CALLS)


def test_an_untrusted_kernel_gives_the_same_timeline(kernel):
    assert run(WasmEngine(kernel.wasm, kernel.layout, untrusted=True), RECORD) == run(kernel.engine, RECORD)


def test_fuel_follows_the_length_of_the_battle(kernel, monkeypatch):
    monkeypatch.setattr(wasm_module, "FUEL", 10**6)
    record = starting_record(replace(skirmish(), spawns=LONG_WAVE, time_limit=0))
    timeline = run(WasmEngine(kernel.wasm, kernel.layout, untrusted=True), record)
    assert timeline.result.tick > 60_000  # a million instructions would be 17 for each
    assert timeline == run(kernel.engine, record)


def test_a_battle_that_lives_until_python_exits_leaves_no_traceback(kernel):
    code = """
import os
from sim.build import load_kernel
from sim.wasm import WasmEngine
kernel = load_kernel()
engine = WasmEngine(kernel.wasm, kernel.layout)
os.kept = engine, engine.open()
"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stderr == b""


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (b"(module)", "not a WebAssembly module"),
        (b"\0asm junk", "invalid"),
        (module("i32.const 0", '(import "wasi" "fd_write" (func))'), "asks for 'fd_write'"),
        (module("i32.const 0", "(memory 5000)"), "does not start"),
        (bytes(wasmtime.wat2wasm("(module)")), "no function begin"),
        (module("(loop br 0) i32.const 0"), "fuel"),
        (module("unreachable"), "stopped in begin"),
        (module("i32.const 0"), "malformed live state"),
    ],
    ids=["text", "junk", "import", "greedy", "empty", "endless", "trap", "idle"],
)
def test_a_bad_module_is_an_error(kernel, monkeypatch, code, cause):
    monkeypatch.setattr(wasm_module, "FUEL", 10**6)
    with pytest.raises(KernelError, match=cause):
        run(WasmEngine(code, kernel.layout, untrusted=True), RECORD)


@pytest.mark.parametrize(
    "spoil",
    [
        lambda layout: layout.update(format=2),
        lambda layout: layout.update(memoryPages=1),
        lambda layout: layout.update(memoryPages=60_000),
        lambda layout: layout.update(stateSize=8),
        lambda layout: layout["offsets"].pop("report"),
        lambda layout: layout["records"].pop("Leak"),
        lambda layout: layout["records"]["Leak"]["fields"][0].update(type="Leak"),
        lambda layout: layout["records"]["Leak"]["fields"][0].update(name="other"),
        lambda layout: layout["records"]["Counters"]["fields"][3].update(capacity=10**6),
    ],
)
def test_a_bad_layout_is_an_error(kernel, spoil):
    layout = json.loads(kernel.layout)
    spoil(layout)
    with pytest.raises(KernelError):
        run(WasmEngine(kernel.wasm, json.dumps(layout).encode(), untrusted=True), RECORD)


@pytest.mark.parametrize("tick_gain", [0, 1], ids=["stands still", "crawls"])
@pytest.mark.parametrize("how", ["play", "advance"])
def test_a_module_that_never_ends_is_an_error(kernel, monkeypatch, tick_gain, how):
    monkeypatch.setattr(battle_module, "MOST_CHECKPOINTS", 50)
    layout = kernel.engine.layout
    frame = layout.state_address + layout.state_size
    tick = layout.state_address + layout.offsets["report"] + 8
    body = f"""
        (i64.store (i32.const {tick}) (i64.add (i64.load (i32.const {tick})) (i64.const {tick_gain})))
        (i64.store (i32.const {frame}) (i64.const 200))
        (i64.store (i32.const {frame + 88}) (i64.const 1))
        i32.const 208"""
    battle = Battle(WasmEngine(module(body), kernel.layout, untrusted=True), b"")
    with pytest.raises(KernelError, match="does not come to an end"):
        for _ in range(100):
            getattr(battle, how)()
