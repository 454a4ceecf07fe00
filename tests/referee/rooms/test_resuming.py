"""What a client that comes back is told, and what it cannot gain by coming back."""

from referee.record import limits
from storage.logs import read_log


async def test_verdicts_are_sent_again_in_the_match_and_after_it(site):
    await site.start(time_scale=60)
    host, guest = await site.combat(2, simulate=False)
    first = await host.got("b.verdict")
    await site.start(time_scale=600, recovery_seconds=0)
    guest = await site.resume(guest, simulate=False)
    assert await guest.got("b.verdict") == first
    await guest.close()
    host = await site.resume(host, simulate=False)
    await host.do("g.autoplay", on=True)
    await host.got("m.result")
    guest = await site.resume(guest)
    await guest.got("m.result")
    assert guest.all("b.verdict") == host.all("b.verdict")


async def test_a_seats_share_of_the_log_holds_across_restarts_and_reconnections(site, monkeypatch):
    monkeypatch.setattr(limits, "MAX_SEAT_BYTES", 3000)
    await site.start(time_scale=60)
    (peer,) = await site.prep(mode="solo")
    while (answer := await peer.ask("g.freeze")) == "ok":
        pass
    assert answer == "LIMIT"
    await site.start(time_scale=60)

    async def length():
        await site.server.node.commits.settled()
        return len(await site.server.node.commits.read(lambda db: read_log(db, peer.room["matchId"])))

    before = await length()
    for _ in range(10):
        back = await site.resume(peer)
        assert await back.ask("g.freeze") == "LIMIT"
        await back.close()
    assert await length() <= before + 1
    assert await (await site.resume(peer)).ask("g.leave") == "ok"


async def test_a_player_whose_row_is_refused_is_not_welcomed(site):
    await site.start()
    trigger = "CREATE TRIGGER no BEFORE INSERT ON players BEGIN SELECT RAISE(ABORT, 'no'); END"
    await site.server.node.commits.write(lambda db: db.exec_driver_sql(trigger).close())
    assert (await (await site.connect()).hello())["code"] == "BUSY"
