"""The operators that a bot fields, those that it benches, and what another would add."""

from collections import Counter
from collections.abc import Collection, Sequence
from functools import cached_property
from math import exp, sqrt

from rules.bots.effect_values import EffectValue
from rules.bots.valuation import FUNDS_PER_STRENGTH, RatedOperator, Valuation
from rules.player import stock
from rules.state.player import Piece

PLACES_TRIED = 3  # a newcomer is weighed against only the weakest members
MOST_SWAPS = 3
WORTH_A_SWAP = 0.3
MERGE_REWARD = 3.0
SHOPS_A_ROUND = 3


class Squad:
    """Good for as long as the player's operators stay the same."""

    def __init__(self, valuation: Valuation, fielded: Collection[int]) -> None:
        """Starts from the uids that were `fielded` before, and improves on them."""
        self.valuation = valuation
        player = valuation.player
        owned = [piece for piece in player.operators() if piece not in player.waiting]
        self.team = [piece for piece in owned if piece.uid in fielded][: player.deploy_cap]
        self.bench = [piece for piece in owned if piece not in self.team]
        self.copies = Counter(piece.id for piece in owned if not piece.elite)
        self._gains: dict[RatedOperator, tuple[float, int]] = {}
        self._merge_gains: dict[str, float] = {}
        self._weigh()
        for _ in range(player.deploy_cap - len(self.team) + MOST_SWAPS):
            if not self._improve():
                break

    def _weigh(self) -> None:
        self.rated_team = [self.valuation.of_piece(piece) for piece in self.team]
        self.value = self.valuation.value(self.rated_team)
        self._gains.clear()
        self._losses: list[float] = []

    def _improve(self) -> bool:
        best = max(self.bench, key=lambda piece: self.gain(self.valuation.of_piece(piece)), default=None)
        if best is None:
            return False
        gain, place = self._best_place(self.valuation.of_piece(best))
        if self.is_full and gain < WORTH_A_SWAP:
            return False
        self.bench.remove(best)
        self.bench += self.team[place : place + 1]
        self.team[place : place + 1] = [best]
        self._weigh()
        return True

    @property
    def is_full(self) -> bool:
        return len(self.team) >= self.valuation.player.deploy_cap

    @property
    def losses(self) -> list[float]:
        """What the line-up would lose without each member."""
        if not self._losses:
            self._losses = [-self._change(place, ()) for place in range(len(self.team))]
        return self._losses

    def weakest_first(self) -> list[Piece]:
        return [self.team[place] for place in self._places_by_loss()]

    def _places_by_loss(self) -> list[int]:
        return sorted(range(len(self.team)), key=self.losses.__getitem__)

    def _change(self, place: int, newcomers: Sequence[RatedOperator]) -> float:
        team = self.rated_team.copy()
        team[place : place + 1] = newcomers
        return self.valuation.value(team) - self.value

    def _best_place(self, rated: RatedOperator) -> tuple[float, int]:
        if rated not in self._gains:
            places = self._places_by_loss()[:PLACES_TRIED] if self.is_full else [len(self.team)]
            self._gains[rated] = max((self._change(place, [rated]), place) for place in places)
        return self._gains[rated]

    def gain(self, rated: RatedOperator) -> float:
        """From fielding it, in the place that suits best. Negative if it is worse than all."""
        return self._best_place(rated)[0]

    def merge_gain(self, key: str) -> float:
        """From having this operator as an elite instead of its copies."""
        if key not in self._merge_gains:
            elite = self.valuation.rated(key, True)
            places = [
                place for place, each in enumerate(self.rated_team) if each.key == key and not each.elite
            ]
            gain = self._change(places[0], [elite]) if places else self.gain(elite)
            self._merge_gains[key] = max(0, gain) + MERGE_REWARD
        return self._merge_gains[key]

    @cached_property
    def odds(self) -> dict[str, float]:
        """How many copies of each operator one shop is expected to show."""
        game, player = self.valuation.game, self.valuation.player
        copies = stock.drawable(game, player, range(1, player.shop.level + 1))
        share = game.mode.operator_slots[player.shop.level - 1] / (sum(copies.values()) or 1)
        return {key: number * share for key, number in copies.items()}

    def merge_hope(self, key: str, held: int) -> float:
        """The gain from its merge, times the chance that the shops to come show the missing copies."""
        missing = self.valuation.roster.merge_count(key) - held
        if missing <= 0:
            return self.merge_gain(key)
        expected = self.odds.get(key, 0) * SHOPS_A_ROUND * (self.valuation.horizon - 0.5)
        too_few, term = 0.0, exp(-expected)
        for seen in range(missing):
            too_few += term
            term *= expected / (seen + 1)
        return (1 - too_few) * self.merge_gain(key) / (1 + missing)

    def strength_value(self, added: float) -> float:
        """Of this much more worth on one member. It adds to what bonds give, so it counts for less late."""
        total = sum(rated.total for rated in self.rated_team)
        return FUNDS_PER_STRENGTH * added / (200 + total) / sqrt(self.valuation.boost)

    def effect_funds(self, gained: EffectValue, own_bonds: Sequence[str] = (), times: float = 1) -> float:
        layers = [(bond, rate * times) for bond, rate in self.valuation.layers_by_bond(gained, own_bonds)]
        of_layers = self.valuation.value(self.rated_team, layers) - self.value if layers else 0
        return gained.funds * times + of_layers

    def keep_value(self, piece: Piece) -> float:
        """Of an operator on the bench."""
        valuation = self.valuation
        rated = valuation.of_piece(piece)
        is_second = any(each.key == piece.id for each in self.rated_team)
        in_focus = valuation.focus.core in rated.bonds and not is_second
        standby = max(0, self.gain(rated) + 2 + 2 * in_focus + 3 * piece.elite) * bool(valuation.rounds_left)
        held = self.copies[piece.id]
        is_pair = not piece.elite and held > 1
        return (0 if is_second else standby) + (self.merge_hope(piece.id, held) if is_pair else 0)
