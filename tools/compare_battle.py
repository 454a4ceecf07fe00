"""Runs `referee bench` and the light-sim baseline by turns, and prints the ratio of their costs a tick.

Usage: python tools/compare_battle.py [--runs N] [options of referee bench]. The baseline needs Node.js.
"""

import argparse
import json
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median

BASELINE = Path(__file__).parent / "baselines" / "light-sim" / "run.mjs"
BENCH = [sys.executable, "-c", "from referee.cli import main; main()", "bench", "--only", "battle", "--json"]


def output_of(command):
    done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(done.returncode)
    return json.loads(done.stdout)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=3)
    options, for_bench = parser.parse_known_args()
    if options.runs < 1:
        parser.error("--runs is at least 1")
    if not shutil.which("node"):
        parser.error("the baseline needs `node` on the PATH")
    ours, theirs = [], []
    for _ in range(options.runs):
        theirs.append(output_of(["node", BASELINE])["usPerTick"])
        ours.append(output_of([*BENCH, *for_bench])["battle"]["usPerTick"])
    ratio = round(median(ours) / median(theirs), 3)
    print(json.dumps({"usPerTick": ours, "baselineUsPerTick": theirs, "ratio": ratio}))


if __name__ == "__main__":
    main()
