"""A person at the console."""

import re

from playwright.async_api import expect

from tests.referee.web.playing import Person

REFUSED = re.compile(r"Failed to load resource: .* status of 40[0149]")


class Auditor(Person):
    @classmethod
    async def visit(cls, visitors, address, *device):
        """Any error in the browser's console fails the test, but for its notes on refused requests."""
        page = await visitors.page(*device)

        def note(message):
            if message.type == "error" and not REFUSED.match(message.text):
                visitors.faults.append(message.text)

        page.on("console", note)
        await page.goto(address)
        return cls(page)

    async def sign_in(self, token):
        await self.page.get_by_label("Auditor's token").fill(token)
        await self.page.keyboard.press("Enter")

    async def follow(self, *names):
        for name in names:
            await self.page.get_by_role("link", name=name).first.click()

    async def rule(self, decision, note):
        await self.page.get_by_label("Reasons").fill(note)
        await self.press(decision)

    async def order(self, name, reason):
        """Opens the dialog of that name, and sends it."""
        await self.press(name)
        await self.send(name, reason)

    async def send(self, name, reason):
        dialog = self.page.get_by_role("dialog")
        await dialog.locator("textarea").fill(reason)
        await dialog.locator("form").get_by_role("button", name=name).click()
        await expect(dialog.locator("form")).to_have_count(0)

    async def sees(self, region, *texts):
        for text in texts:
            await expect(self.page.get_by_role("region", name=region, exact=True)).to_contain_text(text)

    async def is_at(self, tick):
        await expect(self.page.get_by_role("slider", name="Tick")).to_have_value(str(tick))
