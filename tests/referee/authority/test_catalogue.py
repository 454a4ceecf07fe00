"""Every cheat, in a match of its own on a real server. The threat model's table says what must come of it."""

import asyncio
import re
from contextlib import AsyncExitStack
from pathlib import Path
from typing import NamedTuple

import pytest

from referee.audit.batch import audit_target
from referee.audit.report import Check
from referee.audit.resources import AuditResources
from referee.audit.trust import Trust
from referee.client import Engines, Reporter, connect
from referee.client.testing import local_server, only, start_match
from referee.record.battles import VerifyMode
from sim.spec import FieldKind
from storage.database import Database, database_url
from tests.referee.authority import scripted_match
from tools.cheats import catalogue

TIME_SCALE = 5  # a battle must last well over the two seconds by which a report may be early
CHEATS = {FieldKind.NORMAL: 2, FieldKind.UNITE: 0, FieldKind.BOSS: 0}  # the seat that cheats on each field
DOCUMENT = Path(__file__).parents[3] / "docs" / "threat-model.md"
ROW = re.compile(
    r"^\| (.+?) \| ((?:normal|unite|boss)[a-z, ]*) \| `(\w+)`.*? \| `(\w+)`(.*?) \|$", re.MULTILINE
)


class Expected(NamedTuple):
    replay: str
    bounds: str
    found_by_audit: bool


def documented():
    table = {}
    for name, kinds, replay, bounds, remark in ROW.findall(DOCUMENT.read_text()):
        for kind in kinds.split(", "):
            table.setdefault(name, {})[FieldKind(kind)] = Expected(replay, bounds, "audit" in remark)
    return table


async def play(url, engines, name, kinds):
    clients = []
    cheats = {seat: catalogue(lambda: clients[0].public.fields)[name] for seat in CHEATS.values()}

    def reporter(seat):
        def chosen(start):
            remembers = "old battle" in name and seat == 0
            return remembers or (start.kind in kinds and CHEATS[start.kind] == seat)

        return only(chosen, cheats[seat]) if seat in cheats else Reporter

    async with AsyncExitStack() as stack:
        for seat in range(4):
            joining = connect(url, f"P{seat}", engines=engines, reporter=reporter(seat))
            clients.append(await stack.enter_async_context(joining))
        match = await start_match(clients)
        await scripted_match.play_all(clients)
        return match, clients[1].verdicts


def test_the_table_lists_every_cheat():
    assert documented().keys() == catalogue(list).keys()
    assert len(documented()) >= 20


@pytest.mark.parametrize("mode", list(VerifyMode))
async def test_each_cheat_meets_the_documented_end(kernel, tmp_path, mode):
    table, engines, home = documented(), Engines(), tmp_path / "home"
    settings = {"home": home, "pack": scripted_match.write_pack(tmp_path / "pack"), "verify": mode, "seed": 1}
    roomy = {"max_per_address": 1000, "assured_rooms": 1000}
    async with (
        asyncio.timeout(240),
        local_server(kernel, time_scale=TIME_SCALE, **settings, **roomy) as server,
    ):
        played = await asyncio.gather(*(play(server.ws_url, engines, *entry) for entry in table.items()))

    honest = "verified" if mode is VerifyMode.REPLAY else "bounded"
    wrong, resources = [], AuditResources(lambda: kernel)
    with Database(database_url(home, None)) as database:
        for (name, kinds), (match, verdicts) in zip(table.items(), played, strict=True):
            given = {(verdict.kind, verdict.seat): verdict for verdict in verdicts}
            assert len(given) == len(verdicts), name
            expected = dict.fromkeys([*given, *CHEATS.items()], honest)
            expected |= {(kind, CHEATS[kind]): getattr(row, mode) for kind, row in kinds.items()}
            wrong += [
                (name, *key, verdict, key in given and (given[key].verdict, given[key].detail))
                for key, verdict in expected.items()
                if key not in given or given[key].verdict != verdict
            ]
            # The audit re-runs every battle, so a record that holds had no result altered.
            findings = audit_target(match, database, resources, Trust()).findings
            liars = {finding.seat for finding in findings if finding.check is Check.LIE} - {None}
            exposed = {CHEATS[kind] for kind, row in kinds.items() if row.found_by_audit and mode == "bounds"}
            if liars != exposed or any(finding.check is not Check.LIE for finding in findings):
                wrong.append((name, "audit", [finding.message for finding in findings]))
    assert not wrong, "\n".join(map(str, wrong))
