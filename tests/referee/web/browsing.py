"""Browser pages for tests."""

import asyncio
import json

from playwright.async_api import expect

DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 844, "height": 390}, "has_touch": True, "is_mobile": True}
SMALL_SIDEWAYS = PHONE | {"viewport": {"width": 667, "height": 331}}
UPRIGHT = PHONE | {"viewport": {"width": 390, "height": 720}}
# The browser's own interface costs more than a test's page. This list replaces Playwright's.
UNUSED_FEATURES = (
    "WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIReloadButton,InitialWebUI,PreloadTopChromeWebUI,"
    "SpareRendererForSitePerProcess,HttpsUpgrades,MediaRouter,DialMediaRouteProvider,OptimizationHints,"
    "Translate,PaintHolding,RenderDocument,DestroyProfileOnBrowserClose"
)
QUIET_FLAGS = [
    f"--disable-features={UNUSED_FEATURES}",
    "--disable-software-rasterizer",
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
    "--host-resolver-rules=MAP lan.test 127.0.0.1",  # a name that the browser takes for insecure
]
PATIENCE = 60_000  # ms, for a loaded machine

expect.set_options(timeout=PATIENCE)


# Text that is too small to read, or runs off the side outside a strip that scrolls.
MISFITS = """() => [...document.querySelectorAll("main *, dialog *")].flatMap((element) => {
    const text = [...element.childNodes].map((node) => node.data ?? "").join("").trim();
    if (!text || !element.checkVisibility()) return [];
    const { left, right } = element.getBoundingClientRect();
    const isOff = left < -1 || right > innerWidth + 1 || element.scrollWidth > innerWidth;
    const isTiny = parseFloat(getComputedStyle(element).fontSize) < 10.9;
    return isTiny || (isOff && !element.closest(".standing")) ? [text] : [];
})"""
BLOCK_STORAGE = """for (const name of ["localStorage", "sessionStorage"])
    Object.defineProperty(window, name, { get() { throw new DOMException("denied", "SecurityError"); } });"""
IN_REACH = """(element) => {
    const { x, y, width, height, bottom } = element.getBoundingClientRect();
    const uppermost = document.elementFromPoint(x + width / 2, y + height / 2);
    return bottom <= innerHeight && element.contains(uppermost);
}"""


async def in_reach(locator):
    """On the screen without scrolling, and under nothing else."""
    return await locator.evaluate(IN_REACH)


def heard(page, kind):
    """A queue of the frames of one type that the page receives."""
    frames = asyncio.Queue()

    def note(text):
        if (frame := json.loads(text))["t"] == kind:
            frames.put_nowait(frame)

    page.on("websocket", lambda socket: socket.on("framereceived", note))
    return frames


async def next_of(frames):
    return await asyncio.wait_for(frames.get(), 60)


class Line:
    """A page's connection, which a test can slow, cut or tamper with."""

    def __init__(self):
        self.is_up = True
        self.cut_after = None  # the type of a request that arrives, but whose answer is lost
        self.held = None  # while a list, what the server sends waits in it
        self.doctor = self.doctor_request = lambda frame: frame

    @classmethod
    async def of(cls, page):
        line = cls()
        await page.route_web_socket("**/ws", line._connect)
        return line

    async def cut(self):
        self.is_up = False
        await self._near.close()

    def release(self):
        held, self.held = self.held, None
        for text in held:
            self._near.send(text)

    async def _connect(self, near):
        if not self.is_up:
            await near.close()
            return
        self._near, far = near, near.connect_to_server()

        def outward(text):
            if json.loads(text)["t"] == self.cut_after:
                self.cut_after = None
                far.on_message(lambda _: self.cut())
            far.send(json.dumps(self.doctor_request(json.loads(text))))

        def inward(text):
            text = json.dumps(self.doctor(json.loads(text)))
            near.send(text) if self.held is None else self.held.append(text)

        near.on_message(outward)
        far.on_message(inward)


class Visitors:
    def __init__(self, browser):
        self.browser = browser
        self.faults = []

    async def page(self, device=DESKTOP):
        """With storage of its own, and so another person."""
        context = await self.browser.new_context(reduced_motion="reduce", **device)  # drawing is in software
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda fault: self.faults.append(fault.error.stack or fault.error.message))
        context.on("console", self._note_violation)
        return await context.new_page()

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)
