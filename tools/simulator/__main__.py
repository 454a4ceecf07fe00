"""Runs the real sessions, rooms, hosts and record against SDK clients, under seeded faults.

python -m tools.simulator --seed 1 --seeds 2000
"""

import argparse
import json
import sys
from collections import Counter
from hashlib import sha256

from sim.build import load_kernel
from tools.simulator.run import Simulator


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("--seed", type=int, default=1, help="the first")
    parser.add_argument("--seeds", type=int, default=20)
    parser.add_argument("--json", action="store_true")
    parser.add_argument("--trace", action="store_true", help="print every fault and frame")
    options = parser.parse_args()
    faults, digest, violations = Counter(), sha256(), 0
    with Simulator(load_kernel()) as simulator:
        for seed in range(options.seed, options.seed + options.seeds):
            outcome = simulator.run(seed, trace=options.trace)
            faults += outcome.faults
            digest.update(outcome.digest)
            violations += len(outcome.violations)
            if outcome.violations:
                lines = [
                    *outcome.violations[:5],
                    f"repeat: python -m tools.simulator --seed {seed} --seeds 1",
                ]
                print(f"seed {seed}:", *lines, sep="\n  ", file=sys.stderr)
    summary = {
        "seeds": options.seeds,
        "violations": violations,
        "faults": dict(sorted(faults.items())),
        "digest": digest.hexdigest(),
    }
    print(json.dumps(summary, indent=None if options.json else 2))
    return int(violations > 0)


if __name__ == "__main__":
    sys.exit(main())
