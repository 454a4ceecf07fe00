"""Fills a home with live four-player matches, each stopped at a random moment, as a crash would leave it.

Playing hundreds of matches would take many minutes, so each is a renamed copy of one of a few recordings.
"""

from pathlib import Path
from random import Random

from msgspec import msgpack
from msgspec.structs import replace

from referee.record import index
from referee.record.chain import Chain
from referee.record.entries import Kind, read_entry, read_header
from referee.record.snapshot import Snapshot, read_snapshot, snapshot_row
from referee.rooms.state import Member, StoredState
from rules.pack.settings import GameMode
from rules.pack.world import Difficulty
from sim.build import Kernel
from storage.clock import now_ms
from storage.logs import Record, read_log
from storage.matches import new_match_id
from storage.tokens import new_token, token_hash
from storage.writes import AddPlayer, OpenRoom, SaveSnapshot, Write
from tools.recording import Recorder, Recording, player_id

NAMES = ("Ada", "Bo", "Cy", "Di")
DIFFICULTY = Difficulty.NORMAL
SEEDS = range(1, 11)


Recorded = tuple[list[Record], list[Snapshot]]  # a log, and its snapshot at each prep


class _SnapshotKeeper(Recorder):
    snapshots: list[Snapshot]

    def store(self, writes: list[Write]) -> None:
        self.snapshots += [read_snapshot(each.data) for each in writes if isinstance(each, SaveSnapshot)]
        super().store(writes)


def record_matches(home: Path, kernel: Kernel) -> list[Recorded]:
    logs = []
    with _SnapshotKeeper(home, kernel) as recorder:
        for seed in SEEDS:
            recorder.snapshots = []
            match = Recording(recorder, NAMES, seed=seed, difficulty=DIFFICULTY).play().id
            with recorder.database.read() as connection:
                logs.append((read_log(connection, match), recorder.snapshots))
    return logs


def fill(home: Path, kernel: Kernel, logs: list[Recorded], matches: int) -> list[list[str]]:
    """Returns the tokens of each match's players."""
    rng, teams, writes = Random(1), [], []
    for number in range(matches):
        log, snapshots = logs[number % len(logs)]
        teams.append([new_token() for _ in NAMES])
        writes += _copy(log, snapshots, rng.randrange(log[-1].at), f"R{number:05}", teams[-1])
    with Recorder(home, kernel) as recorder:
        recorder.store(writes)
    return teams


def _copy(log: list[Record], snapshots: list[Snapshot], at: int, room: str, tokens: list[str]) -> list[Write]:
    chain, players = Chain(new_match_id(now_ms())), [f"{room}{seat}" for seat in range(len(NAMES))]
    # Each new id is as long as the old one, so the CBOR around it stays valid.
    renamed = {log[0].match: chain.match} | {player_id(seat): each for seat, each in enumerate(players)}

    def rename(data: bytes) -> bytes:
        for old, new in renamed.items():
            data = data.replace(old.encode(), new.encode())
        return data

    records, heads = [], [b""]
    for record in log:
        if record.at <= at:
            records.append(chain.append(record.at, record.kind, rename(record.body)))
            heads.append(chain.head)
    taken = [each for each in snapshots if each.records <= len(records)][-1:]
    copies = [msgpack.decode(rename(msgpack.encode(each)), type=Snapshot) for each in taken]
    header = replace(read_header(records), room=room)
    members = {each: Member(id=each, name=NAMES[seat], seat=seat) for seat, each in enumerate(players)}
    state = StoredState(
        mode=GameMode.COOP, difficulty=DIFFICULTY, host=players[0], members=members, match=chain.match, at=at
    )
    return [
        OpenRoom(room, "crashed", state.to_bytes()),
        *(
            AddPlayer(player, token_hash(token), name, now_ms(), last_rid=len(log), room=room)
            for player, token, name in zip(players, tokens, NAMES, strict=True)
        ),
        index.match_row(chain.match, header),
        *index.seat_rows(chain.match, header),
        *records,
        *(snapshot_row(replace(each, head=heads[each.records])) for each in copies),
        *(index.verdict_row(each, header, read_entry(each)) for each in records if each.kind == Kind.VERDICT),
    ]
