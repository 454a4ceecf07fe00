"""What a room relies on: a bot changes nothing by thinking, copes with interruption, and always finishes."""

import random

import pytest

from rules.bots import Bot, Thought
from rules.invariants import Checker
from rules.match import intents
from rules.match.inputs import Act, Deadline
from rules.pack.settings import GameMode
from rules.pack.world import Difficulty
from rules.rng import Rng, seed_from_number
from rules.simulate import Table as BotTable
from rules.simulate import bot_setup
from rules.state.events import Announce, EmoteShown, Gifted, Merged, PhaseChanged
from rules.state.phases import Phase
from tests.rules.bots.scenes import BUNDLED, scene
from tests.rules.harness import Table, to_hand, whole_state
from tests.rules.tiny import tiny_pack

SEED = seed_from_number(3)
PAIR = bot_setup(GameMode.COOP, Difficulty.NORMAL, 2)


def test_deciding_and_rehearsing_leave_the_match_as_it_was(kernel):
    thoughts = []

    class Watched(Bot):
        def next_move(self, match):
            before = whole_state(match)
            while isinstance(move := super().next_move(match), Thought):
                thoughts.append(move.run(kernel.engine))
            assert whole_state(match) == before
            return move

    table = BotTable(BUNDLED, PAIR, SEED, kernel.engine)
    table.bots = [Watched(seat, SEED) for seat in (0, 1)]
    assert [step.error for _, step in table.steps() if step.error] == []
    assert len(thoughts) > 20


def test_its_moves_do_not_depend_on_secrets(kernel):
    class Blindfolded(Bot):
        def next_move(self, match):
            game, state = match.game, match.game.state
            mate, mine = state.players[1 - self.seat], state.players[self.seat].shop
            secrets = game.seed, state.draft_rng, state.effect_rng, mine.rng, mate.shop
            game.seed = state.draft_rng = state.effect_rng = mine.rng = None
            mate.shop = type(mine)(Rng(b""), 0, level=mate.shop.level)
            hidden = state.pool.operators, state.pool.items, mate.lasting, mate.funds
            state.pool.operators, state.pool.items = (dict.fromkeys(stock, 1) for stock in hidden[:2])
            mate.lasting, mate.funds = [], 0
            try:
                return super().next_move(match)
            finally:
                game.seed, state.draft_rng, state.effect_rng, mine.rng, mate.shop = secrets
                state.pool.operators, state.pool.items, mate.lasting, mate.funds = hidden

    sighted, blind = (BotTable(BUNDLED, PAIR, SEED, kernel.engine) for _ in range(2))
    blind.bots = [Blindfolded(seat, SEED) for seat in (0, 1)]
    assert blind.finish().digest() == sighted.finish().digest()


@pytest.mark.parametrize("seed", range(3))
def test_it_finishes_though_another_hand_moves_its_pieces_and_phases_are_cut_short(kernel, seed):
    rng, table = random.Random(seed), BotTable(BUNDLED, PAIR, seed_from_number(seed), kernel.engine)
    match, checker, meddled = table.match, Checker(table.match), 0
    for _ in table.steps():
        assert checker.check() == []
        pieces = match.player(0).pieces()
        if match.phase is Phase.PREP and pieces and rng.random() < 0.12:
            piece = rng.choice(pieces)
            meddling = [
                to_hand(piece),
                intents.Refresh(),
                intents.Freeze(),
                intents.Buy(0),
                intents.Ready(False),
            ]
            meddled += match.apply(match.now, Act(0, rng.choice(meddling))).error is None
        elif match.phase is Phase.PREP and rng.random() < 0.004:
            match.apply(match.next_deadline, Deadline())
        assert checker.check() == []
    assert match.finished
    assert meddled > 10


def test_it_reaches_its_ready_when_every_move_is_refused(driver):
    table = scene(funds=9, shop=["guard", "archer"])
    table.give("pike")
    playing = driver(table)
    moves = [playing.next() for _ in range(10)]
    assert moves[-1] == intents.Ready()
    refused = moves[: moves.index(intents.Ready())]
    assert len(refused) == len(set(refused)) == 3


def test_it_gives_up_a_shop_whose_refreshes_never_run_out(driver):
    table = scene(match={"economy": {"refreshPrice": 0, "prices": [50] * 6}})
    table.give("guard")
    assert 100 < len(driver(table).prep()) < 200
    assert table.player.deployed()


def test_on_a_humans_seat_it_confirms_the_briefing_but_never_votes():
    table, bot = Table(players=2), Bot(1, SEED)
    assert bot.next_move(table.match) == intents.InfoReady()
    table.act(intents.Reroll(0))
    assert bot.next_move(table.match) is None


MOODS = ("greeting", "thanks", "praise", "joy", "sorry", "worry")


def chatty(bots):
    pack = tiny_pack(emotes={mood: {"text": mood, "mood": mood} for mood in MOODS[1:]})
    return Table(pack, 3, bots=bots).to_prep()


def reactions(table, event):
    before = whole_state(table.match)
    emotes = {seat: Bot(seat, SEED).react(table.match, event) for seat in range(3)}
    assert whole_state(table.match) == before
    return {seat: emote.id for seat, emote in emotes.items() if emote}


def test_a_humans_emote_gets_one_reply_and_a_bots_none():
    table = chatty(bots=(1, 2))
    assert list(reactions(table, Announce(EmoteShown(player_id="p0", id="praise"))).values()) == ["thanks"]
    assert reactions(table, Announce(EmoteShown(player_id="p1", id="praise"))) == {}


def test_gifts_from_humans_and_third_merges_are_answered_but_not_within_the_cooldown():
    table = chatty(bots=(1, 2))
    assert reactions(table, Gifted(giver=0, receiver=1)) == {1: "thanks"}
    assert reactions(table, Gifted(giver=2, receiver=1)) == {}
    for merges in (2, 3, 4):
        table.players[1].round_tally.merges = merges
        assert reactions(table, Merged(1)) == ({1: "joy"} if merges == 3 else {})
    table.act(intents.Emote("joy"), 1)
    assert reactions(table, Gifted(giver=0, receiver=1)) == {}


@pytest.mark.parametrize(
    ("bots", "plans", "said"),
    [
        ((1, 2), [{"kills": 9}, {}, {}], ["praise"]),
        ((1, 2), [{}, {}, {"kills": 9}], ["joy"]),
        ((1, 2), [{"leaks": 1}, {"leaks": 5}, {"leaks": 1}], ["sorry"]),
        ((0, 1, 2), [{}, {}, {"kills": 9}], []),
    ],
)
def test_one_bot_speaks_at_settlement_and_only_with_a_human_present(bots, plans, said):
    table = chatty(bots).play_round(*plans)
    assert list(reactions(table, PhaseChanged(Phase.SETTLE, 1)).values()) == said
