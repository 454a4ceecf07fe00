"""The engines and packs that audits run on, kept loaded from one match to the next."""

from collections.abc import Callable
from functools import cached_property, lru_cache

from referee.record.bundle import MatchBundle
from referee.record.entries import Release
from referee.record.errors import UnreadableError
from rules.api import load_pack, pack_bytes, pack_from_bytes, pack_hash
from sim.build import Kernel, load_kernel
from sim.engine import Engine
from sim.wasm import WasmEngine
from storage.blobs import blob_hash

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
    def kernel_files(self) -> tuple[str, str]:
        return blob_hash(self.kernel.wasm), blob_hash(self.kernel.layout)

    @cached_property
    def bundled_pack(self) -> str:
        return pack_hash(pack_bytes(load_pack(None)))

    def has_kernel_of(self, release: Release) -> bool:
        """Judged by the files' hashes, as a log may give any module our simId."""
        return (release.module, release.layout) == self.kernel_files

    def own_engine(self, bundle: MatchBundle) -> Engine:
        """Native code checks no bounds, so it runs only what we built from our own database."""
        kernel = self.kernel
        return kernel.engine if bundle.index is not None else self._sandbox(kernel.wasm, kernel.layout)

    def stored_engine(self, release: Release, bundle: MatchBundle) -> Engine:
        return self._sandbox(bundle.blobs[release.module], bundle.blobs[release.layout])


def _sandbox(module: bytes, layout: bytes) -> Engine:
    return WasmEngine(module, layout, untrusted=True)
