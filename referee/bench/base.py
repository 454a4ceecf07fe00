"""What every figure is given, and what it gives back."""

from dataclasses import dataclass

import msgspec

from rules.api import Pack
from rules.match.views import Difficulty, GameMode
from rules.simulate import bot_setup
from sim.build import Kernel
from sim.spec import MAX_SEATS

FOUR_BOTS = bot_setup(GameMode.COOP, Difficulty.NORMAL, MAX_SEATS)


@dataclass(frozen=True)
class Bench:
    pack: Pack
    kernel: Kernel
    seeds: range  # one for each match to play


class Figure(msgspec.Struct, frozen=True, kw_only=True, rename="camel"):
    def describe(self) -> str:
        """In one line."""
        raise NotImplementedError
