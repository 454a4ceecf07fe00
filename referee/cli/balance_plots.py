"""The table and the plots of `referee balance`."""

from collections.abc import Sequence
from pathlib import Path

from rich.progress_bar import ProgressBar
from rich.table import Column, Table

from rules.balance import RoundBalance
from rules.trials import Trial

BAR_WIDTH = 20


def table(rounds: Sequence[RoundBalance]) -> Table:
    titles = ("round", "matches", "players", "leaks", "life", "boss kills", "kill time", "pool dealt")
    shown = Table(*(Column(title, justify="right") for title in titles), box=None)
    for each in rounds:
        cells = [
            str(each.round),
            str(each.matches),
            f"{each.players:.1f}",
            f"{each.leaks:.2f}",
            f"{each.life:.1f}",
        ]
        if each.boss_share is not None:
            seconds = "-" if each.boss_kill_seconds is None else f"{each.boss_kill_seconds:.0f} s"
            cells += [str(each.boss_kills), seconds, f"{each.boss_share:.0%}"]
        shown.add_row(*cells)
    return shown


def bars(rounds: Sequence[RoundBalance]) -> Table:
    series = {
        "leaks": ("red", [each.leaks for each in rounds]),
        "life": ("green", [each.life for each in rounds]),
        "kill seconds": ("blue", [each.boss_kill_seconds or 0 for each in rounds]),
    }
    tops = {name: max(values, default=0) or 1 for name, (_, values) in series.items()}
    titles = (Column(f"{name}, to {top:g}", width=BAR_WIDTH) for name, top in tops.items())
    shown = Table(Column("round", justify="right"), *titles, box=None)
    for index, each in enumerate(rounds):
        shown.add_row(
            str(each.round),
            *(
                ProgressBar(tops[name], values[index], complete_style=colour, finished_style=colour)
                for name, (colour, values) in series.items()
            ),
        )
    return shown


def draw(path: Path, title: str, rounds: Sequence[RoundBalance], trials: Sequence[Trial]) -> None:
    from matplotlib.figure import Figure

    figure = Figure(figsize=(12, 4), layout="constrained")
    figure.suptitle(title)
    leaks, life, kills = (figure.add_subplot(1, 3, place) for place in (1, 2, 3))
    numbers = [each.round for each in rounds]
    leaks.bar(numbers, [each.leaks for each in rounds], color="tab:red")
    leaks.set(title="Leaks a player", xlabel="round", xticks=numbers)
    life.plot(numbers, [each.life for each in rounds], color="tab:green", marker="o")
    life.set(title="Life points a seat", xlabel="round", xticks=numbers, ylim=(0, None))
    traces = [trace for trial in trials for trace in trial.rounds if trace.boss_share == 1]
    for number in sorted({trace.round for trace in traces}):
        seconds = [trace.boss_seconds or 0 for trace in traces if trace.round == number]
        kills.hist(seconds, alpha=0.7, label=f"round {number}")
    kills.set(title="Boss kill time", xlabel="real seconds", ylabel="matches")
    if traces:
        kills.legend()
    figure.savefig(path)
