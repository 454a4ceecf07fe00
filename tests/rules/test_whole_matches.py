"""Bots play whole matches in the real kernel. REFEREE_SEEDS sets how many of each mode."""

import os

import pytest

from rules.balance import round_balance
from rules.bots import Bot
from rules.loading.load import load_pack
from rules.pack.settings import GameMode
from rules.pack.world import Difficulty
from rules.rng import seed_from_number
from rules.simulate import StalledError, Table, bot_setup
from rules.trials import RoundTrace, Trial, run_trial
from tests.rules.tiny import tiny_pack

SEEDS = range(1, 1 + int(os.environ.get("REFEREE_SEEDS", "1")))
BUNDLED = load_pack(None)


@pytest.fixture(params=["bundled", "imported"])
def pack(request):
    return BUNDLED if request.param == "bundled" else request.getfixturevalue("official_pack")


@pytest.mark.parametrize("difficulty", Difficulty)
@pytest.mark.parametrize("mode", GameMode)
def test_every_mode_finishes_with_no_violation(kernel, pack, mode, difficulty):
    for seed in SEEDS:
        players = 1 if mode is GameMode.SOLO else 4 - (seed + list(Difficulty).index(difficulty)) % 3
        trial = run_trial(pack, bot_setup(mode, difficulty, players), seed, kernel.engine, check=True)
        assert trial.faults == ()
        assert [trace.round for trace in trial.rounds] == list(range(1, len(trial.rounds) + 1))
        assert trial.won or trial.rounds[-1].life == 0 or trial.rounds[-1].boss_share < 1


@pytest.mark.parametrize(("mode", "difficulty", "players"), [("coop", "NORMAL", 4), ("solo", "FUNNY", 1)])
def test_bots_can_win(kernel, pack, mode, difficulty, players):
    setup = bot_setup(GameMode(mode), Difficulty(difficulty), players)
    assert any(run_trial(pack, setup, seed, kernel.engine).won for seed in range(8))


def test_four_bots_mostly_win_funny_and_mostly_lose_abyss(kernel):
    """A coarse guard on the bundled numbers. `referee simulate` measures the rates."""
    seeds = range(max(6, len(SEEDS)))

    def trials(difficulty):
        setup = bot_setup(GameMode.COOP, difficulty, 4)
        return [run_trial(BUNDLED, setup, seed, kernel.engine) for seed in seeds]

    funny, abyss = trials(Difficulty.FUNNY), trials(Difficulty.ABYSS)
    assert sum(trial.won for trial in funny) > len(seeds) / 2 > sum(trial.won for trial in abyss)
    # The boss round is not all that counts: life is lost on the way to it.
    assert sum(trial.rounds[0].life - trial.rounds[:13][-1].life for trial in abyss) > 20 * len(seeds)


def test_bots_play_a_pack_that_they_have_never_met(kernel):
    trial = run_trial(
        tiny_pack(), bot_setup(GameMode.COOP, Difficulty.FUNNY, 3), 1, kernel.engine, check=True
    )
    assert trial.faults == ()
    assert trial.rounds[-1].boss_share > 0


def test_a_match_that_nobody_can_move_is_reported(kernel):
    class Asleep(Bot):
        def next_move(self, match):
            return None

    seed = seed_from_number(1)
    table = Table(BUNDLED, bot_setup(GameMode.SOLO, Difficulty.FUNNY, 1), seed, kernel.engine)
    table.bots = [Asleep(0, seed)]
    with pytest.raises(StalledError, match="nobody has a move in BAND_DRAFT"):
        table.finish()


def test_the_balance_of_a_round_averages_over_those_who_reached_it():
    def trial(*rounds):
        outcome = {"won": False, "hidden_reached": False, "hidden_cleared": False}
        return Trial(seed=0, rounds=rounds, digest="", faults=(), **outcome)

    def boss(seconds, share):
        return RoundTrace(round=2, players=1, leaks=0, life=8, boss_seconds=seconds, boss_share=share)

    first, second = round_balance(
        [
            trial(RoundTrace(round=1, players=2, leaks=1, life=40), boss(30, 1)),
            trial(RoundTrace(round=1, players=2, leaks=2, life=20), boss(200, 0.5)),
            trial(RoundTrace(round=1, players=2, leaks=9, life=0)),
        ],
        seats=2,
    )
    assert (first.matches, first.leaks, first.life, first.boss_kills) == (3, 2, 10, None)
    assert (second.matches, second.boss_kills, second.boss_kill_seconds, second.boss_share) == (
        2,
        1,
        30,
        0.75,
    )
