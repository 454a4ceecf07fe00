"""The kernel as WebAssembly. Needs only a module and its layout, so it also runs a stored older kernel."""

import sys
from collections.abc import Callable

import wasmtime

from sim.engine import FUEL, Call
from sim.layout import LARGEST_MEMORY, WORD, KernelError, Layout, parse_layout

LARGEST_MODULE = 4 << 20  # bytes
# An untrusted battle is refuelled this often. It must fall on a checkpoint of every kernel that was stored.
STRIDE_TICKS = 240
STRIDE_CHECKPOINTS = 4

_FAULTS = (wasmtime.WasmtimeError, wasmtime.Trap, TypeError)


class _LeftAtExit:
    """Frees a wasmtime object as usual, but not as Python exits, when wasmtime's bindings may be gone."""

    close: Callable[[], None]

    def __del__(self, is_exiting: Callable[[], bool] = sys.is_finalizing) -> None:
        if not is_exiting():
            self.close()


class _Runtime(_LeftAtExit, wasmtime.Engine): ...


class _Module(_LeftAtExit, wasmtime.Module): ...


class _Store(_LeftAtExit, wasmtime.Store): ...


class WasmEngine:
    """The module gets a memory and a stack pointer, and nothing else. `untrusted` also limits its work."""

    def __init__(self, module: bytes, layout: bytes, untrusted: bool = False) -> None:
        self.layout: Layout = parse_layout(layout)
        self.untrusted = untrusted
        if len(module) > LARGEST_MODULE or not module.startswith(b"\0asm"):
            raise KernelError(f"the kernel is not a WebAssembly module of at most {LARGEST_MODULE} bytes")
        config = wasmtime.Config()
        config.consume_fuel = untrusted
        self.runtime = _Runtime(config)
        try:
            self.module = _Module(self.runtime, module)
        except wasmtime.WasmtimeError as error:
            raise KernelError(f"the kernel's module is invalid: {error}") from error
        self.imports = [item.name or "" for item in self.module.imports]
        if unknown := set(self.imports) - {"__linear_memory", "__stack_pointer"}:
            raise KernelError(f"the kernel's module asks for {min(unknown)!r}, which no kernel needs")

    def open(self) -> "WasmMachine":
        try:
            return WasmMachine(self)
        except _FAULTS as error:
            raise KernelError(f"the kernel's module does not start: {error}") from error


class WasmMachine:
    def __init__(self, engine: WasmEngine) -> None:
        layout = engine.layout
        self._address = layout.state_address
        self._untrusted = engine.untrusted
        self._tick_offset = layout.offsets["report"] + WORD
        self._store = store = _Store(engine.runtime)
        if engine.untrusted:
            store.set_fuel(FUEL)
            store.set_limits(
                memory_size=LARGEST_MEMORY, table_elements=1024, instances=1, tables=1, memories=1
            )
        # It cannot grow, so it never moves from under the view.
        pages = wasmtime.Limits(layout.memory_pages, layout.memory_pages)
        memory = wasmtime.Memory(store, wasmtime.MemoryType(pages))
        stack = wasmtime.Global(store, wasmtime.GlobalType(wasmtime.ValType.i32(), True), self._address)
        given = [memory if name == "__linear_memory" else stack for name in engine.imports]
        self._exports = wasmtime.Instance(store, engine.module, given).exports(store)
        block = memory.get_buffer_ptr(store, layout.state_size + layout.buffer_size, self._address)
        # The store owns these bytes, so it must outlive every view of them.
        vars(block)["store"] = store
        self.memory = memoryview(block).cast("B")

    def call(self, name: Call, argument: int) -> int:
        function = self._exports.get(name)
        if not isinstance(function, wasmtime.Func):
            raise KernelError(f"the kernel's module has no function {name}")
        if self._untrusted:
            argument = self._refuel(name, argument)
        try:
            answer = function(self._store, self._address, argument)
        except _FAULTS as error:
            raise KernelError(f"the kernel stopped in {name}: {error}") from error
        return answer if isinstance(answer, int) else -1

    def _refuel(self, name: Call, argument: int) -> int:
        """Each stride gets its own fuel, so a long battle has as much as its length calls for."""
        self._store.set_fuel(FUEL * (STRIDE_CHECKPOINTS if name == "play" else 1))
        if name != "play":
            return argument
        tick = int.from_bytes(self.memory[self._tick_offset : self._tick_offset + WORD], "little")
        return min(argument, (tick // STRIDE_TICKS + 1) * STRIDE_TICKS)
