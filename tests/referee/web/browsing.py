"""Browser pages for tests."""

from playwright.async_api import expect

DESKTOP = {"viewport": {"width": 1440, "height": 900}}
PHONE = {"viewport": {"width": 844, "height": 390}, "has_touch": True, "is_mobile": True}
QUIET_FLAGS = [
    "--disable-gpu",
    "--disable-quic",
    "--no-first-run",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-sync",
]
PATIENCE = 60_000  # ms, for a loaded machine

expect.set_options(timeout=PATIENCE)


class Visitors:
    def __init__(self, browser):
        self.browser = browser
        self.faults = []

    async def page(self, device=DESKTOP):
        """With storage of its own, and so another person."""
        context = await self.browser.new_context(**device)
        context.set_default_timeout(PATIENCE)
        context.on("weberror", lambda fault: self.faults.append(fault.error.stack or fault.error.message))
        context.on("console", self._note_violation)
        return await context.new_page()

    def _note_violation(self, message):
        if "Content Security Policy" in message.text:
            self.faults.append(message.text)
