"""How the pages are served, and the kernel runner that they share."""

import re
from base64 import b64encode

import httpx
import msgspec
import pytest

from referee.client.testing import local_server
from referee.protocol.battle import hex_digest
from sim.battle import run
from sim.start import compress, starting_record
from tests.sim.random_boards import Boards

RUN_IN_PAGE = """async ([simId, state, cut]) => {
    const address = document.querySelector("link[href$='client/index.js']").href;
    const { Api, Battle, ServedKernels, expand } = await import(address);
    const battle = new Battle(await new ServedKernels(new Api(location)).get(simId), await expand(state));
    const digests = new Map();
    const note = () => digests.set(battle.checkpoint.report.tick, battle.checkpoint.digest);
    while (!battle.finished && battle.tick < cut) {
        battle.runTo(Math.min(battle.tick + 5, cut));
        battle.scene();
        if (battle.checkpoint.report.tick) note();
    }
    battle.runTo(cut + 100);
    battle.cutAt(cut);
    note();
    return [[...digests], battle.checkpoint.report];
}"""


@pytest.fixture
async def server(kernel):
    async with local_server(kernel) as server:
        yield server


async def test_the_page_is_revalidated_and_its_assets_are_kept(server):
    async with httpx.AsyncClient(base_url=server.url, trust_env=False) as http:
        page = await http.get("/")
        again = await http.get("/", headers={"if-none-match": page.headers["etag"]})
        assets = [await http.get(path) for path in re.findall(r'(?:href|src)="\.(/static/[^"]+)"', page.text)]
        base = assets[0].url.path.rsplit("/", 2)[0]
        licences = await http.get(f"{base}/vendor/LICENSES.txt")
        outside = await http.get(f"{base}/%2e%2e/routes.py")

    assert (page.headers["cache-control"], again.status_code, outside.status_code) == ("no-cache", 304, 404)
    policy = page.headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert re.findall(r"[\w-]*unsafe[\w-]*", policy) == ["wasm-unsafe-eval"]
    assert {each.status_code for each in assets} == {200}
    assert {each.headers["content-encoding"] for each in assets if len(each.content) > 1000} == {"gzip"}
    assert all("immutable" in each.headers["cache-control"] for each in assets)
    assert re.findall(r"===== (\S+)", licences.text) == ["preact", "htm", "uqr"]


async def test_chromium_gives_the_native_digests(visitors, server, kernel):
    page = await visitors.page()
    await page.goto(server.url)
    for seed, cut in [(1, 1200), (2, 1200), (3, 120), (4, 97), (5, 601)]:
        record = starting_record(Boards(seed).spec())
        native = run(kernel.engine, record, cut)
        state = b64encode(compress(record)).decode()
        digests, result = await page.evaluate(RUN_IN_PAGE, [kernel.sim_id, state, cut])
        assert digests == [[point.tick, hex_digest(point.digest)] for point in native.checkpoints]
        assert result == msgspec.json.decode(msgspec.json.encode(native.result))
