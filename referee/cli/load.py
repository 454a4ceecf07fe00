"""`referee load`: simulated players against a running server."""

from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Annotated, Any

import typer

from referee.cli.common import (
    FAULT_FOUND,
    JsonOption,
    console,
    error_console,
    fail,
    inert,
    option,
    print_json,
)

if TYPE_CHECKING:
    from referee.load.report import LoadReport

MOST_MATCHES = 5000
LONGEST = 86_400  # seconds
STARTS_PER_SECOND = 20


def load(
    url: Annotated[str, typer.Argument(help="Your server, such as http://127.0.0.1:8400.")],
    matches: Annotated[
        int, option("--matches", "Four-player matches at once.", min=1, max=MOST_MATCHES)
    ] = 10,
    seconds: Annotated[int, option("--seconds", "Length of the measurement.", min=1, max=LONGEST)] = 60,
    ramp: Annotated[
        int | None,
        option(
            "--ramp", "Seconds before it, over which matches start; else 20 a second.", min=0, max=LONGEST
        ),
    ] = None,
    difficulty: Annotated[str, option("--difficulty", "FUNNY, NORMAL, HARD or ABYSS.")] = "FUNNY",
    encoding: Annotated[str, option("--encoding", "Of the frames: cbor or json.")] = "cbor",
    json: JsonOption = False,
) -> None:
    """Play real matches against a server, and time its answers. Exits with 1 if it turned any away."""
    from referee.client.errors import ClientError
    from referee.load.run import prepare_load, run_load
    from referee.process import run_busy
    from referee.protocol.codec import Encoding
    from rules.match.views import Difficulty
    from sim.spec import MAX_SEATS

    try:
        choices = Difficulty(difficulty.upper()), Encoding(encoding.lower())
    except ValueError as error:
        fail(f"{error}; see --help")
    starting = matches / STARTS_PER_SECOND if ramp is None else ramp

    async def play() -> "LoadReport":
        context = await prepare_load(url, *choices)
        if error_console.is_terminal:
            error_console.print(
                f"Starting {matches} matches over {starting:g} s, then measuring for {seconds} s."
            )
        return await run_load(context, matches, starting, seconds)

    try:
        report = run_busy(play(), sockets=MAX_SEATS * matches)
    except ClientError as error:
        fail(error)
    if json:
        print_json(report)
    else:
        console.out("\n".join(_lines(report)))
    raise typer.Exit(0 if report.ok else FAULT_FOUND)


def _lines(report: "LoadReport") -> Iterator[str]:
    yield (
        f"matches: {report.running} of {report.matches} running at the end;"
        f" {report.started} started, {report.finished} finished"
    )
    yield f"by round: {_counts(report.rounds)}"
    yield f"by phase: {_counts(report.phases)}"
    yield f"intents: {report.intents} in {report.seconds:g} s; acknowledged in: {report.ack_ms or 'none'}"
    yield f"moves that the rules refused: {inert(_counts(report.refused_moves))}"
    yield f"verdicts: {_counts(report.verdicts)}"
    yield f"reconnections: {report.reconnections}"
    yield f"this command: {report.own_cpu:.0%} of a core; its own delays: {report.own_lag_ms}"
    for each in report.refusals:
        yield inert(f"turned away {each.count} times: {each.code}: {each.message}")
    yield from report.advice


def _counts(counts: Mapping[Any, int]) -> str:
    return ", ".join(f"{name}: {count}" for name, count in counts.items()) or "none"
