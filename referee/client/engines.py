"""Fetches a server's WebAssembly kernel."""

import asyncio
import ssl
from hashlib import sha256

import httpx

from referee.client.errors import ClientError
from referee.client.link import is_local
from referee.protocol.proofs import KernelHashes
from sim.battle import KernelError
from sim.engine import Engine
from sim.wasm import WasmEngine

FETCH_SECONDS = 30


class Engines:
    """Compiled kernels by `simId`. Clients that share one fetch and compile each kernel once."""

    def __init__(self) -> None:
        self._engines: dict[str, Engine] = {}
        self.hashes: dict[str, KernelHashes] = {}
        self._fetching = asyncio.Lock()

    def __getitem__(self, sim_id: str) -> Engine:
        return self._engines[sim_id]

    async def fetch(self, base_url: str, sim_id: str) -> Engine:
        async with self._fetching:
            if sim_id not in self._engines:
                self._engines[sim_id], self.hashes[sim_id] = await _load(base_url, sim_id)
        return self._engines[sim_id]


async def _load(base_url: str, sim_id: str) -> tuple[Engine, KernelHashes]:
    try:
        async with httpx.AsyncClient(
            base_url=base_url,
            timeout=FETCH_SECONDS,
            trust_env=not is_local(base_url),
            verify=ssl.create_default_context(),  # the same authorities as the socket trusts
        ) as http:
            module = (await http.get(f"/sim/{sim_id}.wasm")).raise_for_status().content
            layout = (await http.get(f"/sim/{sim_id}.json")).raise_for_status().content
        hashes = KernelHashes(sha256(module).hexdigest(), sha256(layout).hexdigest())
        return await asyncio.to_thread(WasmEngine, module, layout), hashes
    except (httpx.HTTPError, KernelError) as error:
        raise ClientError(f"cannot load kernel {sim_id} from {base_url}: {error}") from error
