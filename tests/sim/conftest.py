import pytest

from sim.wasm import WasmEngine
from tests.sim.watch import Watch


@pytest.fixture(scope="session")
def wasm(kernel):
    return WasmEngine(kernel.wasm, kernel.layout)


@pytest.fixture
def watch(kernel):
    """`watch(spec, 30)` has played ticks 0 to 29. With no tick, it plays to the end."""
    return lambda spec, until=None: Watch(kernel.engine, spec).to(until)
