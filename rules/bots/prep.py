"""A bot's prep: its concerns in order of urgency, each offering the moves that it wants."""

from collections.abc import Hashable, Iterator

from rules.bots import drafts, item_use, selling
from rules.bots.arranging import arranging
from rules.bots.focus import Focus, choose_focus
from rules.bots.pool_estimate import estimated_copies
from rules.bots.rehearsal import Rehearsal
from rules.bots.shopping import Shopper
from rules.bots.squad import Squad
from rules.bots.thought import Thought
from rules.bots.valuation import Valuation
from rules.match.intents import Intent
from rules.player.terrain import terrain
from rules.rng import Rng
from rules.state.game import Game
from rules.state.player import PieceKind, Player

LEAKS_TOLERATED = 2  # in a round, before it rehearses the next
MOST_REHEARSALS = 4  # in one prep, however often the line-up changes


class Prep:
    """One round's. It keeps only what it can work out again, so any input may come between two moves."""

    def __init__(self, game: Game, player: Player, rng: Rng, before: "Prep | None") -> None:
        self.round = game.state.round
        pool = estimated_copies(game, player)
        self.focus: Focus = choose_focus(game, player, before.focus if before else Focus(), pool)
        self._leaks: int = player.tally.leaks
        # Most rounds hold with any sensible layout, so battles are rehearsed only where they have not.
        self._in_doubt = game.in_boss_round or before is None or before._leaks + LEAKS_TOLERATED < self._leaks
        # The ground and the enemies that its layout was last planned for.
        self._planned_for: Hashable = before._planned_for if before else None
        self._game = game
        self._player = player
        self._rng = rng
        self._valuation = Valuation(game, player, self.focus, pool)
        self._holdings = self._present_holdings()
        self._squad = Squad(self._valuation)
        self._shopper = Shopper(self._squad)
        self._done_with: Hashable = None  # the holdings and funds with which it had no more to buy
        self._rehearsals: dict[Hashable, Rehearsal] = {}

    def _present_holdings(self) -> Hashable:
        player = self._player
        operators = [
            (piece.uid, piece.elite, *[item.uid for item in piece.items]) for piece in player.operators()
        ]
        return frozenset(operators), player.deploy_cap, player.shop.level, len(player.waiting)

    @property
    def squad(self) -> Squad:
        if (holdings := self._present_holdings()) != self._holdings:
            self._holdings = holdings
            self._squad = Squad(self._valuation, self._squad)
            self._shopper = Shopper(self._squad)
        return self._squad

    def moves(self, may_shop: bool) -> Iterator[Intent | Thought]:
        squad, player = self.squad, self._player
        yield from drafts.choosing(squad)
        items = tuple(item.uid for item in item_use.loose_items(squad))
        means = self._holdings, items, player.funds, player.shop.free_refreshes, len(player.shop.offers)
        if may_shop and means != self._done_with:
            yield from self._shopper.taking_rewards()
            yield from item_use.equipping(squad)
            yield from selling.selling_idle(squad)
            yield from self._shopper.spending()
            self._done_with = means
        yield from self._deploying(squad)
        yield from item_use.casting(squad)
        yield from selling.clearing_temp(squad)

    def closing(self) -> Iterator[Intent]:
        """Only what stands in the way of a ready."""
        yield from drafts.choosing(self.squad)
        yield from selling.clearing_temp(self.squad)

    def _deploying(self, squad: Squad) -> Iterator[Intent | Thought]:
        game, player = self._game, self._player
        if not squad.team:
            return
        ground = terrain(game, player)
        plan = frozenset((piece.uid, piece.elite) for piece in squad.team), ground.side, ground.devices
        conditions = ground.devices, self._valuation.meets_flyers
        if (
            not (self._in_doubt or self._rehearsals)
            and conditions == self._planned_for
            and self._stands(squad)
        ):
            return
        self._planned_for = conditions
        if plan not in self._rehearsals and len(self._rehearsals) < MOST_REHEARSALS:
            self._rehearsals[plan] = Rehearsal(squad, self._rng.below(2**32), self._in_doubt)
        rehearsal = self._rehearsals.get(plan)
        if rehearsal and rehearsal.layout is None:
            yield rehearsal
        elif rehearsal and rehearsal.layout:
            yield from arranging(game, player, rehearsal.layout, rehearsal.summons)

    def _stands(self, squad: Squad) -> bool:
        """Whether the team and its summons are on the board, and nobody else is."""
        has_stacks = any(piece.kind is PieceKind.SUMMON for piece in self._player.stored())
        return not has_stacks and set(squad.team) == set(self._player.deployed())
