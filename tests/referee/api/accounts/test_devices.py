"""Pairing, recovery, revoking, the cookie, and a player's own data."""

import httpx
import pytest

from referee.admin.accounts import pairing
from referee.admin.accounts.devices import MOST_DEVICES
from referee.admin.accounts.own_data import tidy_accounts
from referee.protocol.errors import Close
from storage.clock import now_ms
from tests.referee.api.accounts.helpers import Key, ask, recovered
from tests.storage.databases import any_db

__all__ = ["any_db"]


async def entered(site, token, old, new):
    code = (await ask(site, "POST me/pairing", token, {"publicKey": old.public}))["code"]
    typed = f" {code.lower().replace('-', ' ').replace('0', 'o').replace('1', 'l')}\n"
    body = {"code": typed, "publicKey": new.public, "label": "Phone"}
    return body, (await ask(site, "POST pairing", body=body))["token"]


async def test_a_device_gets_in_once_both_have_endorsed_and_takes_the_seat(site):
    await site.start()
    old, new, stranger = Key(), Key(), Key()
    [ada] = await site.prep(mode="solo", publicKey=old.public)
    body, token = await entered(site, ada.token, old, new)
    await ask(site, "POST pairing", body=body | {"publicKey": stranger.public}, status=404)
    assert (await ask(site, "GET me/pairing", ada.token))["newKey"] == new.public

    for wrong in (stranger.endorse(ada.id, new), old.endorse(ada.id, stranger)):
        await ask(site, "POST me/pairing/endorsement", ada.token, {"endorsement": wrong}, 400)
    await ask(site, "POST pairing/endorsement", token, {"endorsement": new.endorse(ada.id, old)})
    await ask(site, "GET me/devices", token, status=401)
    await ask(site, "POST me/pairing/endorsement", ada.token, {"endorsement": old.endorse(ada.id, new)})
    await ask(site, "DELETE me/pairing", ada.token)  # as the old device's dialog closes

    endorsement = (await ask(site, "GET pairing", token))["byOld"]
    assert endorsement == old.endorse(ada.id, new)
    phone = await site.player(None, token=token, publicKey=new.public, endorsement=endorsement)
    assert (phone.id, phone.token) == (ada.id, token)
    await phone.phase("PREP")
    assert await ada.close_code() == Close.REPLACED
    listed = (await ask(site, "GET me/devices", ada.token))["devices"]
    assert [(each["label"], each["current"]) for each in listed] == [("", True), ("Phone", False)]


async def test_a_code_ends_when_it_is_cancelled_replaced_or_old(site, monkeypatch):
    await site.start()
    ada, old, new = await site.player(), Key(), Key()

    async def offer():
        made = await ask(site, "POST me/pairing", ada.token, {"publicKey": old.public})
        return {"code": made["code"], "publicKey": new.public}

    _, token = await entered(site, ada.token, old, new)
    await ask(site, "DELETE me/pairing", ada.token)
    await ask(site, "POST pairing/endorsement", token, {"endorsement": new.endorse(ada.id, old)}, 404)
    first, second = await offer(), await offer()
    await ask(site, "POST pairing", body=first, status=404)
    with monkeypatch.context() as later:
        later.setattr(pairing, "now_ms", lambda: now_ms() + 301_000)
        await ask(site, "POST pairing", body=second, status=404)
    await ask(site, "POST pairing", body=second)


async def test_revoking_puts_only_that_device_off_and_ends_its_recovery_code(site):
    await site.start()
    [ada] = await site.lobby()
    code = (await ask(site, "POST me/recovery-code", ada.token))["code"]
    laptop, tablet = [(await ask(site, "POST recovery", body={"code": code}))["token"] for _ in range(2)]
    first, _, third = (await ask(site, "GET me/devices", laptop))["devices"]
    assert first["madeRecoveryCode"]

    await ask(site, f"DELETE me/devices/{first['id']}", (await site.player("Bo")).token)
    await ask(site, f"DELETE me/devices/{third['id']}", laptop)
    await ask(site, "GET me/matches", tablet, status=401)
    await ada.do("room.addBot")

    await ask(site, f"DELETE me/devices/{first['id']}", laptop)
    assert (await ada.close_code(), ada.last["error"]["code"]) == (Close.REFUSED, "BAD_TOKEN")
    assert (await (await site.connect()).hello(None, token=ada.token))["code"] == "BAD_TOKEN"
    await ask(site, "POST recovery", body={"code": code}, status=404)
    assert (await site.player(None, token=laptop)).last["welcome"]["roomCode"] == ada.room["code"]


@pytest.mark.parametrize("db", [None])
async def test_too_many_devices_never_lock_a_player_out(site):
    await site.start()
    ada = await site.player()
    code = (await ask(site, "POST me/recovery-code", ada.token))["code"]
    for _ in range(MOST_DEVICES):
        token = (await ask(site, "POST recovery", body={"code": code}))["token"]
    assert len((await ask(site, "GET me/devices", token))["devices"]) == MOST_DEVICES
    assert await ada.close_code() == Close.REFUSED
    await ask(site, "POST me/pairing", token, {"publicKey": Key().public}, 429)


@pytest.mark.parametrize("db", [None])
async def test_the_cookie_gives_the_token_to_the_servers_own_page_only(site):
    await site.start()
    ada = await site.player()
    async with httpx.AsyncClient(base_url=f"{site.server.url}/api/", trust_env=False) as browser:
        assert (await browser.post("browser/recall")).json() == {"token": None}
        bearer = {"authorization": f"Bearer {ada.token}"}
        plain = await browser.post("browser/remember", json={"label": "Safari on iPhone"}, headers=bearer)
        cookie, *attributes = plain.headers["set-cookie"].split("; ")
        assert sorted(attributes) == ["HttpOnly", "Max-Age=34560000", "SameSite=strict"]
        recalled = await browser.post("browser/recall")
        assert recalled.json() == {"token": ada.token}
        assert "access-control-allow-origin" not in recalled.headers
        assert (
            await browser.post("browser/recall", headers={"sec-fetch-site": "same-site"})
        ).status_code == 403
        await ask(site, "GET me/devices", cookie=cookie, status=401)

        secure = await browser.post(
            "browser/remember", json={"label": "Safari"}, headers=bearer | {"origin": "https://a.example"}
        )
        assert "; Secure" in secure.headers["set-cookie"]
    [device] = (await ask(site, "GET me/devices", ada.token))["devices"]
    assert device["label"] == "Safari"
    await ask(site, f"DELETE me/devices/{device['id']}", ada.token)
    assert await ask(site, "POST browser/recall", cookie=cookie) == {"token": None}


async def test_a_player_downloads_and_erases_their_own_data(site, bundled):
    await site.start()
    ada = await site.player("Zephyrine")
    await ada.do("room.create", mode="solo", difficulty="FUNNY")
    await ada.do("room.adoptLoadout", loadout={"entries": {"Zephyrine's own": {"skill": 1}}})
    await ada.do("room.start")
    await ada.phase("INFO_CHECK")
    await ada.do("room.leave")
    laptop = await recovered(site, ada.token, "Zephyrine's laptop")
    code = (await ask(site, "POST me/recovery-code", laptop))["code"]

    data = await ask(site, "GET me/data", laptop)
    assert (data["name"], data["names"], len(data["matches"])) == ("Zephyrine", ["Zephyrine"], 1)
    assert data["loadout"] == {"entries": {"Zephyrine's own": {"skill": 1}}}
    assert data["devices"]["devices"][1]["label"] == "Zephyrine's laptop"

    assert await ask(site, "DELETE me/data", laptop) == {"signedOut": True, "kept": []}
    assert await ada.close_code() == Close.REFUSED
    await ask(site, "GET me/data", laptop, status=401)
    await ask(site, "POST recovery", body={"code": code}, status=404)
    await tidy_accounts(site.server.node.admin)
    assert not [path for path in site.home.rglob("*") if path.is_file() and b"Zephyrine" in path.read_bytes()]


@pytest.mark.parametrize("db", [None])
async def test_erasing_does_not_lift_a_ban(site):
    await site.start()
    ada = await site.player()
    assert (await site.command("players", "ban", ada.id, "--reason", "spam")).exit_code == 0
    assert not (await ask(site, "DELETE me/data", ada.token))["signedOut"]
    assert (await (await site.connect()).hello("New name", token=ada.token))["code"] == "BANNED"
