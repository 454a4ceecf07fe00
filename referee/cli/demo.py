"""`referee demo`: a match, a cheat, a reconnection, the audit, and a forgery by the operator."""

from collections import Counter
from typing import TYPE_CHECKING, Annotated

import typer

from referee.cli.common import (
    DEFAULT_HOME,
    FAULT_FOUND,
    HomeOption,
    JsonOption,
    PackOption,
    fail,
    option,
    print_json,
)
from referee.cli.kernel import ready_kernel

if TYPE_CHECKING:
    from referee.audit.report import Report
    from referee.cli.demo_text import Commentary
    from referee.demo.match import Played
    from referee.settings import Settings
    from sim.build import Kernel


def demo(
    seed: Annotated[int | None, option("--seed", "Draw the match from this number.")] = None,
    open: Annotated[bool, option("--open", "End in the auditor's console, on the caught cheat.")] = False,
    home: HomeOption = DEFAULT_HOME,
    pack: PackOption = None,
    json: JsonOption = False,
) -> None:
    """Play a co-op match over real sockets, catch a cheat, audit it, and expose a forged copy."""
    import asyncio
    import logging

    from referee.cli.demo_text import Commentary
    from referee.cli.operating import explained
    from referee.client import ClientError
    from referee.demo.match import TIME_SCALE
    from referee.server import ListenError
    from referee.settings import Settings
    from rules.api import PackError

    logging.getLogger("referee").setLevel(logging.ERROR)  # the server would warn of the cheat in passing
    kernel = ready_kernel()
    settings = Settings(home=home, pack=pack, port=0, time_scale=TIME_SCALE, seed=seed, recover=False)
    commentary = Commentary(silent=json)
    with explained():
        try:
            played = asyncio.run(_play(settings, kernel, commentary))
        except (ListenError, PackError) as error:
            fail(error)
        except (ClientError, TimeoutError) as error:
            fail(f"the match did not finish: {error or 'it took too long'}", FAULT_FOUND)
        report, forgery = _audit(played, settings, kernel)
    commentary.conclude(played, report, forgery, home)
    if json:
        print_json(_summary(played, report, forgery))
    if open:
        _open_console(Settings(home=home, pack=pack, port=0, recover=False), kernel, report)
    if not report.ok or forgery.ok:
        raise typer.Exit(FAULT_FOUND)


async def _play(settings: "Settings", kernel: "Kernel", commentary: "Commentary") -> "Played":
    from referee.demo.match import play
    from referee.server import running

    async with running(settings, kernel) as server:
        commentary.begin(server.url)
        return await play(server.ws_url, commentary)


def _audit(played: "Played", settings: "Settings", kernel: "Kernel") -> tuple["Report", "Report"]:
    """Of the stored match, and of a copy in which the operator frames the honest player."""
    from msgspec.structs import replace

    from referee.audit.audit import audit
    from referee.audit.resources import AuditResources
    from referee.audit.trust import Trust
    from referee.demo.forgery import framed
    from referee.demo.match import HONEST
    from referee.record.bundle import load_bundle
    from referee.record.export import export_bytes, open_export
    from referee.record.keys import Keyring
    from storage.database import Database, database_url

    with Database(database_url(settings.home, settings.db)) as database, database.read() as connection:
        stored = load_bundle(connection, played.result.match_id)
    keyring, resources, trust = (
        Keyring(settings.home),
        AuditResources(lambda: kernel),
        Trust(receipts=played.receipts),
    )
    forged = export_bytes(replace(stored, log=framed(stored.log, HONEST, keyring), inclusion=None), keyring)
    return audit(stored, resources, trust), audit(open_export(forged), resources, trust)


def _open_console(settings: "Settings", kernel: "Kernel", report: "Report") -> None:
    import asyncio

    from referee.cli.demo_console import show_console
    from referee.cli.operating import explained

    with explained():
        asyncio.run(show_console(settings, kernel, report))


def _summary(played: "Played", report: "Report", forgery: "Report") -> dict[str, object]:
    return {
        "match": played.result.match_id,
        "rounds": max((verdict.round for verdict in played.verdicts), default=0),
        "victory": played.result.victory,
        "verdicts": Counter(verdict.verdict.value for verdict in played.verdicts),
        "fields": Counter(verdict.kind.value for verdict in played.verdicts),
        "caught": report.accusations,
        "resumed": played.resumed,
        "auditOk": report.ok,
        "forgery": {"outcome": forgery.outcome, "findings": forgery.findings},
    }
