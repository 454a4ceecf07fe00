"""The operators that a bot fields, those that it benches, and what another would add."""

from collections import Counter
from collections.abc import Sequence
from functools import reduce
from math import exp, sqrt

from rules.bots.abilities import StrengthGain
from rules.bots.effect_values import EffectValue
from rules.bots.team_value import TeamValue
from rules.bots.valuation import FUNDS_PER_STRENGTH, RatedOperator, Valuation
from rules.state.player import Piece

PLACES_TRIED = 2  # a newcomer is weighed against only the weakest members
WEARERS_TRIED = 2
MOST_SWAPS = 3
WORTH_A_SWAP = 0.3
MERGE_REWARD = 5.0
SHOPS_A_ROUND = 3


class Squad:
    """Good for as long as the player's operators stay the same."""

    def __init__(self, valuation: Valuation, before: "Squad | None" = None) -> None:
        """Starts from the team of the squad `before`, or else from the board, and improves on it."""
        self.valuation = valuation
        player = valuation.player
        fielded = before.team if before else player.board
        owned = [piece for piece in player.operators() if piece not in player.waiting]
        self.team: list[Piece] = [piece for piece in owned if piece in fielded][: player.deploy_cap]
        self.bench = [piece for piece in owned if piece not in self.team]
        self.copies = Counter([piece.id for piece in owned if not piece.elite])
        self.item_values: dict[tuple[str, bool, Piece], float] = {}  # by item, its form and its wearer
        self._rated_team = [valuation.of_piece(piece) for piece in self.team]
        self._merge_gains: dict[str, float] = {}
        self._weigh(self._first_value(before))
        for _ in range(player.deploy_cap - len(self.team) + MOST_SWAPS):
            if not self._improve():
                break

    def _first_value(self, before: "Squad | None") -> TeamValue:
        """From the squad before if there is one, which keeps all that was worked out for that one."""
        joined = self._rated_team.copy()
        if before is None:
            value = TeamValue(self.valuation)
        else:
            value = before._value
            for rated in before._rated_team:
                if rated in joined:
                    joined.remove(rated)
                else:
                    value = value.minus(rated)
        return reduce(TeamValue.plus, joined, value)

    def _weigh(self, value: TeamValue) -> None:
        self._value: TeamValue = value
        self._gains: dict[RatedOperator, tuple[float, int]] = {}
        self._weakest: list[int] = []
        self._strength_funds = FUNDS_PER_STRENGTH / (200 + value.strength) / sqrt(self.valuation.boost)

    def _improve(self) -> bool:
        best = max(self.bench, key=lambda piece: self.gain(self.valuation.of_piece(piece)), default=None)
        if best is None:
            return False
        rated = self.valuation.of_piece(best)
        gain, place = self._best_place(rated)
        if self.is_full and gain < WORTH_A_SWAP:
            return False
        self.bench.remove(best)
        self.bench += self.team[place : place + 1]
        self.team[place : place + 1] = [best]
        value = self._without(place).plus(rated)
        self._rated_team[place : place + 1] = [rated]
        self._weigh(value)
        return True

    @property
    def is_full(self) -> bool:
        return len(self.team) >= self.valuation.player.deploy_cap

    def weakest_first(self) -> list[Piece]:
        return [self.team[place] for place in self._places_by_loss()]

    def _places_by_loss(self) -> list[int]:
        """By what the line-up would lose without each member."""
        if not self._weakest:
            self._weakest = sorted(range(len(self.team)), key=lambda place: -self._without(place).value)
        return self._weakest

    def _without(self, place: int) -> TeamValue:
        return self._value.minus(self._rated_team[place]) if place < len(self._rated_team) else self._value

    def _change(self, place: int, newcomer: RatedOperator) -> float:
        return self._without(place).plus(newcomer).value - self._value.value

    def _best_place(self, rated: RatedOperator) -> tuple[float, int]:
        if rated not in self._gains:
            places = self._places_by_loss()[:PLACES_TRIED] if self.is_full else [len(self.team)]
            self._gains[rated] = max([(self._change(place, rated), place) for place in places])
        return self._gains[rated]

    def gain(self, rated: RatedOperator) -> float:
        """From fielding it, in the place that suits best. Negative if it is worse than all."""
        return self._best_place(rated)[0]

    def merge_gain(self, key: str) -> float:
        """From having this operator as an elite instead of its copies."""
        if key not in self._merge_gains:
            elite = self.valuation.rated(key, True)
            places = [
                place for place, each in enumerate(self._rated_team) if each.key == key and not each.elite
            ]
            gain = self._change(places[0], elite) if places else self.gain(elite)
            self._merge_gains[key] = max(0, gain) + MERGE_REWARD
        return self._merge_gains[key]

    def merge_hope(self, key: str, held: int) -> float:
        """The gain from its merge, times the chance that the shops to come show the missing copies."""
        missing = self.valuation.roster.merge_count(key) - held
        if missing <= 0:
            return self.merge_gain(key)
        expected = self.valuation.odds().get(key, 0) * SHOPS_A_ROUND * (self.valuation.horizon - 0.5)
        too_few, term = 0.0, exp(-expected)
        for seen in range(missing):
            too_few += term
            term *= expected / (seen + 1)
        return (1 - too_few) * self.merge_gain(key) / (1 + missing)

    def likely_wearers(self, gain: StrengthGain) -> list[Piece]:
        """The members that it would help most among those with a free slot; if none has one, all."""
        slots, pairs = self.valuation.game.limits.equipment, zip(self._rated_team, self.team, strict=True)
        ranked = [piece for _, piece in sorted(pairs, key=lambda pair: -pair[0].worth.raised_by(gain))]
        free = [piece for piece in ranked if len(piece.items) < slots]
        return free[:WEARERS_TRIED] or ranked

    def strength_value(self, added: float) -> float:
        """Of this much more worth on one member. It adds to what bonds give, so it counts for less late."""
        return self._strength_funds * added

    def effect_funds(self, gained: EffectValue, own_bonds: Sequence[str] = (), times: float = 1) -> float:
        if not gained.layers:
            return gained.funds * times
        layers = self.valuation.layers_by_bond(gained, own_bonds, times)
        return gained.funds * times + self._value.with_layers(layers).value - self._value.value

    def keep_value(self, piece: Piece) -> float:
        """Of an operator on the bench."""
        valuation = self.valuation
        rated = valuation.of_piece(piece)
        is_second = any(each.key == piece.id for each in self._rated_team)
        in_focus = valuation.focus.core in rated.bonds and not is_second
        standby = max(0, self.gain(rated) + 2 + 2 * in_focus + 3 * piece.elite) * bool(valuation.rounds_left)
        held = self.copies[piece.id]
        is_pair = not piece.elite and held > 1
        return (0 if is_second else standby) + (self.merge_hope(piece.id, held) if is_pair else 0)
