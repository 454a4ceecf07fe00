"""Keys, the joint seed, signed intents and receipts, between a real server and the SDK or a bare client."""

from hashlib import sha256

import cbor2
import pytest

from referee.client import connect
from referee.client.proofs import Proofs
from referee.client.testing import autoplay, boosted, doctoring, own_verdict, start_match
from referee.host import draw
from referee.protocol.proofs import nonce_commitment
from referee.protocol.room import RoomCreate, RoomStart
from referee.protocol.session import Ok
from referee.record.entries import Kind, read_entry
from rules.match.intents import InfoReady, Leave
from storage.logs import read_log

NONCE = "ab" * 32


async def entries(site, match, kind):
    await site.server.node.commits.settled()
    log = await site.server.node.commits.read(lambda db: read_log(db, match))
    return [read_entry(record) for record in log if record.kind == kind]


def keyed():
    key = Proofs().public_key
    return {"publicKey": key, "nonceCommitment": nonce_commitment(key, NONCE)}


async def test_the_seed_is_the_hash_of_the_secret_and_every_nonce(site):
    await site.start(time_scale=60)
    async with connect(site.server.url, "Ada") as ada, connect(site.server.url, "Bo") as bo:
        match = await start_match([ada, bo], bots=1)
        (opening,), nonces = await entries(site, match, Kind.OPENING), await entries(site, match, Kind.NONCE)
        await bo.request(Leave())
        await ada.request(Leave())
        by_seat = {each.seat: each.nonce for each in nonces}
        shares = ["seed", opening.seed.hex(), [by_seat[0], by_seat[1], None]]
        assert ada.result.seed == sha256(cbor2.dumps(shares)).hexdigest()
        assert not ada.proofs.failures + bo.proofs.failures


async def test_each_match_in_a_room_gets_a_new_nonce(site):
    await site.start(time_scale=600)
    async with connect(site.server.url, "Ada", simulate=False) as ada:
        await ada.request(RoomCreate(mode="solo", difficulty="ABYSS"))
        nonces = []
        for _ in range(2):
            await ada.request(RoomStart())
            assert ada.private and ada.public.match_id == ada.room.match_id
            nonces += await entries(site, ada.room.match_id, Kind.NONCE)
            await autoplay(ada)
            await ada.until(lambda: ada.result and ada.room.match_id is None)
        assert len({each.nonce for each in nonces}) == 2
        assert (ada.proofs.failures, ada.proofs.notices) == ([], [])


@pytest.mark.parametrize("reveal", [None, {"nonce": "cd" * 32}, {"nonce": NONCE}])
async def test_a_missing_or_false_reveal_is_left_out_and_requests_wait_for_the_match(
    site, monkeypatch, reveal
):
    monkeypatch.setattr(draw, "REVEAL_SECONDS", 0.3)
    await site.start()
    host, guest = await site.player(), await site.player("Bo", **keyed())
    await host.do("room.create")
    await guest.do("room.join", code=host.room["code"])
    await guest.do("room.ready")
    await host.send("room.start", rid=10)
    await host.send("g.infoReady", rid=11)
    match = (await guest.got("m.header"))["receipt"]["statement"]["match"]
    if reveal:
        await guest.send("g.reveal", matchId=match, signature="00" * 64, next="00" * 32, **reveal)
    await host.got("ok", rid=11)
    order = [frame.get("rid", frame["t"]) for frame in host.frames]
    assert order.index("m.private") < order.index(10) < order.index(11)
    assert not await entries(site, match, Kind.NONCE) and "m.header" not in order


async def test_a_request_on_its_way_as_the_match_starts_does_not_keep_its_senders_nonce_out(
    site, monkeypatch
):
    monkeypatch.setattr(draw, "REVEAL_SECONDS", 10)
    await site.start()
    heard = []
    async with connect(site.server.url, "Ada", listener=heard.append) as ada:
        await ada.request(RoomCreate())
        ada.link.send(RoomStart(), rid=2)
        ada.link.send(RoomStart(), rid=2)  # as after a reconnection
        await ada.until(lambda: heard.count(Ok(rid=2)) == 2)
        assert [each.seat for each in await entries(site, ada.room.match_id, Kind.NONCE)] == [0]


async def test_requests_that_wait_for_the_match_keep_their_order(site, monkeypatch):
    monkeypatch.setattr(draw, "REVEAL_SECONDS", 0.3)
    await site.start()
    peer = await site.player(**keyed())
    await peer.do("room.create")
    since = len(peer.frames)
    for rid, kind in enumerate(["room.start", "room.ready", "g.infoReady", "room.leave"], 2):
        await peer.send(kind, rid=rid)
    await peer.got("ok", rid=5)
    answers = [(frame["rid"], frame.get("code")) for frame in peer.frames[since:] if "rid" in frame]
    assert answers == [(2, None), (3, "WRONG_PHASE"), (4, None), (5, None)]


async def test_a_restart_before_the_seed_is_drawn_loses_nothing(site, monkeypatch):
    monkeypatch.setattr(draw, "REVEAL_SECONDS", 60)
    await site.start()
    peer = await site.player(**(fields := keyed()))
    await peer.do("room.create")
    await peer.send("room.start")
    header = await peer.got("m.header")
    await site.start(recovery_seconds=0.5)
    back = await site.resume(peer, **fields)
    assert await back.got("m.header") == header
    assert (await back.phase("INFO_CHECK"))["matchId"] == header["receipt"]["statement"]["match"]


async def test_a_new_device_signs_only_what_it_sent(site):
    await site.start()
    async with connect(site.server.url, "Ada") as first:
        match = await start_match([first], bots=1)
        await first.request(InfoReady())
        await autoplay(first)
    second_key = Proofs()
    endorsement = first.proofs.endorse(first.player_id, second_key.public_key)
    async with connect(
        site.server.url, token=first.token, key=second_key.key, endorsement=endorsement
    ) as second:
        await second.until(lambda: second.private)
        await autoplay(second)
        await second.request(Leave())
    (key,), signed = await entries(site, match, Kind.KEY), await entries(site, match, Kind.SIGNED)
    assert (key.key, key.endorsement) == (second_key.public_key, endorsement)
    assert [(each.since, each.up_to) for each in signed] == [(-1, 5), (5, 6)]
    assert not first.proofs.failures + second.proofs.failures


@pytest.mark.parametrize("forged", [False, True])
async def test_a_lie_is_logged_with_its_signature_only_if_that_holds(site, forged):
    await site.start(time_scale=60, seed=1)
    async with connect(site.server.url, "Mallory", reporter=doctoring(boosted)) as client:
        match = await start_match([client])
        if forged:
            client.proofs._private = Proofs()._private
        await autoplay(client)
        assert (await own_verdict(client)).verdict == "mismatch"
        lie, *_ = await entries(site, match, Kind.REPORT)
        assert lie.failed and (lie.report.signature is None) == forged
        assert bool(await entries(site, match, Kind.SIGNED)) != forged


async def test_keys_can_be_required_and_a_key_that_anyone_can_sign_for_is_refused(site):
    await site.start(require_keys=True)
    assert (await (await site.connect()).hello())["code"] == "KEY_REQUIRED"
    order_8 = "26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05"
    for weak in ("01" + "00" * 31, "00" * 32, order_8):
        assert (await (await site.connect()).hello(publicKey=weak))["code"] == "BAD_MSG"
    await site.player(**keyed())
