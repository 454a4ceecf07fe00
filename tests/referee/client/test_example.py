"""The JavaScript example, and the vectors for those who write their own client."""

import asyncio
import json
import re
import shutil
import subprocess
from base64 import b64decode
from pathlib import Path

import pytest
from xxhash import xxh3_64_hexdigest

from referee.client.testing import autoplay
from referee.protocol.room import RoomCreate, RoomStart
from referee.record.battles import VerifyMode
from rules.match.intents import Ready
from sim.battle import run
from sim.start import expand
from sim.wasm import WasmEngine
from tests.referee.authority import scripted_match
from tests.referee.client.sdk_site import patient
from tools.vectors import write_vectors

ROOT = Path(__file__).parents[3]
EXAMPLES = ROOT / "examples"

needs_node = pytest.mark.skipif(
    not (shutil.which("node") and (EXAMPLES / "node_modules" / "stronghold-referee-client").is_dir()),
    reason="needs Node 20, and `npm install` in examples/",
)


async def example(*arguments):
    return await asyncio.create_subprocess_exec(
        "node", EXAMPLES / "client.mjs", *arguments, stdout=subprocess.PIPE
    )


@needs_node
@pytest.mark.parametrize(("mode", "verdict"), [("replay", "verified"), ("bounds", "bounded")])
@patient
async def test_the_javascript_client_passes_on_each_kind_of_field(sdk_site, mode, verdict):
    """The host places nothing and cannot simulate, so the example also holds a unite and a boss field."""
    host = await (await sdk_site.start(verify=VerifyMode(mode))).client(simulate=False)
    await host.request(RoomCreate(difficulty="FUNNY"))
    process = await example(sdk_site.server.url, host.room.code)
    try:
        await host.until(lambda: host.room.seats[1] and host.room.seats[1].ready)
        await host.request(RoomStart())
        await scripted_match.reach_prep(host)
        await host.request(Ready())
        await scripted_match.view(host, lambda public: public.fields)
        await autoplay(host)
        output, _ = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
    *lines, _ = output.decode().splitlines()
    assert lines == [f"round 1 normal: {verdict}", f"round 1 unite: {verdict}", f"round 2 boss: {verdict}"]
    assert process.returncode == 0


@needs_node
@patient
async def test_the_javascript_client_outlives_its_own_death_and_a_restart_of_the_server(sdk_site, tmp_path):
    host = await (await sdk_site.start()).client(simulate=False)
    await host.request(RoomCreate(difficulty="FUNNY"))
    arguments = sdk_site.server.url, host.room.code, tmp_path / "example"
    process = await example(*arguments)
    try:
        await host.until(lambda: host.room.seats[1] and host.room.seats[1].ready)
        await host.request(RoomStart())
        await scripted_match.reach_prep(host)
        process.kill()
        await host.until(lambda: not host.room.seats[1].connected)
        process = await example(*arguments)
        await host.until(lambda: host.room.seats[1].connected)
        await sdk_site.start()
        await host.until(lambda: host.resumes)
        await autoplay(host)
        output, _ = await process.communicate()
    finally:
        if process.returncode is None:
            process.kill()
    assert (process.returncode, output.decode().splitlines()[0]) == (0, "round 1 normal: verified")
    *_, seal = json.loads((tmp_path / "example.receipts.json").read_text())
    assert seal["statement"]["match"] == host.result.match_id


def test_the_manuals_digests_are_right():
    rows = re.findall(r"\| `([0-9a-f]+)` \| `([0-9a-f]{16})` \|", (ROOT / "docs" / "reports.md").read_text())
    before = b""
    for data, digest in rows:
        assert xxh3_64_hexdigest(before + bytes.fromhex(data)) == digest
        before = bytes.fromhex(digest)[::-1]
    assert len(rows) == 3


def test_the_vectors_follow_from_the_files_beside_them(kernel, tmp_path):
    write_vectors(tmp_path, kernel)
    engine = WasmEngine(*((tmp_path / f"{kernel.sim_id}.{kind}").read_bytes() for kind in ("wasm", "json")))
    vectors = json.loads((tmp_path / "battles.json").read_text())
    assert {vector["start"]["kind"] for vector in vectors} == {"normal", "unite", "boss"}
    for vector in vectors:
        timeline = run(engine, expand(b64decode(vector["start"]["state"])), (vector["end"] or {}).get("tick"))
        digests = [(point.tick, f"{point.digest:016x}") for point in timeline.checkpoints]
        assert [(report["tick"], report["digest"]) for report in vector["reports"]] == digests
        assert vector["reports"][-1]["t"] == "b.result"
