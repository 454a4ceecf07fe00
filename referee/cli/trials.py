"""What `referee simulate` and `referee balance` share: their options, and playing many seeds."""

from collections.abc import Iterator
from enum import StrEnum, auto
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from referee.cli.common import error_console, fail, option
from referee.cli.kernel import ready_kernel
from referee.cli.pack import open_pack

if TYPE_CHECKING:
    from rules.api import Pack, Setup
    from rules.trials import Trial
    from sim.engine import Engine

MOST_SEEDS = 100_000
FEWEST_FOR_A_POOL = 24  # seats in all; with fewer, starting workers costs more than they save


# The rules have these two as well, but importing them would slow `--help`.
class ModeName(StrEnum):
    SOLO = auto()
    COOP = auto()


class DifficultyName(StrEnum):
    FUNNY = "FUNNY"
    NORMAL = "NORMAL"
    HARD = "HARD"
    ABYSS = "ABYSS"


ModeOption = Annotated[ModeName, option("--mode", "Solo or co-op.", case_sensitive=False)]
DifficultyOption = Annotated[DifficultyName, option("--difficulty", "How hard.", case_sensitive=False)]
PlayersOption = Annotated[int | None, option("--players", "Bots in a match: by default 1 solo, 4 in co-op.")]
SeedsOption = Annotated[int, option("--seeds", "How many matches to play.", min=1, max=MOST_SEEDS)]
FirstSeedOption = Annotated[int, option("--first-seed", "Seeds count up from this one.", min=0)]
JobsOption = Annotated[
    int | None, option("--jobs", "Worker processes: by default one a core.", min=1, max=256)
]


def bots_for(mode: ModeName, difficulty: DifficultyName, players: int | None) -> "Setup":
    from rules.match.views import Difficulty, GameMode
    from rules.simulate import bot_setup
    from sim.spec import MAX_SEATS

    most = 1 if mode is ModeName.SOLO else MAX_SEATS
    if players is not None and not 1 <= players <= most:
        fail(f"--players is {'1' if most == 1 else f'from 1 to {most}'} in {mode} mode, not {players}")
    return bot_setup(GameMode(mode), Difficulty(difficulty), players or most)


def play_seeds(
    folder: Path | None, setup: "Setup", seeds: range, check: bool, jobs: int | None
) -> list["Trial"]:
    """In the order of their seeds, however many processes play them."""
    from rich.progress import MofNCompleteColumn, Progress

    from rules.api import mode_id
    from sim.layout import KernelError
    from sim.start import SpecError

    pack, mode = open_pack(folder), mode_id(setup.mode, setup.difficulty)
    if mode not in pack.modes:
        fail(f"the pack has no mode {mode}")
    trials = _trials(folder, pack, setup, seeds, check, jobs, ready_kernel().engine)
    columns = (*Progress.get_default_columns(), MofNCompleteColumn())
    shown = error_console.is_terminal and len(seeds) > 1
    try:
        with Progress(*columns, console=error_console, transient=True, disable=not shown) as progress:
            return list(progress.track(trials, total=len(seeds), description="Playing"))
    except (SpecError, KernelError) as error:
        fail(f"a battle of this pack cannot be run: {error}")


def _trials(
    folder: Path | None,
    pack: "Pack",
    setup: "Setup",
    seeds: range,
    check: bool,
    jobs: int | None,
    engine: "Engine",
) -> Iterator["Trial"]:
    from referee.workers import cores, local_pool
    from rules.trials import run_trial

    is_long = len(seeds) * len(setup.seats) >= FEWEST_FOR_A_POOL
    workers = min(jobs or (cores() if is_long else 1), len(seeds))
    if workers == 1:
        yield from (run_trial(pack, setup, seed, engine, check) for seed in seeds)
        return
    pool = local_pool(workers)
    try:
        yield from pool.map(partial(_trial_in_worker, folder, setup, check), seeds)
    finally:
        pool.shutdown(cancel_futures=True)


def _trial_in_worker(folder: Path | None, setup: "Setup", check: bool, seed: int) -> "Trial":
    from rules.trials import run_trial

    pack, engine = _worker_kit(folder)
    return run_trial(pack, setup, seed, engine, check)


@cache
def _worker_kit(folder: Path | None) -> tuple["Pack", "Engine"]:
    from rules.api import load_pack
    from sim.build import load_kernel

    return load_pack(folder), load_kernel().engine


def headline(setup: "Setup", trials: list["Trial"]) -> str:
    wins, bots = sum(trial.won for trial in trials), len(setup.seats)
    reached, cleared = (
        sum(each.hidden_reached for each in trials),
        sum(each.hidden_cleared for each in trials),
    )
    return (
        f"{setup.mode} {setup.difficulty}, {bots} bot{'s' * (bots > 1)}: won {wins} of {len(trials)}"
        f" ({wins / len(trials):.0%}); hidden core reached in {reached}, cleared in {cleared}"
    )
