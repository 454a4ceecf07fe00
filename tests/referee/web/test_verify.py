"""Anyone's check of a match file, in a browser."""

import asyncio
import json
from hashlib import sha256
from pathlib import Path

import msgspec
import wasmtime
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey
from msgspec.structs import replace
from playwright.async_api import expect

from referee.client.testing import boosted, doctoring, local_server, lying
from referee.demo.forgery import framed, relinked
from referee.protocol import canonical
from referee.protocol.battle import Result
from referee.protocol.receipts import RoundReceipt
from referee.protocol.signatures import Purpose, sign
from referee.record.bundle import load_for_export
from referee.record.disputes import Decision, DisputeChain, Ruling, Signed, Wording
from referee.record.entries import Kind, read_entry
from referee.record.export import export_bytes
from rules.match.intents import Freeze
from sim.result import Ending
from tests.referee.audit.operator import published
from tests.referee.record.helpers import bundle_of, edited, seq_of
from tests.referee.web.browsing import DESKTOP, MISFITS, UPRIGHT
from tools.alterations import disputed_match
from tools.recording import Recording

FIXTURES = Path(__file__).parents[2] / "fixtures"
ENDLESS = """(module (import "env" "__linear_memory" (memory 1))
  (func (export "begin") (param i32 i32) (result i32) (loop br 0) i32.const 0))"""


async def drop(page, server, **files):
    await page.goto(f"http://lan.test:{server.port}/verify")
    given = [{"name": name, "mimeType": "text/plain", "buffer": data} for name, data in files.items()]
    await page.get_by_label("Match file and receipts").set_input_files(given)


async def findings(page, server, **files):
    """The heading, and each line as its state and text."""
    await drop(page, server, **files)
    await expect(page.locator(".findings")).to_have_attribute("aria-busy", "false")
    lines = await page.locator(".findings li").evaluate_all(
        "all => all.map((each) => `${each.dataset.state}: ${each.querySelector('p').textContent}`)"
    )
    return await page.get_by_role("status").inner_text(), "\n".join(lines)


async def test_stored_files_of_both_formats_hold(kernel, visitors):
    match, receipts = (
        (FIXTURES / "format2" / name).read_bytes() for name in ("teammate.match", "receipts.json")
    )
    async with local_server(kernel) as server:
        for device in (DESKTOP, UPRIGHT):
            page = await visitors.page(device)
            heading, lines = await findings(
                page, server, match=match, receipts=receipts.decode().encode("utf-16")
            )
            assert heading == "No fault found", lines
            assert f"holds: The log agrees with all {len(json.loads(receipts))} of" in lines
            assert "holds: The seal is among" in lines and "signed a false report" in lines
            assert await page.evaluate(MISFITS) == []
        heading, lines = await findings(page, server, match=(FIXTURES / "format1/sealed.match").read_bytes())
        assert heading == "No fault found", lines
        assert "word: The server alone chose it." in lines and "had no key" in lines
        await drop(page, server, **{"notes.txt": b"hello"})
        await expect(page.get_by_role("alert")).to_contain_text("notes.txt is neither")
        assert "damaged" in (await findings(page, server, match=match[:-500]))[1]


async def test_an_operators_forgeries_are_faults(kernel, recorder, visitors):
    played = await asyncio.to_thread(lambda: Recording(recorder, nonces=True).rounds(2).seal())
    bundle, keyring = bundle_of(recorder, played.id), recorder.keyring
    log, receipts = bundle.log, msgspec.json.encode(played.proofs[0].receipts)
    buy = seq_of(log, Kind.INPUT, lambda entry: getattr(entry, "rid", 0) == 4)
    outcome = seq_of(log, Kind.OUTCOME)
    forgeries = {
        "holds: It was drawn together with Ada, Bo.": log,
        "fault: The player's signature in record": edited(
            log, buy, lambda act: replace(act, intent=Freeze())
        ),
        "fault: Record": edited(log, buy, lambda act: replace(act, rid=None)),
        "fault: Your receipt of round": edited(log, buy, lambda act: replace(act, rid=None)),
        "fault: The server's secret is not": edited(log, 1, lambda opening: replace(opening, seed=bytes(32))),
        "does not end as the log says": edited(
            log,
            outcome,
            lambda each: replace(each, result=replace(each.result, perfect=1 - each.result.perfect)),
        ),
        "word: Ada in round 1 is accused, but is not shown to have signed": framed(log, 0, keyring),
    }
    async with local_server(kernel) as server:
        page = await visitors.page()
        for expected, forged in forgeries.items():
            file = export_bytes(replace(bundle, log=relinked(forged, keyring), inclusion=None), keyring)
            assert expected in (await findings(page, server, match=file, receipts=receipts))[1]


async def test_nothing_is_proven_of_players_in_a_log_that_a_receipt_contradicts(kernel, recorder, visitors):
    played = await asyncio.to_thread(
        lambda: Recording(recorder, nonces=True, cheats={1: doctoring(boosted)}).rounds(1).seal()
    )
    bundle, receipt = bundle_of(recorder, played.id), played.proofs[0].receipts[0]
    statement = replace(receipt.statement, head="00" * 32)
    other = RoundReceipt(statement=statement, signature=recorder.keyring.sign(Purpose.ROUND, statement))
    async with local_server(kernel) as server:
        heading, lines = await findings(
            await visitors.page(),
            server,
            match=export_bytes(bundle, recorder.keyring),
            receipts=msgspec.json.encode(other),
        )
    assert heading == "This file does not hold"
    assert "word: Bo in round 1 is accused" in lines
    assert "drawn together" not in lines and "moves that they sent" not in lines


async def test_a_cheat_cannot_make_an_honest_file_fail(kernel, recorder, visitors):
    def far_off(claim, _):
        if isinstance(claim, Result):
            return replace(claim, tick=2**62, result=replace(claim.result, tick=2**62, ending=Ending.CUT))
        return None

    played = await asyncio.to_thread(lambda: Recording(recorder, cheats={1: lying(far_off)}).rounds(1).seal())
    match, receipt = (
        export_bytes(bundle_of(recorder, played.id), recorder.keyring),
        played.proofs[1].receipts[1],
    )
    altered = replace(receipt, statement=replace(receipt.statement, head="00" * 32))
    own = replace(altered, signature=sign(Ed25519PrivateKey.generate(), Purpose.ROUND, altered.statement))
    async with local_server(kernel) as server:
        page = await visitors.page()
        heading, lines = await findings(page, server, match=match)
        assert heading == "No fault found", lines
        assert "holds: Bo in round 1 signed a false report." in lines
        heading, lines = await findings(page, server, match=match, receipts=msgspec.json.encode(altered))
        assert heading.startswith("Not confirmed") and "fault:" not in lines
        _, lines = await findings(page, server, match=match, receipts=msgspec.json.encode(own))
        assert f"unless the receipt is forged: check who holds its key {own.signature.key}" in lines


async def test_a_ruling_that_differs_from_the_public_logs_is_a_fault(kernel, recorder, visitors):
    match = await asyncio.to_thread(disputed_match, recorder)
    published(recorder)
    with recorder.database.read() as connection:
        bundle = load_for_export(connection, match)
    *earlier, last = bundle.disputes
    ruling = replace(canonical.decode(read_entry(last, Signed).entry, Ruling), decision=Decision.UPHELD)
    reversal, _ = DisputeChain(match, earlier).add(ruling, Wording(note=""), last.at, recorder.keyring)
    changed = replace(bundle, disputes=[*earlier, reversal])
    async with local_server(kernel) as server:
        page = await visitors.page()
        heading, lines = await findings(page, server, match=export_bytes(bundle, recorder.keyring))
        assert heading == "No fault found", lines
        _, lines = await findings(page, server, match=export_bytes(changed, recorder.keyring))
        assert "fault: A ruling in the public log is changed" in lines


async def test_a_kernel_that_never_returns_is_stopped(kernel, recorder, visitors):
    played = await asyncio.to_thread(lambda: Recording(recorder, keys=False).rounds(1).seal())
    bundle, module = bundle_of(recorder, played.id), bytes(wasmtime.wat2wasm(ENDLESS))
    name = sha256(module).hexdigest()
    log = edited(bundle.log, 0, lambda header: replace(header, release=replace(header.release, module=name)))
    forged = replace(
        bundle, log=relinked(log, recorder.keyring), blobs=bundle.blobs | {name: module}, inclusion=None
    )
    async with local_server(kernel) as server:
        page = await visitors.page()
        await page.clock.install()
        await drop(page, server, match=export_bytes(forged, recorder.keyring))
        await expect(page.locator(".findings li").filter(has_text="Disputes")).to_be_visible()
        await page.clock.fast_forward("04:00")
        await expect(page.get_by_role("status")).to_contain_text("Not confirmed")
