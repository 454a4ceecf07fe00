"""The CPU that a full audit of a stored four-bot match takes once warm, from reading it to the report."""

from pathlib import Path
from statistics import fmean
from tempfile import TemporaryDirectory
from time import process_time

from msgspec.structs import replace

from referee.audit.batch import audit_target
from referee.audit.resources import AuditResources
from referee.audit.trust import Trust
from referee.bench.base import FOUR_BOTS, Bench, Figure
from referee.host.config import HostConfig
from referee.host.events import Now
from referee.host.host import MatchHost
from referee.host.virtual import VirtualDriver
from referee.record.battles import VerifyMode
from referee.record.content import store_content
from referee.record.keys import Keyring
from referee.record.logged import UnopenedMatch
from rules.api import seed_from_number
from storage.clock import now_ms
from storage.database import Database, database_url
from storage.matches import new_match_id
from storage.writes import write_now


class AuditFigure(Figure, frozen=True, kw_only=True):
    matches: int
    ms_per_match: float
    battles_per_match: float

    def describe(self) -> str:
        return f"{self.ms_per_match:.0f} ms of CPU to audit a match of {self.battles_per_match:.0f} battles"


def measure(bench: Bench) -> AuditFigure:
    resources = AuditResources(lambda: bench.kernel)
    with TemporaryDirectory() as home, Database(database_url(Path(home)), write=True) as database:
        keyring = Keyring(Path(home))
        with database.write() as connection:
            keyring.open(connection)
            content = store_content(connection, bench.pack, bench.kernel)
            config = HostConfig(kernel=bench.kernel, content=content, keyring=keyring)
            sealed = [_record(config, seed) for seed in map(seed_from_number, bench.seeds)]
            write_now(connection, [write for each in sealed for write in each.writes])
        ids = [each.host.match.setup.match_id for each in sealed]
        audit_target(ids[0], database, resources, Trust())
        started = process_time()
        reports = [audit_target(match, database, resources, Trust()) for match in ids]
        seconds = process_time() - started
    if faults := [finding.message for report in reports for finding in report.findings]:
        raise RuntimeError(f"a match recorded for the benchmark fails its audit: {faults[0]}")
    return AuditFigure(
        matches=len(ids),
        ms_per_match=round(1e3 * seconds / len(ids), 1),
        battles_per_match=round(fmean(report.coverage.battles_rerun for report in reports), 1),
    )


def _record(config: HostConfig, seed: bytes) -> VirtualDriver:
    started = now_ms()
    setup = replace(FOUR_BOTS, match_id=new_match_id(started))
    logged = UnopenedMatch.begin(
        config.content, setup, seed, {}, room="bench", verify=VerifyMode.REPLAY, started=started
    ).open()
    driver = VirtualDriver(MatchHost(config, logged, Now(0, started)), started)
    while not driver.sealed:
        driver.wake()
    return driver
