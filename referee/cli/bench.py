"""`referee bench`: the speed figures on this machine."""

from typing import Annotated

from referee.bench import FIGURES
from referee.cli.common import JsonOption, PackOption, console, fail, option, print_json
from referee.cli.kernel import ready_kernel
from referee.cli.pack import open_pack


def bench(
    only: Annotated[list[str] | None, option("--only", f"Measure just this: {', '.join(FIGURES)}.")] = None,
    matches: Annotated[int, option("--matches", "Bot matches to draw on.", min=1, max=1000)] = 5,
    seed: Annotated[int | None, option("--seed", "The first seed, instead of a fresh one.", min=0)] = None,
    pack: PackOption = None,
    json: JsonOption = False,
) -> None:
    """Measure this machine's speed, in CPU time, on fresh matches of bots."""
    import secrets
    from importlib import import_module

    from referee.bench.base import FOUR_BOTS, Bench
    from rules.api import mode_id

    if unknown := [name for name in only or () if name not in FIGURES]:
        fail(f"--only is one of {', '.join(FIGURES)}, not {unknown[0]!r}")
    loaded, mode = open_pack(pack), mode_id(FOUR_BOTS.mode, FOUR_BOTS.difficulty)
    if mode not in loaded.modes:
        fail(f"the pack has no mode {mode}")
    first = secrets.randbelow(10**9) if seed is None else seed
    given = Bench(loaded, ready_kernel(), range(first, first + matches))
    figures = {}
    for name in dict.fromkeys(only or FIGURES):
        figures[name] = import_module(f"referee.bench.{name}").measure(given)
        if not json:
            console.out(f"{name}: {figures[name].describe()}")
    if json:
        print_json({"seed": first, **figures})
    else:
        console.out(f"repeat with --seed {first}")
