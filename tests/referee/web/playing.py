"""A person at the player's page, and packs whose matches are known beforehand."""

import tomllib

import msgspec
import tomli_w
from playwright.async_api import expect

from tests.referee.authority import scripted_match
from tests.rules.tiny import card, every_mode, fighter, item, skill, tiny_pack

HOUR = 3600
UNHURRIED = {"briefing": HOUR, "bandTurn": HOUR, "firstCard": HOUR, "laterCard": HOUR, "rerollGap": 0}


def scripted_pack(folder, hidden_core=False, rounds=1):
    """An archer who faces right stops the whole wave; one who faces left stops nothing."""
    file = scripted_match.write_pack(folder, rounds) / "scripted.toml"
    tables = tomllib.loads(file.read_text())
    tables["match"]["timers"] |= UNHURRIED
    for mode in tables["modes"].values():
        mode |= {"prepSeconds": [HOUR] * (rounds + 2), "hiddenRound": hidden_core}
    if hidden_core:
        tables["match"]["boss"]["hiddenLayers"] = {"solo": 0, "coop": 0}
        for leader in tables["leaders"].values():
            leader["pool"]["FUNNY"] = 1000
    file.write_text(tomli_w.dumps(tables))
    return folder


def stocked_pack(folder):
    """Round 1 opens with a card draft, and hands everyone a piece of each kind and a reward."""

    def opening(key, **params):
        return {"key": key, "on": ["round_start"], "rounds": [1], "params": params}

    horn = item({"key": "private_choice", "params": {"deck": "drills"}}, kind="art", name="Horn", hidden=True)
    drill_card = card("bounty", name="Mule Drill", deck="drills", bounty={"enemy": "mule", "coins": 1})
    pack = tiny_pack(
        match={"timers": UNHURRIED, "economy": {"income": [20]}},
        modes=every_mode(
            prepSeconds=[HOUR] * 5, cardRounds=[{"round": 1, "tiers": [1, 1], "families": {"tactic": 1}}]
        ),
        operators={"guard": {"standIn": "recruit", "skills": [skill(name="Parry"), skill(name="Lunge")]}},
        standIns={"recruit": fighter("Recruit")},
        customSlots={"own": {"tier": 5}, "second": {"tier": 6}},
        candidates={"hero": fighter("Hero", bonds=["steel"])},
        items={"horn": horn},
        cards={"drill": drill_card, "trick": card(name="Trick"), "ruse": card(name="Ruse")},
        effects=[
            opening("grant_operator", operator="keeper"),
            *(opening("grant_item", items=[key]) for key in ("sword", "shield", "helm", "pebble", "horn")),
            opening("offer_operators", tier=3),
        ],
    )
    folder.mkdir()
    (folder / "stocked_server.toml").write_text(tomli_w.dumps(msgspec.to_builtins(pack)))
    return folder


class Person:
    def __init__(self, page):
        self.page = page
        self.prompt = page.locator(".prompt")
        self.details = page.get_by_role("complementary", name="Details")

    @classmethod
    async def arrive(cls, page, url, name):
        await page.goto(url)
        await page.get_by_label("Your name").fill(name)
        await page.keyboard.press("Enter")
        return cls(page)

    def button(self, name, exact=True):
        return self.page.get_by_role("button", name=name, exact=exact).first

    async def press(self, *names):
        for name in names:
            await self.button(name).click()

    def held(self, name):
        return self.page.get_by_role("group", name="Hand").get_by_role("button", name=name).first

    def tile(self, row, column):
        """Counted from 1 at the top left."""
        return self.page.locator(f'.cell[aria-label$="row {row}, column {column}"]')

    async def invite_link(self):
        return await self.page.get_by_label("Invite link").input_value()

    async def reach(self, phase, round=None):
        top = f'.top[data-phase="{phase}"]' + (f'[data-round="{round}"]' if round else "")
        await expect(self.page.locator(top)).to_be_visible()

    async def pick_band(self):
        await expect(self.prompt).to_contain_text("Your turn")
        await self.page.locator(".card:enabled").first.click()
        await self.button("Take ", exact=False).click()

    async def take_position(self):
        await self.open_match()
        await self.reach("PREP", 1)
        await self.post_archer()
        await self.press("Ready")

    async def open_match(self):
        await self.reach("INFO_CHECK")
        await self.press("Ready")
        await self.pick_band()

    async def start_solo(self):
        await self.press("Play solo", "Start match")
        await self.open_match()
        await self.reach("PREP", 1)

    async def start_workshop(self):
        """As far as the prep, with the reward still on offer."""
        await self.press("Play solo", "Start match")
        await self.open_match()
        await self.page.get_by_role("group", name="Cards").get_by_role("button").first.click()
        await self.reach("PREP", 1)

    async def post_archer(self):
        """By mouse."""
        await self.button("Buy Archer", exact=False).click()
        await self.held("Archer").drag_to(self.tile(2, 3))
        await expect(self.tile(2, 3)).to_contain_text("Archer")
