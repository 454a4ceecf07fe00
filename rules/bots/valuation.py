"""What operators and bonds are worth in one round. Values are in funds, so that they compare with prices."""

from collections.abc import Sequence
from dataclasses import dataclass

from rules.bots.effect_values import ACTIVE, BEST, EffectValue
from rules.bots.focus import Focus, reserved_bonds
from rules.bots.pack_values import benefits, trait_values
from rules.bots.units import Threat, Worth, heals, worth_of
from rules.effects.builtin.sources import OWN
from rules.match.specs import field_mates, round_wave_for
from rules.pack.fighters import is_ranged
from rules.pack.roster import Counting
from rules.player.bonds import piece_bonds
from rules.state.game import Game
from rules.state.player import Piece, Player
from rules.waves import enemy_kits

FUNDS_PER_STRENGTH = 160  # for each step of its logarithm: 1% is worth 1.6 funds
LOOKAHEAD = 0.9  # the share of the rounds left for which an income is counted
FOCUS_FUNDS = (6.0, 1.6)  # for each member of the focus bond, and of the second
HIDDEN_CORE_FUNDS = 0.015  # for each active layer, where layers open the hidden core
SUMMON_SHARE = 0.55
USUAL_THREAT = Threat(defence=350, resist=20, flying=0.15)


@dataclass(eq=False, slots=True)
class RatedOperator:
    key: str
    elite: bool
    bonds: tuple[str, ...]
    worth: Worth
    total: float
    roles: tuple[bool, bool, bool]  # whether it blocks, heals and hits flyers
    funds: float  # a round
    layers: dict[str, float]  # over the rounds to come, by bond or `ACTIVE`


class Valuation:
    def __init__(self, game: Game, player: Player, focus: Focus, pool: dict[str, int]) -> None:
        self.game = game
        self.player = player
        self.focus = focus
        self.roster = game.roster(player)
        self.reserved = reserved_bonds(game, player)
        self.rounds_left = max(0, game.boss_round - game.state.round)
        self.horizon = 1 + LOOKAHEAD * self.rounds_left
        wave = self._wave_threat()
        self.meets_flyers = wave.flying > 0
        # Purchases last, so they are also weighed against what usually comes.
        self.threat = wave.towards(USUAL_THREAT, 0.5 if self.rounds_left else 0)
        self.boost = 1 + game.state.round / 8  # what bonds and items have usually done to attack by now
        # As the round began: the few that a prep adds would change little, and void all that was worked out.
        self.layers, self.extra_members = player.layers.copy(), player.bond_bonus.copy()
        self._pool = pool | player.custom_stock
        self._odds: dict[int, dict[str, float]] = {}
        self._ratings: dict[tuple[str, bool, tuple[str, ...]], RatedOperator] = {}
        bonds = {key: bond for key, bond in game.pack.bonds.items() if key not in game.mode.inactive_bonds}
        self.benefits = {key: benefits(game.pack, key, self.rounds_left > 0) for key in bonds}
        self.of_elites = tuple(key for key, bond in bonds.items() if bond.counting is Counting.ELITES)
        self.harmonies = {key: bond.harmony for key, bond in bonds.items() if bond.harmony}
        self.cores = {key for key, bond in bonds.items() if bond.core}
        self.layer_funds = HIDDEN_CORE_FUNDS * game.mode.hidden_round
        fade = min(1, self.rounds_left / 4)
        # By focus bond: the funds that a member is worth for its sake, and the most members that count.
        self.focus_funds = {
            key: (funds * fade, bonds[key].thresholds[-1])
            for key, funds in zip(focus, FOCUS_FUNDS, strict=True)
            if key
        }

    def _wave_threat(self) -> Threat:
        game = self.game
        wave = round_wave_for(game, field_mates(game, self.player))
        kits = enemy_kits(game.pack, game.mode_id, game.state.round, wave.enemies)
        return Threat.of([kits[arrival.enemy] for group in wave.groups for arrival in group.arrivals])

    def odds(self) -> dict[str, float]:
        """How many copies of each operator one shop is expected to show."""
        level, operators = self.player.shop.level, self.roster.operators
        if level not in self._odds:
            copies = {key: left for key, left in self._pool.items() if operators[key].tier <= level}
            share = self.game.mode.operator_slots[level - 1] / (sum(copies.values()) or 1)
            self._odds[level] = {key: number * share for key, number in copies.items()}
        return self._odds[level]

    def of_piece(self, piece: Piece) -> RatedOperator:
        return self.rated(piece.id, piece.elite, piece_bonds(self.roster, piece) if piece.items else ())

    def rated(self, key: str, elite: bool, bonds: tuple[str, ...] = ()) -> RatedOperator:
        identity = key, elite, bonds or self.roster.operators[key].bonds
        rated = self._ratings.get(identity)
        if rated is None:
            rated = self._ratings[identity] = self._rate(*identity)
        return rated

    def _rate(self, key: str, elite: bool, bonds: tuple[str, ...]) -> RatedOperator:
        kit = self.roster.kit(key, elite)
        worth = worth_of(kit, self.threat, self.boost)
        summons = 0.0
        for summon, number in self.roster.summons(key, elite).items():
            summons += number * worth_of(self.roster.summon_kit(summon, elite), self.threat, 1).total
        income, is_healer = trait_values(self.game.pack, key, elite).each_round, heals(kit)
        return RatedOperator(
            key,
            elite,
            tuple(filter(self.benefits.__contains__, bonds)) + self.of_elites * elite,
            worth,
            worth.total * (1 + income.boost) + SUMMON_SHARE * summons / self.boost,
            (kit.stats.block > 0 and not is_ranged(kit), is_healer, is_ranged(kit) and not is_healer),
            income.funds,
            self.layers_by_bond(income, bonds, self.horizon),
        )

    def layers_by_bond(self, income: EffectValue, own: Sequence[str], times: float) -> dict[str, float]:
        layers: dict[str, float] = {}
        for key, rate in income.layers.items():
            for bond in own if key == OWN else [self.focus.core or ACTIVE] if key == BEST else [key]:
                if bond == ACTIVE or bond in self.benefits:
                    layers[bond] = layers.get(bond, 0) + rate * times
        return layers
