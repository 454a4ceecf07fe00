"""`referee monitor`: checks a server's public log against what it showed before."""

import re
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import msgspec
import typer

from referee.cli.common import FAULT_FOUND, JsonOption, fail, option, print_json
from referee.cli.text import say

if TYPE_CHECKING:
    from httpx import Client

    from referee.record.public_log.monitor import MonitorReport, Seen

MAX_ANSWER_BYTES = 256 * 65537  # a bundle of the largest entries
MAX_STATE_BYTES = 1 << 30
ANSWER_SECONDS = 30
UNSEALED_SHOWN = 20


def monitor(
    url: Annotated[str, typer.Argument(help="The server's address, such as https://play.example.")],
    state: Annotated[Path | None, option("--state", "The file in which it remembers the log.")] = None,
    key: Annotated[list[str] | None, option("--key", "A signing key to trust, in hex. Repeatable.")] = None,
    json: JsonOption = False,
) -> None:
    """Check that a server's public log has only grown, and list the matches that were never sealed."""
    import ssl
    from functools import partial

    import httpx
    from platformdirs import user_state_path

    from referee.cli.operating import explained
    from referee.record.files import write_file
    from referee.record.public_log.monitor import follow

    pins = [each.strip().lower() for each in key or ()]
    if not all(re.fullmatch("[0-9a-f]{64}", each) for each in pins):
        fail("--key takes 64 hex digits, as `referee keys` and /api/keys show them")
    base = re.sub(r"(/log(/checkpoint)?)?/*$", "", url.strip(), count=1) + "/log/"
    name = sha256(ascii(base).encode()).hexdigest()[:16]
    state = state or user_state_path("stronghold-referee") / f"monitor-{name}.json"
    with explained():
        before = _remembered(state)
        try:
            with httpx.Client(
                base_url=base,
                timeout=ANSWER_SECONDS,
                verify=ssl.create_default_context(),
                follow_redirects=True,
            ) as client:
                report, seen = follow(partial(_fetch, client), before, pins)
        except (httpx.HTTPError, httpx.InvalidURL, ValueError) as error:
            fail(f"cannot read the public log at {base}: {error}")
        if report.consistent:
            write_file(state, msgspec.json.encode(seen), replace=True, private=True)
    print_json(report) if json else _show(report, before is None, state)
    if not report.consistent:
        raise typer.Exit(FAULT_FOUND)


def _remembered(state: Path) -> "Seen | None":
    from referee.record.files import read_capped
    from referee.record.public_log.checkpoints import read_checkpoint
    from referee.record.public_log.monitor import Seen

    if not state.exists() or not (data := read_capped(state, MAX_STATE_BYTES)):
        return None
    try:
        seen = msgspec.json.decode(data.decode("utf-8-sig"), type=Seen)
        whole = len(seen.edge) == read_checkpoint(seen.checkpoint).size.bit_count()
    except ValueError:
        whole = False
    if not whole:
        fail(f"{state} is not a state that a monitor wrote, and is left alone; name another with --state")
    return seen


def _fetch(client: "Client", path: str) -> bytes:
    data = bytearray()
    # After a restore, a cache may hold the old log's tile under the same address.
    with client.stream("GET", path, headers={"cache-control": "no-cache"}) as answer:
        if answer.status_code == 404:
            raise ValueError("there is none")
        for chunk in answer.raise_for_status().iter_bytes():
            data += chunk
            if len(data) > MAX_ANSWER_BYTES:
                raise ValueError("its answer is too large")
    return bytes(data)


def _show(report: "MonitorReport", first: bool, state: Path) -> None:
    if not report.consistent:
        say(f"INCONSISTENT: {report.problem}.", "bold red")
        say(
            "The server now shows this checkpoint:"
            if first
            else f"Keep {state} as evidence, with this checkpoint:"
        )
        for line in report.checkpoint.splitlines():
            say(line)
        return
    say(f"{report.origin} has {report.size:,} entries, and is signed by {report.key}.")
    say(f"This first look is remembered in {state}." if first else "It holds all that it showed before.")
    if report.restored:
        say("The server was restored from a backup, and its log has a new origin.")
    say(f"Matches that started and have no seal, live ones among them: {len(report.unsealed)}")
    for match in report.unsealed[:UNSEALED_SHOWN]:
        say(f"  {match}")
    if len(report.unsealed) > UNSEALED_SHOWN:
        say("  --json lists the rest.")
