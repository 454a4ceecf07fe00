"""A card says what holds for the piece as it is, and where that differs from the official game."""

import msgspec
import tomli_w
from playwright.async_api import expect

from referee.client.testing import local_server
from tests.referee.web.browsing import UPRIGHT
from tests.referee.web.playing import HOUR, UNHURRIED, Person
from tests.rules.tiny import every_mode, tiny_pack


def elite_pack(folder):
    """Round 1 hands over an elite, whose module replaces one of its talents, and a sword."""
    reach = {"name": "Reach", "text": "Strikes 2 foes."}
    ward = {"name": "Ward", "text": "Shields allies.", "slot": 1, "differs": ["Only itself."]}
    module = {"name": "Lance", "text": "Hits harder.", "talents": [reach | {"text": "Strikes 3 foes."}]}
    differs = ["Only itself.", "It never flies.", "It never swims."]
    opening = {"on": ["round_start"], "rounds": [1]}
    pack = tiny_pack(
        match={"timers": UNHURRIED},
        modes=every_mode(prepSeconds=[HOUR] * 5),
        operators={"guard": {"talents": [reach, ward], "modules": [module], "differs": differs}},
        items={"sword": {"differs": ["It never breaks."]}},
        effects=[
            opening | {"key": "grant_operator", "params": {"operator": "guard", "elite": True}},
            opening | {"key": "grant_item", "params": {"items": ["sword"]}},
        ],
    )
    folder.mkdir()
    (folder / "elite.toml").write_text(tomli_w.dumps(msgspec.to_builtins(pack)))
    return folder


async def test_an_elite_shows_its_modules_talent_and_each_difference_once(visitors, kernel, tmp_path):
    async with local_server(kernel, pack=elite_pack(tmp_path / "pack"), time_scale=10) as server:
        ada = await Person.arrive(await visitors.page(UPRIGHT), server.url, "Ada")
        await ada.start_solo()
        await ada.held("Sword").tap()
        await ada.held("Guard").tap()
        await expect(ada.held("Sword")).to_be_hidden()
        await expect(ada.details).to_contain_text("Talent: Reach. Strikes 3 foes.")
        await expect(ada.details).not_to_contain_text("Strikes 2 foes.")
        await expect(ada.details.locator(".caveat")).to_have_text(
            [
                f"Differs from the official game: {what}"
                for what in ("Only itself.", "It never flies. It never swims.", "It never breaks.")
            ]
        )
