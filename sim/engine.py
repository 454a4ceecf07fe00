"""What the native and the WebAssembly kernel have in common."""

from typing import Literal, Protocol, get_args

from sim.layout import Layout

Call = Literal["begin", "step", "play", "capture", "cut", "draw"]
CALLS: tuple[Call, ...] = get_args(Call)

# WebAssembly instructions that an untrusted battle may take from one checkpoint to the next: about a second.
FUEL = 2_000_000_000


class Machine(Protocol):
    """The memory of one battle. Use it from one thread at a time."""

    memory: memoryview  # the state, then the buffer

    def call(self, name: Call, argument: int) -> int:
        """Negative if the kernel failed."""
        ...


class Engine(Protocol):
    """Any number of threads may share one."""

    layout: Layout

    def open(self) -> Machine: ...

    def __hash__(self) -> int: ...
