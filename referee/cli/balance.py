"""`referee balance`: how hard each round is for bots."""

from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

from referee.cli import trials
from referee.cli.common import JsonOption, PackOption, console, fail, option, print_json

IMAGE_KINDS = (".png", ".svg", ".pdf")


def balance(
    mode: trials.ModeOption = trials.ModeName.COOP,
    difficulty: trials.DifficultyOption = trials.DifficultyName.NORMAL,
    players: trials.PlayersOption = None,
    seeds: trials.SeedsOption = 20,
    first_seed: trials.FirstSeedOption = 1,
    plot: Annotated[Path | None, option("--plot", "Also draw the plot in this PNG, SVG or PDF file.")] = None,
    jobs: trials.JobsOption = None,
    pack: PackOption = None,
    json: JsonOption = False,
) -> None:
    """Show leaks, life points and boss kill time for each round, from matches of bots."""
    from referee.cli import balance_plots
    from referee.record.errors import UnreadableError
    from referee.record.files import appearing
    from rules.balance import round_balance

    if plot and plot.suffix.lower() not in IMAGE_KINDS:
        fail(f"--plot takes a file whose name ends in {' or '.join(IMAGE_KINDS)}")
    if plot and not plot.parent.is_dir():
        fail(f"--plot: there is no folder {plot.parent}")
    if plot and not find_spec("matplotlib"):
        fail("--plot needs matplotlib: pip install 'stronghold-referee[plot]', or use ./run balance")
    setup = trials.bots_for(mode, difficulty, players)
    played = trials.play_seeds(pack, setup, range(first_seed, first_seed + seeds), False, jobs)
    rounds, title = round_balance(played, len(setup.seats)), trials.headline(setup, played)
    if json:
        print_json({"matches": len(played), "wins": sum(trial.won for trial in played), "rounds": rounds})
    else:
        console.print(title, "", balance_plots.table(rounds), "", balance_plots.bars(rounds), sep="\n")
    if plot:
        try:
            with appearing(plot, replace=True) as partial:
                balance_plots.draw(partial, title, rounds, played)
        except UnreadableError as error:
            fail(error)
