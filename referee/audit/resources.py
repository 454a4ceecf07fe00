"""The engines and packs that audits run on, kept warm from one match to the next."""

from collections.abc import Callable
from functools import cached_property, lru_cache

from referee.record.entries import Release
from referee.record.errors import UnreadableError
from rules.loading.load import pack_from_bytes
from sim.build import Kernel, load_kernel
from sim.engine import Engine
from sim.wasm import WasmEngine

KEPT = 4  # of each


class AuditResources:
    def __init__(self, kernel: Callable[[], Kernel] = load_kernel) -> None:
        self._load_kernel = kernel
        self.pack = lru_cache(KEPT)(pack_from_bytes)
        self._sandbox = lru_cache(KEPT)(_sandbox)

    @cached_property
    def kernel(self) -> Kernel:
        try:
            return self._load_kernel()
        except Exception as error:  # our own failure, which must not pass for a fault of the record
            raise UnreadableError(f"this machine's kernel cannot be built: {error}") from error

    @cached_property
    def sim_id(self) -> str:
        return self.kernel.sim_id

    def engine(self, release: Release, blobs: dict[str, bytes], *, trusted: bool) -> Engine:
        """Native code checks no bounds, so it runs only starting records that we built from our own data.

        A stored module that claims our own simId is not believed: ours runs in its place.
        """
        if release.sim_id != self.sim_id:
            return self._sandbox(blobs[release.module], blobs[release.layout])
        return self.kernel.engine if trusted else self._sandbox(self.kernel.wasm, self.kernel.layout)


def _sandbox(module: bytes, layout: bytes) -> Engine:
    return WasmEngine(module, layout, untrusted=True)
