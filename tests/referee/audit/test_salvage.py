"""What is shown of a match in which a stored byte was changed."""

import os
import random

from msgspec.structs import replace

from referee.audit.salvage import readable_view
from referee.record.bundle import load_bundle
from tests.referee.admin.community import CHEAT
from tools.recording import Recording

TRIES = 100 * int(os.environ.get("REFEREE_SEEDS", "1"))


def test_one_changed_byte_after_the_header_costs_at_most_its_own_record(community, resources):
    played = Recording(community.recorder, cheats={1: CHEAT}).play().seal()
    bundle, draw = community.read(load_bundle, played.id), random.Random(1)
    whole = readable_view(bundle, resources)
    for _ in range(TRIES):
        log, seq = list(bundle.log), draw.randrange(1, len(bundle.log))
        body = bytearray(log[seq].body)
        body[draw.randrange(len(body))] ^= draw.randrange(1, 256)
        log[seq] = replace(log[seq], body=bytes(body))
        view = readable_view(replace(bundle, log=log), resources)
        assert len(view.phases) + len(view.inputs) >= len(whole.phases) + len(whole.inputs) - 1
