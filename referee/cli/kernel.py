"""The battle kernel for commands, behind a progress display when it has to be built."""

from contextlib import ExitStack
from typing import TYPE_CHECKING

from referee.cli.common import error_console, fail

if TYPE_CHECKING:
    from sim.build import Kernel


def ready_kernel() -> "Kernel":
    from rich.progress import Progress, TimeElapsedColumn

    from sim.build import load_kernel
    from sim.layout import KernelError

    columns = (*Progress.get_default_columns()[:-1], TimeElapsedColumn())
    display = Progress(*columns, console=error_console, transient=True, disable=not error_console.is_terminal)
    task = display.add_task("")
    stages: list[str] = []

    with ExitStack() as showing:

        def show(share: float, doing: str) -> None:
            if not stages:
                error_console.print("Building the battle kernel. This happens only once.")
                showing.enter_context(display)
            if doing not in stages:
                stages.append(doing)
                if display.disable:
                    error_console.print(f"{share:4.0%} {doing}")
            display.update(task, completed=100 * share, description=doing)

        try:
            return load_kernel(show)
        except KernelError as error:
            fail(error)
