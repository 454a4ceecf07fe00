"""The worth of a line-up in one round. Values are in funds, so that they compare with prices."""

from collections.abc import Sequence
from math import log
from typing import NamedTuple

from rules.bots.effect_values import ACTIVE, BEST, EffectValue
from rules.bots.focus import Focus, reserved_bonds
from rules.bots.pack_values import MOST_MEMBERS, benefits, trait_values
from rules.bots.units import Threat, Worth, heals, worth_of
from rules.effects.builtin.sources import OWN
from rules.match.specs import field_mates, round_wave_for
from rules.pack.roster import Counting
from rules.player.bonds import piece_bonds
from rules.state.game import Game
from rules.state.player import Piece, Player
from rules.waves import enemy_kits

FUNDS_PER_STRENGTH = 80  # for each step of its logarithm: 1% is worth 0.8 funds
LOOKAHEAD = 0.6  # the share of the rounds left for which an income is counted
FOCUS_FUNDS = (3.0, 0.8)  # for each member of the focus bond, and of the second
HIDDEN_CORE_FUNDS = 0.02  # for each active layer, where layers open the hidden core
SUMMON_SHARE = 0.55
USUAL_THREAT = Threat(defence=350, resist=20, flying=0.15)

BLOCKERS_WANTED = 2
_BY_BLOCKERS = (0.72, 0.92, 1)
_BY_HEALERS = (0.94, 1, 0.97, 0.85)


class RatedOperator(NamedTuple):
    key: str
    elite: bool
    bonds: tuple[str, ...]
    worth: Worth
    total: float
    blocks: bool
    heals: bool
    hits_flyers: bool
    funds: float  # a round
    layers: tuple[tuple[str, float], ...]  # a round, by bond or `ACTIVE`


class Valuation:
    def __init__(self, game: Game, player: Player, focus: Focus) -> None:
        self.game = game
        self.player = player
        self.focus = focus
        self.roster = game.roster(player)
        self.reserved = reserved_bonds(game, player)
        self.rounds_left = max(0, game.boss_round - game.state.round)
        self.horizon = 1 + LOOKAHEAD * self.rounds_left
        self.threat = self._threat()
        self.boost = 1 + game.state.round / 8  # what bonds and items have usually done to attack by now
        self._ratings: dict[tuple[str, bool, tuple[str, ...]], RatedOperator] = {}
        bonds = {key: bond for key, bond in game.pack.bonds.items() if key not in game.mode.inactive_bonds}
        self._benefits = {key: benefits(game.pack, key, self.rounds_left > 0) for key in bonds}
        self._of_elites = tuple(key for key, bond in bonds.items() if bond.counting is Counting.ELITES)
        self._harmonies = {key: bond.harmony for key, bond in bonds.items() if bond.harmony}
        self._cores = {key for key, bond in bonds.items() if bond.core}
        self._layer_funds = HIDDEN_CORE_FUNDS * game.mode.hidden_round
        fade = min(1, self.rounds_left / 4)
        self._pulls = [
            (key, funds * fade, bonds[key].thresholds[-1])
            for key, funds in zip(focus, FOCUS_FUNDS, strict=True)
            if key
        ]

    def _threat(self) -> Threat:
        """This round's wave, and since purchases last, something of what usually comes."""
        game = self.game
        wave = round_wave_for(game, field_mates(game, self.player))
        kits = enemy_kits(game.pack, game.mode_id, game.state.round, wave.enemies)
        threat = Threat.of([kits[arrival.enemy] for group in wave.groups for arrival in group.arrivals])
        return threat.towards(USUAL_THREAT, 0.5 if self.rounds_left else 0)

    def of_piece(self, piece: Piece) -> RatedOperator:
        return self.rated(piece.id, piece.elite, piece_bonds(self.roster, piece))

    def rated(self, key: str, elite: bool, bonds: tuple[str, ...] = ()) -> RatedOperator:
        identity = key, elite, bonds or self.roster.operators[key].bonds
        if identity not in self._ratings:
            self._ratings[identity] = self._rate(*identity)
        return self._ratings[identity]

    def _rate(self, key: str, elite: bool, bonds: tuple[str, ...]) -> RatedOperator:
        kit = self.roster.kit(key, elite)
        worth = worth_of(kit, self.threat, self.boost)
        summons = sum(
            number * worth_of(self.roster.summon_kit(summon, elite), self.threat, 1).total
            for summon, number in self.roster.summons(key, elite).items()
        )
        income = trait_values(self.game.pack, key, elite).each_round
        return RatedOperator(
            key,
            elite,
            tuple(bond for bond in bonds if bond in self._benefits) + self._of_elites * elite,
            worth,
            worth.total * (1 + income.boost) + SUMMON_SHARE * summons / self.boost,
            blocks=kit.stats.block > 0 and not kit.attack.ranged,
            heals=heals(kit),
            hits_flyers=kit.attack.ranged and not heals(kit),
            funds=income.funds,
            layers=self.layers_by_bond(income, bonds),
        )

    def layers_by_bond(self, income: EffectValue, own: Sequence[str]) -> tuple[tuple[str, float], ...]:
        named = {OWN: own, BEST: [self.focus.core or ACTIVE]}
        return tuple((bond, rate) for key, rate in income.layers.items() for bond in named.get(key, [key]))

    def value(self, team: Sequence[RatedOperator], gift: Sequence[tuple[str, float]] = ()) -> float:
        """`gift` is layers to count as if they had been gained."""
        counts = self._counts(team)
        ahead: dict[str, float] = dict(gift)  # the layers still to come
        funds, horizon, layers = 0.0, self.horizon, self.player.layers
        for rated in team:
            funds += rated.funds
            for bond, rate in rated.layers:
                ahead[bond] = ahead.get(bond, 0) + rate * horizon
        standing = [(bond, self._benefits[bond][min(count, MOST_MEMBERS)]) for bond, count in counts.items()]
        to_all = ahead.get(ACTIVE, 0) + horizon * sum([benefit.layers_to_all for _, benefit in standing])
        of_members, of_team, active_layers = {}, 1.0, 0.0
        for bond, (members, members_per_layer, whole, whole_per_layer, income, _, active) in standing:
            expected = layers.get(bond, 0) + ahead.get(bond, 0) + to_all
            of_members[bond] = members + members_per_layer * expected
            of_team += whole + whole_per_layer * expected
            active_layers += active * expected
            funds += income
        strength = 0.0
        for rated in team:
            factor = of_team
            for bond in rated.bonds:
                factor += of_members[bond]
            strength += rated.total * factor
        value = FUNDS_PER_STRENGTH * log(200 + strength * self._balance(team))
        for bond, pull, most in self._pulls:
            value += pull * min(counts.get(bond, 0), most)
        return value + funds * (horizon - 1) + self._layer_funds * active_layers

    def _counts(self, team: Sequence[RatedOperator]) -> dict[str, int]:
        counts: dict[str, int] = {}
        seen = set()
        for rated in team:
            is_new = rated.key not in seen
            seen.add(rated.key)
            for bond in rated.bonds:
                counts[bond] = counts.get(bond, 0) + (is_new or bond in self._of_elites)
        for bond, extra in self.player.bond_bonus.items():
            if bond in counts:
                counts[bond] += extra
        for key, extra in self._harmonies.items():
            if key in counts and self._benefits[key][min(counts[key], MOST_MEMBERS)].active == 1:
                for bond in self._cores.intersection(counts):
                    counts[bond] += extra
        return counts

    def _balance(self, team: Sequence[RatedOperator]) -> float:
        """A factor for the roles that a line-up lacks, or has too many of."""
        blockers = healers = anti_air = 0
        for rated in team:
            blockers += rated.blocks
            healers += rated.heals
            anti_air += rated.hits_flyers
        factor = _BY_BLOCKERS[min(blockers, BLOCKERS_WANTED)] * (1 - self.threat.flying / (1 + anti_air))
        return factor * (_BY_HEALERS[min(healers, 3)] if len(team) > 4 else 1 - 0.15 * min(healers, 3))
