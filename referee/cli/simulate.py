"""`referee simulate`: matches of bots, in virtual time."""

from typing import Annotated

import typer

from referee.cli import trials
from referee.cli.common import FAULT_FOUND, JsonOption, PackOption, console, option, print_json

FAULTS_SHOWN = 50


def simulate(
    mode: trials.ModeOption = trials.ModeName.COOP,
    difficulty: trials.DifficultyOption = trials.DifficultyName.NORMAL,
    players: trials.PlayersOption = None,
    seeds: trials.SeedsOption = 1,
    first_seed: trials.FirstSeedOption = 1,
    check: Annotated[bool, option("--check", "Test the match's invariants after every input.")] = False,
    jobs: trials.JobsOption = None,
    pack: PackOption = None,
    json: JsonOption = False,
) -> None:
    """Play matches of bots in virtual time. The same seeds always give the same digest."""
    from xxhash import xxh3_128_hexdigest

    from rules.api import printable

    setup = trials.bots_for(mode, difficulty, players)
    played = trials.play_seeds(pack, setup, range(first_seed, first_seed + seeds), check, jobs)
    faults = [fault for trial in played for fault in trial.faults]
    digest = xxh3_128_hexdigest("".join(trial.digest for trial in played).encode())
    if json:
        print_json(
            {
                "matches": len(played),
                "wins": sum(trial.won for trial in played),
                "hiddenReached": sum(trial.hidden_reached for trial in played),
                "hiddenCleared": sum(trial.hidden_cleared for trial in played),
                "checked": check,
                "violations": len(faults),
                "faults": faults[:FAULTS_SHOWN],
                "digest": digest,
            }
        )
    else:
        console.out(trials.headline(setup, played), *map(printable, faults[:FAULTS_SHOWN]), sep="\n")
        if check or faults:
            console.out(f"{len(faults)} violation{'s' * (len(faults) != 1)}")
        console.out(f"digest {digest}")
    if faults:
        raise typer.Exit(FAULT_FOUND)
