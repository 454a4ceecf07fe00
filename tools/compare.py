"""Runs a figure of `referee bench` and its baseline by turns, and prints the ratios of their medians.

Usage: python tools/compare.py battle|intent [--runs N] [options of referee bench]. It needs Node.js and npm.
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

BASELINES = Path(__file__).parent / "baselines"
BENCH = [sys.executable, "-c", "from referee.cli import main; main()", "bench", "--json", "--only"]
# Each figure of ours, and the baseline's that it is divided by.
RATIOS = {
    "battle": [("usPerTick", "usPerTick")],
    "intent": [
        ("cpuUs", "cpu_us_per_intent"),
        ("pacedCpuUs", "cpu_us_per_intent"),
        ("pacedCpuUs", "paced_cpu_us_per_intent"),
    ],
}


def output_of(command, folder=None):
    done = subprocess.run(command, stdout=subprocess.PIPE, cwd=folder, check=False)
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout


def baseline_command(figure, scratch):
    if figure == "battle":
        return ["node", BASELINES / "light-sim" / "run.mjs"]
    folder = shutil.copytree(BASELINES / "boardgame-io", scratch / "boardgame-io")
    output_of(["npm", "install", "--no-package-lock", "--ignore-scripts"], folder)
    return ["node", folder / "measure.cjs"]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("figure", choices=RATIOS)
    parser.add_argument("--runs", type=int, default=3)
    options, for_bench = parser.parse_known_args()
    if options.runs < 1:
        parser.error("--runs is at least 1")
    if not shutil.which("node") or not shutil.which("npm"):
        parser.error("the baselines need `node` and `npm` on the PATH")
    ours, theirs = [], []
    with TemporaryDirectory() as scratch:
        baseline = baseline_command(options.figure, Path(scratch))
        for _ in range(options.runs):
            theirs.append(json.loads(output_of(baseline)))
            ours.append(json.loads(output_of([*BENCH, options.figure, *for_bench]))[options.figure])
    ratios = {
        f"{our} / {their}": round(median(run[our] for run in ours) / median(run[their] for run in theirs), 3)
        for our, their in RATIOS[options.figure]
    }
    print(json.dumps({"ours": ours, "baseline": theirs, "ratios": ratios}))


if __name__ == "__main__":
    main()
