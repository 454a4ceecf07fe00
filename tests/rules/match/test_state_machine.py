"""Valid and invalid inputs, thrown at matches on the bundled pack. REFEREE_FUZZ_MATCHES sets how many."""

import os
from functools import cache
from random import Random
from typing import get_args

import msgspec
from hypothesis import HealthCheck, seed, settings
from hypothesis import Phase as Stage
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, run_state_machine_as_test
from hypothesis.stateful import rule as move

from rules.loading.load import load_pack, pack_bytes, pack_from_bytes
from rules.match import intents
from rules.match.inputs import Act, BossOutcome, Connection, Deadline, FieldOutcome, Input
from rules.match.match import Match
from rules.match.private_views import brief_view, scout_view
from rules.match.public_views import public_view, public_view_in_prep
from rules.match.results import result_view
from rules.match.sheets import unit_stats
from rules.match.view_cache import ViewCache
from rules.pack.world import Difficulty
from rules.refusal import Code
from rules.run_battles import outcomes, run_round
from rules.state.events import BattlesOpened
from rules.state.loadout import Entry, Loadout
from rules.state.phases import Phase
from rules.state.setup import Setup
from sim.grid import Facing
from sim.start import starting_record
from tests.rules.harness import Table, made_up_result, registry_with, rule, whole_state
from tests.rules.random_play import likely_intent, random_loadout, windfall, with_windfalls

MATCHES = int(os.environ.get("REFEREE_FUZZ_MATCHES", "32"))
SEED = int(os.environ.get("REFEREE_FUZZ_SEED", "1"))

NUMBERS = st.integers(-3, 300) | st.sampled_from([-(2**63), 2**31, 2**64, 10**40, -(10**40)])
MAYBE = st.none() | NUMBERS
TEXTS = st.text(max_size=5)
FACINGS = st.sampled_from(Facing)
ENTRIES = st.dictionaries(TEXTS, st.builds(Entry, skill=NUMBERS), max_size=1)
WILD_INTENTS = st.one_of(
    st.builds(intents.SetLoadout, st.builds(Loadout, entries=ENTRIES)),
    st.builds(intents.RerollVote, NUMBERS, st.booleans()),
    st.builds(intents.Equip, NUMBERS, NUMBERS, MAYBE),
    st.builds(intents.CastArt, NUMBERS, NUMBERS, NUMBERS, FACINGS),
    st.builds(intents.PickChoice, NUMBERS, MAYBE),
    st.builds(
        intents.Move,
        NUMBERS,
        st.builds(intents.Destination, st.sampled_from(["board", "hand"]), MAYBE, MAYBE, MAYBE),
    ),
    *[st.builds(kind, TEXTS) for kind in (intents.PickBand, intents.FocusBand, intents.Emote)],
    *[st.builds(kind, NUMBERS) for kind in (intents.Reroll, intents.Buy, intents.Sell, intents.Destroy)],
    st.builds(intents.PickReward, NUMBERS),
    st.sampled_from([intents.InfoReady(), intents.SkipBand(), intents.Refresh(), intents.Ready()]),
)
RANDOMS = st.integers(0, 2**32).map(Random)


@cache
def rich_game():
    """The pack, the same as it comes back from storage, and their handlers."""
    pack = with_windfalls(load_pack())
    return pack, pack_from_bytes(pack_bytes(pack)), registry_with({"windfall": windfall})


class Matches(RuleBasedStateMachine):
    def __init__(self, engine, seen):
        super().__init__()
        self.engine, self.seen, self.log, self.table = engine, seen, [], None
        self.public = None

    @initialize(random=RANDOMS)
    def start(self, random):
        pack, _, registry = rich_game()
        players = random.choice([1, 1, 2, 3, 4, 4])
        self.table = Table(
            pack,
            players,
            mode="coop" if players > 1 or random.random() < 0.2 else "solo",
            difficulty=random.choice(list(Difficulty)),
            seed=random.getrandbits(32),
            bots=[seat for seat in range(1, players) if random.random() < 0.2],
            bots_last=random.random() < 0.5,
            loadout=random_loadout(pack, random),
            handlers=registry,
        )
        self.match, self.game = self.table.match, self.table.game
        self.play(random, random.choice([0, 20]))
        for _ in range(random.choice([0, 30, 120])):
            self.move_on(random, gently=True)
            if players > 1 and random.random() < 0.01:
                self.send(Act(random.randrange(1, players), intents.Leave()))

    def send(self, given):
        before = whole_state(self.match)
        step = self.match.apply(self.table.now, given)
        if step.error:
            assert isinstance(step.error.code, Code)
            assert (whole_state(self.match), step.events, self.game.events) == (before, (), [])
            return
        self.log.append((self.table.now, given))
        self.seen |= {self.match.phase, type(given.intent if isinstance(given, Act) else given)}
        self.table.check()
        carried_on = (
            self.public and step.touched and public_view_in_prep(self.public, self.match, step.touched)
        )
        self.public = public_view(self.match)
        assert not carried_on or carried_on == self.public
        for event in step.events:
            for field in event.battles.fields if isinstance(event, BattlesOpened) else ():
                starting_record(field.spec)

    def play(self, random, moves):
        for _ in range(moves):
            self.table.now += random.choice([0, 50, 400])
            player = random.choice(self.game.living() or self.table.players)
            self.send(Act(player.seat, likely_intent(self.game, player, random)))

    def move_on(self, random, gently=False):
        """Gently, nobody is eliminated, so that the match can reach its last rounds."""
        match = self.match
        if match.battles:
            self.end_a_battle(random, gently)
        elif match.phase in (Phase.PREP, Phase.BAND_DRAFT) and random.random() < 0.3:
            self.play(random, 15)
        elif match.next_deadline is not None:
            self.table.now = max(self.table.now, match.next_deadline)
            self.send(Deadline())
        elif match.phase is Phase.PREP:
            for player in self.game.living():
                self.get_ready(player)
        elif not match.finished:
            self.play(random, 6)

    def get_ready(self, player):
        if player.choice:
            self.send(Act(player.seat, intents.PickChoice(0, player.choice.id)))
        for piece in player.stored():
            if any(player.temp):
                self.send(
                    Act(player.seat, (intents.Destroy if piece.kind == "item" else intents.Sell)(piece.uid))
                )
        self.send(Act(player.seat, intents.Ready()))

    def end_a_battle(self, random, gently):
        battles = self.match.battles

        def result(field):
            leaks = random.choice([0, 0, 0, 1] if gently else [0, 0, 1, 3, 12])
            layers = dict.fromkeys(self.game.pack.bonds, random.randrange(5))
            damage, lost = [random.randrange(9000)] * 2, random.randrange(4)
            return made_up_result(field.spec, leaks, random.randrange(3), layers, 5, None, damage, lost)

        if battles.boss:
            won = gently or random.random() < 0.8
            self.send(BossOutcome(random.randrange(7500), won, tuple(map(result, battles.fields))))
        else:
            for field in random.sample(battles.fields, len(battles.fields) if gently else 1):
                self.send(FieldOutcome(field.battle_id, result(field)))

    @move(random=RANDOMS)
    def sensible_intents(self, random):
        self.play(random, 20)

    @move(random=RANDOMS)
    def time_passes(self, random):
        for _ in range(random.randrange(1, 6)):
            self.move_on(random)

    @move(seat=st.integers(-1, 4), wild=st.lists(WILD_INTENTS, max_size=4))
    def wild_intents(self, seat, wild):
        for intent in wild:
            self.send(Act(seat, intent))

    @move(random=RANDOMS, number=NUMBERS)
    def a_sensible_intent_with_one_wild_number(self, random, number):
        player = random.choice(self.table.players)
        fields = msgspec.to_builtins(likely_intent(self.game, player, random))
        holder = fields["to"] if "to" in fields and random.random() < 0.7 else fields
        for name in random.sample(list(holder), len(holder)):
            if type(holder[name]) is int:
                holder[name] = number
                self.send(Act(player.seat, msgspec.convert(fields, intents.Intent)))
                return

    @move(random=RANDOMS)
    def someone_comes_or_goes(self, random):
        seat = random.randrange(-1, 5)
        leaves = random.random() < (0.4 if seat > 0 else 0.05)
        self.send(Act(seat, intents.Leave()) if leaves else Connection(seat, random.random() < 0.5))

    @move()
    def inputs_out_of_turn(self):
        self.send(Deadline())
        self.send(BossOutcome(0, True, ()))
        for battle_id, result in list(self.game.state.results.items()):
            self.send(FieldOutcome(battle_id, result))

    @move(random=RANDOMS)
    def the_kernel_runs(self, random):
        before = whole_state(self.match)
        unit_stats(self.match, random.choice(self.table.players).seat, self.engine, own=True)
        assert whole_state(self.match) == before
        if battles := self.match.battles:
            records = [starting_record(field.spec) for field in battles.fields]
            for outcome in outcomes(battles, run_round(self.engine, battles, records)):
                self.send(outcome)
            assert self.match.battles is None

    def views(self):
        seats = range(len(self.table.players))
        views = [self.table.public(), *map(self.table.private, seats)]
        views += [brief_view(self.match, seat) for seat in seats]
        if self.match.finished:
            return [*views, result_view(self.match, 0)]
        return views + [scout_view(self.match, player.seat) for player in self.game.living()]

    @invariant()
    def views_change_nothing_and_are_never_stale(self):
        before, views = whole_state(self.match), self.views()
        caches, counted = self.match.view_caches, self.game.counted_bonds
        self.match.view_caches, self.game.counted_bonds = [ViewCache() for _ in caches], {}
        self.match.coming_wave = None
        assert self.views() == views
        self.match.view_caches, self.game.counted_bonds = caches, counted
        assert whole_state(self.match) == before
        for view in views:
            assert msgspec.json.decode(msgspec.json.encode(view), type=type(view)) == view

    def teardown(self):
        """The replay builds no views, meets no refusals, and has its pack and inputs from their encodings."""
        if self.table is None:
            return
        _, stored_pack, registry = rich_game()
        logged = msgspec.json.encode((self.match.setup, self.log), order="sorted")  # as a log sorts its keys
        setup, inputs = msgspec.json.decode(logged, type=tuple[Setup, list[tuple[int, Input]]])
        replay = Match(stored_pack, setup, self.game.seed, registry)
        replay.start()
        for at, given in inputs:
            assert replay.apply(at, given).error is None
        assert whole_state(replay) == whole_state(self.match)


@rule("input.refusal", "input.replay")
def test_any_inputs_leave_a_match_sound_and_replayable(kernel):
    seen = set()
    options = settings(
        max_examples=MATCHES,
        stateful_step_count=50,
        deadline=None,
        database=None,
        phases=[Stage.generate],
        suppress_health_check=list(HealthCheck),
    )
    run_state_machine_as_test(seed(SEED)(lambda: Matches(kernel.engine, seen)), settings=options)
    assert {*Phase, *get_args(intents.Intent)} - seen == set()
