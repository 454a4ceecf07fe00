"""Drives the system's Firefox by WebDriver BiDi, as Playwright needs a build of its own."""

import asyncio
import itertools
import json
import re
from contextlib import asynccontextmanager

from websockets.asyncio.client import connect

# Nothing but the page under test is fetched.
PREFERENCES = {
    "network.dns.forceResolve": "127.0.0.1",
    "network.captive-portal-service.enabled": False,
    "network.connectivity-service.enabled": False,
    "dom.ipc.processPrelaunch.enabled": False,
    "fission.autostart": False,
}
FIND = """async (selector, text) => {
    for (const end = Date.now() + 60000; Date.now() < end; ) {
        const all = [...document.querySelectorAll(selector)];
        const found = all.find((each) => each.textContent.includes(text));
        if (found) return found;
        await new Promise((done) => setTimeout(done, 100));
    }
    throw new Error(`no ${selector} with "${text}" in: ${document.body.innerText}`);
}"""


class Firefox:
    def __init__(self, socket):
        self.errors = []
        self._socket = socket
        self._ids = itertools.count()

    async def command(self, method, **params):
        number = next(self._ids)
        await self._socket.send(json.dumps({"id": number, "method": method, "params": params}))
        while (message := json.loads(await self._socket.recv())).get("id") != number:
            if message.get("params", {}).get("level") == "error":
                self.errors.append(message["params"]["text"])
        assert message["type"] == "success", message
        return message["result"]

    async def open(self, url):
        await self.command("session.new", capabilities={})
        await self.command("session.subscribe", events=["log.entryAdded"])
        self._context = (await self.command("browsingContext.getTree"))["contexts"][0]["context"]
        await self.command("browsingContext.navigate", context=self._context, url=url, wait="complete")

    async def find(self, selector, text=""):
        """Waits for an element that has this text."""
        answer = await self.command(
            "script.callFunction",
            functionDeclaration=FIND,
            arguments=[{"type": "string", "value": each} for each in (selector, text)],
            target={"context": self._context},
            awaitPromise=True,
        )
        assert answer["type"] == "success", answer["exceptionDetails"]["text"]
        return {"type": "element", "element": {"sharedId": answer["result"]["sharedId"]}}

    async def click(self, selector, text=""):
        await self._mouse(await self.find(selector, text), "pointerDown", "pointerUp")

    async def drag(self, source, target):
        await self._mouse(await self.find(source), "pointerDown", await self.find(target), "pointerUp")

    async def type(self, text):
        await self._perform(
            "key", [{"type": kind, "value": key} for key in text for kind in ("keyDown", "keyUp")]
        )

    async def _mouse(self, *steps):
        moves = [
            {"type": step, "button": 0}
            if isinstance(step, str)
            else {"type": "pointerMove", "x": 0, "y": 0, "origin": step}
            for step in steps
        ]
        await self._perform("pointer", moves)

    async def _perform(self, kind, actions):
        await self.command(
            "input.performActions",
            context=self._context,
            actions=[{"type": kind, "id": kind, "actions": actions}],
        )


@asynccontextmanager
async def firefox(program, profile):
    profile.mkdir()
    lines = (f"user_pref({json.dumps(name)}, {json.dumps(value)});\n" for name, value in PREFERENCES.items())
    (profile / "user.js").write_text("".join(lines))
    options = ("--headless", "--no-remote", "--profile", profile, "--remote-debugging-port", "0")
    process = await asyncio.create_subprocess_exec(program, *options, stderr=asyncio.subprocess.PIPE)
    try:
        async with asyncio.timeout(120):
            while not (
                found := re.search(rb"listening on (ws://\S+)", line := await process.stderr.readline())
            ):
                assert line, "Firefox stopped as it started"
        async with connect(found[1].decode() + "/session", proxy=None, max_size=None) as socket:
            yield Firefox(socket)
    finally:
        if process.returncode is None:
            process.terminate()
        await process.communicate()
