"""A pack that passes its checks can be played, sent to clients and audited, whatever its numbers are."""

import json
import os
import re
from collections import defaultdict
from copy import deepcopy
from functools import cache
from random import Random

import msgspec
import pytest
import tomli_w

from referee.protocol.base import MAX_FRAME_BYTES
from rules.invariants import Checker
from rules.loading.check import checked_pack
from rules.loading.files import parse, read_folder
from rules.loading.load import PackError, bundled_folder, pack_bytes, pack_from_bytes
from rules.match.match import Match
from rules.match.private_views import private_view
from rules.match.public_views import public_view
from rules.pack.settings import GameMode
from rules.pack.world import Difficulty
from rules.rng import seed_from_number
from rules.run_battles import run_round
from rules.simulate import Table, bot_setup
from sim.start import starting_record
from sim.wasm import WasmEngine

PACKS = int(os.environ.get("REFEREE_FUZZ_PACKS", "2"))
CHANGES = 16  # tried on each pack
NUMBERS = (0, 0, 1, 2, -1, 50, 100, 1000, 10**5, 10**8, 10**9, -(10**8))
FRACTIONS = (1e-9, 0.001, 0.02, 0.5)
_NAMED_TABLES = ("match", "battle", "waves")  # the others hold entries under ids


@cache
def bundled_trees():
    return {name: parse(data) for name, data in read_folder(bundled_folder()).items()}


def columns(trees):
    """The places of each key, such as the `stats.cost` of every operator."""
    found = defaultdict(list)

    def walk(column, holder):
        for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
            is_id = isinstance(key, int) or (len(column) == 1 and column[0] not in _NAMED_TABLES)
            inner = (*column, "*" if is_id else key)
            if isinstance(value, int | float | list):
                found[inner, isinstance(value, list)].append((holder, key))
            if isinstance(value, dict | list):
                walk(inner, value)

    for tree in trees.values():
        walk((), tree)
    return found


def extreme(value, random):
    if isinstance(value, list):
        return random.choice(([], value[:1], value[::-1], value * 5))
    if isinstance(value, bool):
        return not value
    return random.choice(NUMBERS + FRACTIONS * isinstance(value, float))


def extreme_pack(random):
    """The bundled pack with those of some extreme values that its checks let through, and which they are."""
    seeds = {column: random.random() for column in random.sample(list(columns(bundled_trees())), CHANGES)}
    while True:
        trees, changes = deepcopy(bundled_trees()), []
        places = columns(trees)
        for column in sorted(seeds, key=lambda column: -len(column[0])):  # items before their lists
            for holder, key in places[column]:
                holder[key] = extreme(holder[key], Random(seeds[column]))
            changes.append(f"{'.'.join(column[0])} = {holder[key]!r:.40}")
        try:
            return checked_pack({name: tomli_w.dumps(tree).encode() for name, tree in trees.items()}), changes
        except PackError as error:
            words = set(re.findall(r"\w+", " ".join(map(str, error.problems))))
            named = [column for column in seeds if set(column[0]) <= words | {"*"}]
            for column in named or [random.choice(list(seeds))]:
                del seeds[column]


def assert_sendable(value):
    text = msgspec.json.encode(value)
    msgspec.msgpack.encode(value)  # which, like the protocol, has no integer past 64 bits
    assert len(text) < 2**22


@pytest.fixture(scope="module")
def sandbox(kernel):
    return WasmEngine(kernel.wasm, kernel.layout, untrusted=True)


@pytest.mark.parametrize("seed", range(PACKS))
def test_a_pack_that_passes_plays_streams_and_audits(kernel, sandbox, seed):
    random = Random(seed)
    pack, changes = extreme_pack(random)
    print(*changes, sep="\n")
    players = random.choice((1, 2, 4))
    setup = bot_setup(
        GameMode.COOP if players > 1 else GameMode.SOLO, random.choice(list(Difficulty)), players
    )
    table = Table(pack, setup, seed_from_number(seed), kernel.engine)
    match, checker, battles = table.match, Checker(table.match), None
    replay = Match(pack_from_bytes(pack_bytes(pack)), setup, seed_from_number(seed))
    replay.start()
    for given, _ in table.steps():
        replay.apply(match.now, given)
        if match.battles in (None, battles):
            continue
        battles = match.battles
        assert not list(checker.check())
        for value in (battles, public_view(match), private_view(match, 0)):
            assert_sendable(value)
        records = [starting_record(field.spec) for field in battles.fields]
        timelines = run_round(sandbox, battles, records)
        assert timelines == run_round(kernel.engine, battles, records)
        for timeline in timelines:
            assert len(json.dumps(msgspec.to_builtins(timeline.result))) < MAX_FRAME_BYTES - 1024
    assert replay.digest() == match.digest()
