"""The kernel as machine code."""

import ctypes
import weakref
from collections import deque
from collections.abc import Callable

import llvmlite.binding as llvm
import numpy as np
from numpy.typing import NDArray

from sim.engine import CALLS, Call
from sim.layout import Layout, parse_layout

_SIGNATURE = (ctypes.c_int32, ctypes.c_void_p, ctypes.c_int32)
SPARE_BLOCKS = 4


class NativeEngine:
    """Only for objects that were built here: machine code runs unconfined."""

    def __init__(self, machine_code: bytes, layout: bytes) -> None:
        self.layout: Layout = parse_layout(layout)
        llvm.initialize_native_target()
        llvm.initialize_native_asmprinter()
        target = llvm.Target.from_triple(llvm.get_process_triple()).create_target_machine(jit=True)
        self._loader = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target)
        self._loader.add_object_file(llvm.ObjectFileRef.from_data(machine_code))
        self._loader.finalize_object()
        self.functions: dict[Call, Callable[[int, int], int]] = {name: self._bind(name) for name in CALLS}
        self._spare: deque[NDArray[np.uint8]] = deque(maxlen=SPARE_BLOCKS)

    def _bind(self, name: Call) -> Callable[[int, int], int]:
        # Winning the GIL back can take milliseconds, so only the long call gives it up.
        prototype = ctypes.CFUNCTYPE if name == "play" else ctypes.PYFUNCTYPE
        return prototype(*_SIGNATURE)(self._loader.get_function_address(name))

    def open(self) -> "NativeMachine":
        """Takes over the memory of an earlier battle if it can, since each fresh page costs a fault."""
        try:
            block = self._spare.pop()
        except IndexError:
            # Not zeroed: `begin` clears what it needs, and pages that are never touched cost nothing.
            block = np.empty(self.layout.state_size + self.layout.buffer_size, np.uint8)
        # Every view of the machine's memory keeps `lent` alive, so none can see the next battle.
        lent = block[:]
        weakref.finalize(lent, self._spare.append, block)
        return NativeMachine(self, lent)


class NativeMachine:
    def __init__(self, engine: NativeEngine, block: NDArray[np.uint8]) -> None:
        self._engine = engine  # owns the code
        self._address = block.ctypes.data
        self.memory = block.data

    def call(self, name: Call, argument: int) -> int:
        return self._engine.functions[name](self._address, argument)
