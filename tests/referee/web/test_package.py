"""The JavaScript package, as a client's author gets it."""

import asyncio
import json
import re
import shutil
import subprocess
from pathlib import Path

import msgspec
import pytest

from referee.client.testing import local_server
from referee.protocol import canonical
from referee.web.routes import STATIC
from rules.match.intents import Intent, Leave

ROOT = Path(__file__).parents[3]
PACKAGE = STATIC / "client"

pytestmark = pytest.mark.skipif(not shutil.which("npm"), reason="needs Node 20")

NORMALISE = """import { readFileSync } from "node:fs";
import { INTENTS, normalIntent } from "./intents.js";
import { encode } from "./vendor/cbor.js";
const hex = (intent) => Buffer.from(encode(normalIntent(intent))).toString("hex");
console.log(JSON.stringify([INTENTS, JSON.parse(readFileSync(0)).map(hex)]));"""
LOADOUT = {
    "entries": {"b": {"skill": 0, "module": "none"}, "aa": {"skill": 2}, "é": {}},
    "ops": {"b": {"potential": None, "training": 0}},
    "notOwned": ["b", "aa", "b"],
    "picks": {"own": {"candidate": "hero", "module": 0}},
}
ODD_INTENTS = [
    {"t": "g.ready", "ready": True, "extra": 1},
    {"t": "g.ready", "ready": False},
    {"t": "g.buy", "slot": 0},
    {"t": "g.art", "itemUid": 2**40, "row": 0, "col": -1, "facing": "right"},
    {"t": "g.move", "uid": 1, "to": {"area": "hand", "row": 3, "idx": 0, "extra": 1}, "facing": None},
    {"t": "g.move", "uid": 1, "to": {"area": "board", "row": 3, "col": 4, "idx": 0}, "facing": "right"},
    {"t": "g.loadout", "loadout": LOADOUT},
    {"t": "g.loadout", "loadout": {"entries": {}, "notOwned": []}},
]
TYPED = """import { Client } from "stronghold-referee-client";
const client = new Client({ url: "", onFrame: (frame) => frame.t === "m.private" && frame.funds.toFixed() });
// @ts-expect-error
client.request({ t: "g.buy" });"""


def run(*command, cwd, given=None):
    done = subprocess.run(command, cwd=cwd, input=given, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def test_a_cheating_server_is_caught():
    run("node", "proofs.test.mjs", cwd=Path(__file__).parent)


def test_intents_are_hashed_as_the_server_logs_them():
    output = run("node", "--input-type=module", "-e", NORMALISE, cwd=PACKAGE, given=json.dumps(ODD_INTENTS))
    known, encoded = json.loads(output)
    assert encoded == [canonical.encode(msgspec.convert(each, Intent)).hex() for each in ODD_INTENTS]
    assert known == {
        kind.__struct_config__.tag: {
            field.encode_name: None if field.required else field.default
            for field in msgspec.structs.fields(kind)
        }
        for kind in Intent.__args__
        if kind is not Leave
    }


def install(project):
    tarball = run("npm", "pack", "--silent", PACKAGE, cwd=project).split()[-1]
    (project / "package.json").write_text('{"type": "module"}')
    run("npm", "install", "--offline", "--no-audit", f"./{tarball}", cwd=project)
    (project / "node_modules" / "ws").symlink_to(ROOT / "examples" / "node_modules" / "ws")
    (project / "typed.ts").write_text(TYPED)
    run(
        ROOT / "node_modules/.bin/tsc",
        "--noEmit",
        "--strict",
        "--module",
        "nodenext",
        "typed.ts",
        cwd=project,
    )


@pytest.mark.skipif(
    not all((ROOT / each).exists() for each in ("node_modules/.bin/tsc", "examples/node_modules/ws")),
    reason="needs `npm install`, here and in examples/",
)
async def test_it_installs_from_npm_pack_with_its_types_and_its_example_runs(kernel, tmp_path):
    await asyncio.to_thread(install, tmp_path)
    [example] = re.findall(r"(?s)```js\n(.*?)```", (PACKAGE / "README.md").read_text())
    async with local_server(kernel) as server:
        (tmp_path / "main.js").write_text(example.replace("http://127.0.0.1:8400", server.url))
        assert await asyncio.to_thread(run, "node", "main.js", cwd=tmp_path) == "seated\n"


UNANSWERED = """import { readFileSync } from "node:fs";
import { ServedKernels } from "./kernel.js";
let fetches = 0;
const read = async (path) => new Uint8Array(readFileSync(`${process.argv[1]}/${path.split(".").pop()}`));
const kernels = new ServedKernels({ bytes: (path) => (++fetches <= 2 ? new Promise(() => {}) : read(path)) });
kernels.get("id");
kernels.forgetUnfinished();
const kernel = await kernels.get("id");
kernels.forgetUnfinished();
console.log(JSON.stringify([fetches, kernel === (await kernels.get("id"))]));"""


def test_a_kernel_whose_fetch_was_never_answered_is_fetched_again_and_then_kept(kernel, tmp_path):
    (tmp_path / "wasm").write_bytes(kernel.wasm)
    (tmp_path / "json").write_bytes(kernel.layout)
    said = run("node", "--input-type=module", "-e", UNANSWERED, tmp_path, cwd=PACKAGE)
    assert json.loads(said) == [4, True]
