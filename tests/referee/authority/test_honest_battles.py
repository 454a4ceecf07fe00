"""A slice of `tools.honest_battles`."""

from rules.loading.load import load_pack
from tools.honest_battles import soak


def test_honest_clients_on_a_bad_network_are_never_accused(kernel):
    for mode, tally in soak(load_pack(None), kernel, battles=300, repeats=3).items():
        assert tally.faults == [], mode
        assert tally.verdicts["verified"] + tally.verdicts["bounded"] > 150
        assert tally.verdicts["unreported"] > 0  # the mishaps do bite
