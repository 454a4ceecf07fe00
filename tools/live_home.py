"""Fills a home with live four-player matches, each stopped at a random moment, as a crash would leave it.

Playing hundreds of matches would take many minutes, so each is a renamed copy of one of a few recordings.
"""

from pathlib import Path
from random import Random

from msgspec.structs import replace

from referee.record import index
from referee.record.chain import Chain
from referee.record.entries import Kind, read_entry, read_header
from referee.rooms.state import Member, StoredState
from rules.pack.settings import GameMode
from rules.pack.world import Difficulty
from sim.build import Kernel
from storage.clock import now_ms
from storage.logs import Record, read_log
from storage.matches import new_match_id
from storage.tokens import new_token, token_hash
from storage.writes import AddPlayer, OpenRoom, Write
from tools.recording import Recording, Studio, player_id

NAMES = ("Ada", "Bo", "Cy", "Di")
DIFFICULTY = Difficulty.NORMAL
SEEDS = range(1, 11)


def record_matches(home: Path, kernel: Kernel) -> list[list[Record]]:
    logs = []
    with Studio(home, kernel) as studio:
        for seed in SEEDS:
            match = Recording(studio, NAMES, seed=seed, difficulty=DIFFICULTY).play().id
            with studio.database.read() as connection:
                logs.append(read_log(connection, match))
    return logs


def fill(home: Path, kernel: Kernel, logs: list[list[Record]], matches: int) -> list[list[str]]:
    """Returns the tokens of each match's players."""
    rng, teams, writes = Random(1), [], []
    for number in range(matches):
        log = logs[number % len(logs)]
        teams.append([new_token() for _ in NAMES])
        writes += _copy(log, rng.randrange(log[-1].at), f"R{number:05}", teams[-1])
    with Studio(home, kernel) as studio:
        studio.store(writes)
    return teams


def _copy(log: list[Record], at: int, room: str, tokens: list[str]) -> list[Write]:
    chain, players = Chain(new_match_id(now_ms())), [f"{room}{seat}" for seat in range(len(NAMES))]
    # Each new id is as long as the old one, so the CBOR around it stays valid.
    renamed = {log[0].match: chain.match} | {player_id(seat): each for seat, each in enumerate(players)}
    kept = [record for record in log if record.at <= at]
    records = []
    for record in kept:
        body = record.body
        for old, new in renamed.items():
            body = body.replace(old.encode(), new.encode())
        records.append(chain.append(record.at, record.kind, body))
    header = replace(read_header(records), room=room)
    members = {each: Member(id=each, name=NAMES[seat], seat=seat) for seat, each in enumerate(players)}
    state = StoredState(
        mode=GameMode.COOP, difficulty=DIFFICULTY, host=players[0], members=members, match=chain.match, at=at
    )
    return [
        OpenRoom(room, "crashed", state.to_bytes()),
        *(
            AddPlayer(player, token_hash(token), name, now_ms(), room=room)
            for player, token, name in zip(players, tokens, NAMES, strict=True)
        ),
        index.match_row(chain.match, header),
        *index.seat_rows(chain.match, header),
        *records,
        *(index.verdict_row(each, header, read_entry(each)) for each in records if each.kind == Kind.VERDICT),
    ]
