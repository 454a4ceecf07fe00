"""`referee demo`: a match, a cheat, a reconnection and the audit."""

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
    from referee.demo import Played
    from referee.settings import Settings
    from sim.build import Kernel


def demo(
    seed: Annotated[int | None, option("--seed", "Draw the match from this number.")] = None,
    open: Annotated[bool, option("--open", "End in the auditor's console, on the caught cheat.")] = False,
    home: HomeOption = DEFAULT_HOME,
    pack: PackOption = None,
    json: JsonOption = False,
) -> None:
    """Play a co-op match over real sockets, catch a cheat, then audit the stored record."""
    import asyncio
    import logging

    from referee.cli.demo_text import Commentary
    from referee.cli.operating import explained
    from referee.client import ClientError
    from referee.demo import TIME_SCALE
    from referee.server import ListenError
    from referee.settings import Settings
    from rules.loading.load import PackError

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
        report = _audit(played.result.match_id, settings, kernel)
    commentary.conclude(played, report, home)
    if json:
        print_json(_summary(played, report))
    if open:
        _open_console(Settings(home=home, pack=pack, port=0, recover=False), kernel, report)
    if not report.ok:
        raise typer.Exit(FAULT_FOUND)


async def _play(settings: "Settings", kernel: "Kernel", commentary: "Commentary") -> "Played":
    from referee.demo import play
    from referee.server import running

    async with running(settings, kernel) as server:
        commentary.begin(server.url)
        return await play(server.ws_url, commentary)


def _audit(match: str, settings: "Settings", kernel: "Kernel") -> "Report":
    from referee.audit.batch import audit_target
    from referee.audit.resources import AuditResources
    from referee.audit.trust import Trust
    from storage.database import Database, database_url

    with Database(database_url(settings.home, settings.db)) as database:
        return audit_target(match, database, AuditResources(lambda: kernel), Trust())


def _open_console(settings: "Settings", kernel: "Kernel", report: "Report") -> None:
    import asyncio

    from referee.cli.demo_console import show_console
    from referee.cli.operating import explained

    with explained():
        asyncio.run(show_console(settings, kernel, report))


def _summary(played: "Played", report: "Report") -> dict[str, object]:
    return {
        "match": played.result.match_id,
        "rounds": max((verdict.round for verdict in played.verdicts), default=0),
        "victory": played.result.victory,
        "verdicts": Counter(verdict.verdict.value for verdict in played.verdicts),
        "fields": Counter(verdict.kind.value for verdict in played.verdicts),
        "caught": report.accusations,
        "resumed": played.resumed,
        "auditOk": report.ok,
    }
