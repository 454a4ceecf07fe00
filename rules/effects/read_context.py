"""What an effect handler can read. Pieces and slots are the match's own: change them through helpers."""

from rules.effects.source import EffectSource
from rules.pack.roster import Hook, Operator, form_in_force
from rules.pack.world import Difficulty
from rules.player import bonds, cards, stock
from rules.state.game import Game
from rules.state.phases import Phase
from rules.state.player import Area, BondCount, LastingEffect, Piece, PieceKind, Player, ShopSlot, Tally
from sim.grid import Tile, range_offsets
from sim.kits import Kit


class ReadContext:
    def __init__(self, game: Game, player: Player, source: EffectSource, read_only: bool) -> None:
        self._game = game
        self._player = player
        self.source = source
        self.read_only = read_only
        self.pack = game.pack

    @property
    def seat(self) -> int:
        return self._player.seat

    @property
    def player_id(self) -> str:
        return self._game.player_id(self.seat)

    @property
    def name(self) -> str:
        return self._game.name(self._player)

    @property
    def round(self) -> int:
        return self._game.state.round

    @property
    def phase(self) -> Phase:
        return self._game.state.phase

    @property
    def difficulty(self) -> Difficulty:
        return self._game.setup.difficulty

    @property
    def is_solo(self) -> bool:
        return self._game.is_solo

    @property
    def alive(self) -> bool:
        return self._player.alive

    @property
    def life(self) -> int:
        return self._player.life

    @property
    def funds(self) -> int:
        return self._player.funds

    @property
    def band(self) -> str | None:
        return self._player.band

    @property
    def shop_level(self) -> int:
        return self._player.shop.level

    @property
    def deploy_cap(self) -> int:
        return self._player.deploy_cap

    @property
    def tally(self) -> Tally:
        return self._player.tally

    @property
    def round_tally(self) -> Tally:
        return self._player.round_tally

    @property
    def can_choose(self) -> bool:
        """Whether a private choice can be opened now."""
        player = self._player
        return self.phase is Phase.PREP and player.alive and not player.ready and player.choice is None

    @property
    def can_spend(self) -> bool:
        """False once the player is ready, when funds that arrive would be lost with the prep."""
        return not (self.phase is Phase.PREP and self._player.ready)

    def bond(self, key: str) -> BondCount:
        return bonds.bond_counts(self._game, self._player).get(key, bonds.NO_MEMBERS)

    def active_bonds(self) -> list[str]:
        return bonds.active_bonds(self._game, self._player)

    def bond_is_live(self, key: str) -> bool:
        return key in self.pack.bonds and bonds.can_be_fielded(self._game, key)

    def layers(self, bond: str) -> int:
        """In a unite, with those gained in this round's battle."""
        return bonds.shown_layers(self._game, self._player, bond)

    def board(self) -> list[Piece]:
        """The deployed operators, in deployment order."""
        return self._player.deployed()

    def placed_summons(self) -> list[Piece]:
        return [piece for piece in self._player.board if piece.kind is PieceKind.SUMMON]

    def hand(self) -> list[Piece]:
        return [piece for piece in self._player.hand if piece]

    def temp(self) -> list[Piece]:
        return [piece for piece in self._player.temp if piece]

    def operators(self) -> list[Piece]:
        """All that the player owns, the board's first."""
        return self._player.operators()

    def piece(self, uid: int) -> Piece | None:
        return self._player.find(uid)

    def piece_at(self, tile: Tile) -> Piece | None:
        return self._player.at(tile)

    def piece_in_front(self, piece: Piece) -> Piece | None:
        if piece.tile is None:
            return None
        _, (rows, columns) = range_offsets(("@#",), piece.facing)
        return self.piece_at((piece.tile[0] + rows, piece.tile[1] + columns))

    def area_of(self, piece: Piece) -> Area | None:
        return self._player.area_of(piece)

    def holder_of(self, item: Piece) -> Piece | None:
        return self._player.holder_of(item)

    def operator(self, key: str) -> Operator:
        """As this player has it: a custom slot's is not among the pack's operators."""
        return self._game.roster(self._player).operators[key]

    def piece_bonds(self, piece: Piece) -> tuple[str, ...]:
        is_operator = piece.kind is PieceKind.OPERATOR
        return bonds.piece_bonds(self._game.roster(self._player), piece) if is_operator else ()

    def joined_cores(self, piece: Piece) -> tuple[str, ...]:
        """The core bonds whose effects it enjoys without being a member."""
        return bonds.joined_cores(
            self.pack, bonds.bond_counts(self._game, self._player), self.piece_bonds(piece)
        )

    def kit(self, piece: Piece) -> Kit:
        """Of an operator, before items, bonds and other effects."""
        return self._game.roster(self._player).kit(piece.id, piece.elite)

    def has_trait(self, piece: Piece, hook: Hook) -> bool:
        trait = self.operator(piece.id).trait
        return trait is not None and any(hook in use.on for use in form_in_force(trait, piece.elite).effects)

    def copies_left(self, kind: PieceKind, key: str) -> int | None:
        return stock.copies_left(self._game, self._player, kind, key)

    def shop_slots(self) -> list[ShopSlot | None]:
        return list(self._player.shop.slots)

    def deck(self, name: str) -> list[str]:
        """The cards of a deck that this match can offer."""
        return [
            key
            for key, card in self.pack.cards.items()
            if card.deck == name and cards.can_offer(self._game, card)
        ]

    def lasting(self, key: str) -> LastingEffect | None:
        return next((lasting for lasting in self._player.lasting if lasting.id == key), None)

    def counter(self, name: str, *, this_round: bool = False) -> int:
        return self._counters(this_round).get(name, 0)

    def _counters(self, this_round: bool) -> dict[str, int]:
        return self._player.round_counters if this_round else self._player.counters
