"""A player's devices and loadout, across nodes."""

from referee.protocol.errors import Close
from tests.referee.api.accounts.helpers import ask, recovered


async def test_a_device_is_revoked_and_a_loadout_follows_through_another_node(pair):
    first, second = pair
    [ada] = await first.lobby()
    await ada.do("room.changeLoadout", entries={"tinder": {"skill": 1}})
    bo = await second.player("Bo")
    await bo.do("room.create", mode="coop", difficulty="FUNNY")

    token = await recovered(first, ada.token, at=second)
    old, _ = (await ask(second, "GET me/devices", token))["devices"]
    await ask(second, f"DELETE me/devices/{old['id']}", token)
    assert await ada.close_code() == Close.REFUSED

    laptop = await second.player(None, token=token)
    await laptop.do("room.leave")
    await laptop.do("room.join", code=bo.room["code"])
    assert laptop.last["room.loadoutState"]["loadout"] == {"entries": {"tinder": {"skill": 1}}}
    await laptop.do("room.changeLoadout", notOwned={"tinder": True})
    assert (await ask(first, "GET me/data", token))["loadout"] == {
        "entries": {"tinder": {"skill": 1}},
        "notOwned": ["tinder"],
    }
