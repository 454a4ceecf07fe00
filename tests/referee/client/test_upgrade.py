"""The server restarts on a kernel whose rules really differ, while its clients still run the old one."""

import asyncio

import pytest
from msgspec.structs import replace

from referee.client.testing import own_verdict, start_match
from referee.protocol.battle import Refetch, Start, Verdict
from referee.record.battles import VerifyMode
from rules.match.intents import Pause
from rules.pack.settings import GameMode
from sim.build import Kernel
from sim.wasm import WasmEngine
from tests.referee.authority import scripted_match
from tests.referee.client.sdk_site import patient
from tests.referee.client.test_live_play import Hoarder, true_reports
from tests.referee.record.helpers import answer
from tests.releases import edit, release, run

__all__ = ["release"]

BUILD = """
from pathlib import Path
from sim.build import load_kernel
kernel = load_kernel()
Path("module").write_bytes(kernel.wasm)
Path("layout").write_bytes(kernel.layout)
print(kernel.sim_id, end="")
"""


@pytest.fixture
def newer(release):
    """A kernel that plays the same, and has other checkpoints and digests."""
    edit(release / "sim/kernel/limits.py", r"^CHECKPOINT_TICKS = 60", "CHECKPOINT_TICKS = 30")
    sim_id = run(release, BUILD).decode()
    wasm, layout = ((release / name).read_bytes() for name in ("module", "layout"))
    return Kernel(sim_id, wasm, layout, WasmEngine(wasm, layout))


async def audit_holds(sdk_site, tmp_path):
    await sdk_site.stop()
    (report,) = await asyncio.to_thread(answer, "audit", "--all", home=tmp_path / "home")
    return report["ok"]


@pytest.mark.parametrize(("mode", "verdict"), [("replay", "verified"), ("bounds", "bounded")])
@patient
async def test_a_battle_goes_on_under_the_new_kernel(sdk_site, kernel, newer, tmp_path, mode, verdict):
    client = await (await sdk_site.start(verify=VerifyMode(mode), time_scale=5)).client()
    await start_match([client], mode=GameMode.SOLO)
    with client.expecting(Start) as coming:
        await scripted_match.take_position(client)
        old = await coming
    await client.request(Pause(on=True))
    with client.expecting(Start) as coming:
        await sdk_site.start(newer)
        new = await coming
    stale = replace(true_reports(kernel, old)[-1], epoch=new.epoch)
    assert stale.digest != true_reports(newer, new)[-1].digest
    assert (await client.ask(stale, Refetch)).sim_id == new.sim_id == newer.sim_id
    await client.request(Pause(on=False))
    assert (await own_verdict(client)).verdict == verdict
    assert await audit_holds(sdk_site, tmp_path)


@patient
async def test_a_battle_that_the_old_kernel_decided_is_not_run_again(sdk_site, newer, tmp_path):
    client = await (await sdk_site.start()).client(reporter=Hoarder)
    await start_match([client], mode=GameMode.SOLO)
    await scripted_match.take_position(client)
    await scripted_match.view(client, lambda public: public.round == 2)
    with client.expecting(Verdict) as coming:
        await sdk_site.start(newer)
        assert (await coming).verdict == "server_run"
    assert await audit_holds(sdk_site, tmp_path)
