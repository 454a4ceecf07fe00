"""Writes test vectors for client authors: the kernel, its layout, and battles with their true reports.

python -m tools.vectors DIR
"""

import argparse
from pathlib import Path

import msgspec

from referee.client.cheating import lying
from referee.protocol.battle import Claim, End, Start
from referee.record.battles import VerifyMode
from rules.loading.load import load_pack
from rules.state.battles import BattleRound
from sim.build import Kernel, load_kernel
from sim.spec import FieldKind
from tools.honest_battles import rounds
from tools.virtual_round import VirtualRound


class Vector(msgspec.Struct):
    start: Start
    end: End | None
    reports: list[Claim]


def vector(battles: BattleRound, kernel: Kernel) -> Vector:
    seat = min(battles.fields[0].seats)
    sent: dict[int, Claim] = {}

    def keep(claim: Claim, _: Start) -> Claim:
        sent[claim.tick] = claim
        return claim

    frames = VirtualRound(battles, kernel, VerifyMode.REPLAY, {seat: lying(keep)}).run().frames[seat]
    start = next(frame for frame in frames if isinstance(frame, Start))
    end = next((frame for frame in frames if isinstance(frame, End)), None)
    return Vector(start, end, [claim for tick, claim in sorted(sent.items()) if not end or tick <= end.tick])


def write_vectors(folder: Path, kernel: Kernel) -> None:
    vectors: dict[FieldKind, Vector] = {}
    for battles in rounds(load_pack(None), kernel, 0):
        if battles.kind not in vectors:
            vectors[battles.kind] = vector(battles, kernel)
        if len(vectors) == len(FieldKind):
            break
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{kernel.sim_id}.wasm").write_bytes(kernel.wasm)
    (folder / f"{kernel.sim_id}.json").write_bytes(kernel.layout)
    (folder / "battles.json").write_bytes(msgspec.json.encode(list(vectors.values())))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("folder", type=Path)
    write_vectors(parser.parse_args().folder, load_kernel())
