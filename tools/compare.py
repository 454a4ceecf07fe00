"""Measures this tree, another one and the baseline by turns, and prints the ratios of their medians.

python tools/compare.py battle|intent|audit|bots|live [--against FOLDER] [--runs N] [further options]

FOLDER is a checkout of another version, such as the last release; it runs on this Python's libraries.
`live` is that of tools/bench_server.py, which takes the further options; the rest are `referee bench`'s.
`battle` and `intent` have baselines, which need Node.js and npm.
"""

import argparse
import json
import os
import shutil
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

ROOT = Path(__file__).resolve().parents[1]
BASELINES = ROOT / "tools" / "baselines"
BENCH = [sys.executable, "-c", "from referee.cli import main; main()", "bench", "--json", "--only"]
LIVE = [sys.executable, "-m", "tools.bench_server", "live"]
PACKAGES = {name: name for name in ("referee", "rules", "sim", "storage", "tools")} | {
    "migrations": "storage/migrations",
    "data": "rules/data",
}
# Each figure of ours, and the baseline's that it is divided by.
BASELINE_KEYS = {
    "battle": {"usPerTick": "usPerTick"},
    "intent": {"cpuUs": "cpu_us_per_intent", "pacedCpuUs": "paced_cpu_us_per_intent"},
}


def output_of(command, folder):
    """The folder comes first on the path, also for the servers that the command starts."""
    variables = os.environ | {"PYTHONPATH": str(folder)}
    done = subprocess.run(command, stdout=subprocess.PIPE, cwd=folder, env=variables, check=False)
    if done.returncode:
        sys.exit(done.returncode)
    return done.stdout


def laid_out(checkout, folder):
    """A copy with its packages where an install puts them, so that none is taken from another version."""
    for source, target in PACKAGES.items():
        shutil.copytree(checkout / source, folder / target, ignore=shutil.ignore_patterns("node_modules"))
    return folder


def baseline_command(figure, scratch):
    if figure == "battle":
        return ["node", BASELINES / "light-sim" / "run.mjs"]
    folder = shutil.copytree(BASELINES / "boardgame-io", scratch / "boardgame-io")
    output_of(["npm", "install", "--no-package-lock", "--ignore-scripts"], folder)
    return ["node", folder / "measure.cjs"]


def measure(tree, figure, options):
    if figure == "live":
        return json.loads(output_of([*LIVE, *options], tree))
    return json.loads(output_of([*BENCH, figure, *options], tree))[figure]


def ratios(ours, theirs, keys):
    medians = {
        our: (median(run[our] for run in ours), median(run[their] for run in theirs))
        for our, their in keys.items()
        if all(isinstance(run.get(their), int | float) for run in theirs)
    }
    return {key: round(above / below, 3) for key, (above, below) in medians.items() if below}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("figure", choices=("battle", "intent", "audit", "bots", "live"))
    parser.add_argument("--against", type=Path, metavar="FOLDER")
    parser.add_argument("--runs", type=int, default=3)
    options, further = parser.parse_known_args()
    figure, keys = options.figure, BASELINE_KEYS.get(options.figure)
    if options.runs < 1:
        parser.error("--runs is at least 1")
    if options.against and not (options.against / "referee").is_dir():
        parser.error(f"{options.against} is not a checkout of this project")
    if not (keys or options.against):
        parser.error(f"{figure} has no baseline, so name another version with --against")
    if keys and not (shutil.which("node") and shutil.which("npm")):
        parser.error("the baselines need `node` and `npm` on the PATH")
    ours, other, baseline = [], [], []
    with TemporaryDirectory() as scratch:
        command = keys and baseline_command(figure, Path(scratch))
        tree = laid_out(ROOT, Path(scratch) / "ours")
        other_tree = options.against and laid_out(options.against, Path(scratch) / "other")
        for _ in range(options.runs):
            if command:
                baseline.append(json.loads(output_of(command, ROOT)))
            ours.append(measure(tree, figure, further))
            if options.against:
                other.append(measure(other_tree, figure, further))
    report = {"ours": ours}
    if baseline:
        report |= {"baseline": baseline, "ratios": ratios(ours, baseline, keys)}
    if other:
        report |= {"other": other, "ratiosToOther": ratios(ours, other, {key: key for key in ours[0]})}
    if baseline and other:
        report["otherToBaseline"] = ratios(other, baseline, keys)
    print(json.dumps(report))


if __name__ == "__main__":
    main()
