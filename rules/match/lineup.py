"""A player's part of a battle spec: their units, with all that bonds, items and cards give."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import count

from msgspec.structs import replace

from rules.pack.fighters import in_form
from rules.pack.roster import Counting, Grant, Receiver, form_in_force
from rules.pack.schema import Pack
from rules.player import bonds
from rules.player.terrain import board_tile, device_kinds, map_facing, map_tile
from rules.state.effect_events import BattleStart, Guest
from rules.state.game import Game
from rules.state.player import Piece, PieceKind, Player
from rules.state.terrain import Side
from sim.abilities import Ability, Condition, Effect, Follows, Trigger
from sim.kernel.limits import MAX_PASSIVES
from sim.kit_rows import BOND_MEASURES
from sim.kits import Kit
from sim.spec import MAX_SEATS, PlayerSpec, UnitSpec

OWN_BONDS = "own"
FIRST_GUEST_UID = -1000  # and downwards
NO_OWNER = 0  # a uid that no piece has, so that a guest counts as a summon


@lru_cache(maxsize=1024)
def _bond_grants(pack: Pack, key: str) -> tuple[Grant, ...]:
    """With the bond's name filled in wherever an ability reads or gains layers."""

    def named(ability: Ability) -> Ability:
        uses_layers = (
            ability.per_layer or ability.effect is Effect.LAYERS or ability.when is Condition.LAYERS_AT_LEAST
        )
        return replace(ability, bond=key) if uses_layers and not ability.bond else ability

    return tuple(
        replace(grant, abilities=tuple(map(named, grant.abilities))) for grant in pack.bonds[key].grants
    )


@lru_cache(maxsize=16384)
def _is_everyones(ability: Ability) -> bool:
    """Whether it is the same for every player and in both forms."""
    return ability.elite_amount is None and ability.effect is not Effect.LAYERS and not ability.kit


@lru_cache(maxsize=16384)
def _bonds_named(ability: Ability) -> tuple[str, ...]:
    read = (each.name for each in (*ability.requires, *ability.scales) if each.measure in BOND_MEASURES)
    return tuple(filter(None, (ability.bond, *read)))


def summon_of(kit_name: str) -> str:
    """The summon behind a kit that a line-up has named."""
    return kit_name.removesuffix(":elite").rpartition(":")[0]


def _within_capacity(held: tuple[Ability, ...], of_skill: tuple[Ability, ...]) -> tuple[Ability, ...]:
    """Without the passives that do not fit. A pack's check cannot foresee what teammates will lend."""
    if len(held) + len(of_skill) <= MAX_PASSIVES:
        return held
    number = count(1 + sum(ability.on is Trigger.PASSIVE for ability in of_skill))
    return tuple(each for each in held if each.on is not Trigger.PASSIVE or next(number) <= MAX_PASSIVES)


class Lineup:
    """A preview is for stat sheets and rehearsals, and leaves the match as it was."""

    def __init__(self, game: Game, player: Player, side: Side, start: BattleStart) -> None:
        self.player = player
        self.side = side
        self.summon_kits: dict[str, Kit] = {}  # of what its abilities can call into the battle
        self._game = game
        self._roster = game.roster(player)
        self._start = start
        self._stage = game.pack.stages[game.state.opening.stage]
        game.effects.fire(player, start)
        self._bond_counts = bonds.bond_counts(game, player)
        self._grants = list(self._grants_in_force())
        self._elite_bonds = tuple(
            key for key in self._bond_counts if game.pack.bonds[key].counting is Counting.ELITES
        )
        self._named_bonds: set[str] = set()
        self.abilities = self._bound(self._granted(Receiver.PLAYER, ()), (), elite=False)

    def spec(self, units: Iterable[UnitSpec]) -> PlayerSpec:
        """To be called last, once every ability has named its bonds."""
        game, player = self._game, self.player
        layers = {
            key: bonds.shown_layers(game, player, key) for key in game.pack.bonds if key in self._named_bonds
        }
        return PlayerSpec(seat=player.seat, units=tuple(units), layers=layers, abilities=self.abilities)

    def unit(self, piece: Piece) -> UnitSpec:
        assert piece.tile is not None
        owner = self.player.find(piece.owner) if piece.owner else None
        is_summon = piece.kind is PieceKind.SUMMON
        return UnitSpec(
            uid=piece.uid,
            key=self._roster.fighters.get(piece.id, piece.id),
            kit=self._summon_kit(piece.id, bool(owner and owner.elite), self._given(piece))
            if is_summon
            else self._operator_kit(piece),
            tile=map_tile(self._game.pack.match.geometry, self.side, piece.tile),
            facing=map_facing(self.side, piece.facing),
            owner=piece.owner,
            elite=piece.elite,
        )

    def guests(self) -> Iterator[UnitSpec]:
        for number, guest in enumerate((*self._start.guests, *self._turrets())):
            kit = self._summon_kit(guest.summon, False, guest.abilities)
            yield UnitSpec(
                uid=FIRST_GUEST_UID - MAX_SEATS * number - self.player.seat,
                key=guest.summon,
                kit=replace(kit, stats=guest.stats or kit.stats),
                tile=map_tile(self._game.pack.match.geometry, self.side, guest.tile),
                facing=map_facing(self.side, guest.facing),
                owner=NO_OWNER,
            )

    def _turrets(self) -> Iterator[Guest]:
        geometry, devices = self._game.pack.match.geometry, self._stage.devices
        (bottom, left), (top, right) = geometry.board
        for device, kind in zip(devices, device_kinds(self._stage, self.player.devices), strict=True):
            row, column = board_tile(geometry, self.side, device.tile)
            if (
                device.summon
                and kind is device.kind
                and bottom - 1 <= row <= top + 1
                and left <= column <= right
            ):
                yield Guest(device.summon, (row, column), map_facing(self.side, device.facing), None, ())

    def for_enemy(self, kit: Kit) -> tuple[Ability, ...]:
        return self._bound(self._granted(Receiver.ENEMIES, kit.tags), (), elite=False)

    def _grants_in_force(self) -> Iterator[tuple[Grant, str | None]]:
        """Each with the bond that gives it, if one does."""
        pack, player = self._game.pack, self.player
        if player.band:
            yield from ((grant, None) for grant in pack.bands[player.band].grants)
        for key, standing in self._bond_counts.items():
            for grant in _bond_grants(pack, key):
                if max(1, grant.tier) <= standing.tier <= (grant.until_tier or standing.tier):
                    yield grant, key
        yield from ((grant, None) for lasting in player.lasting for grant in lasting.grants)
        yield from ((grant, None) for grant in self._start.grants)

    def _granted(
        self, receiver: Receiver, tags: tuple[str, ...], member_of: tuple[str, ...] = ()
    ) -> list[Ability]:
        return [
            ability
            for grant, bond in self._grants
            if grant.to is receiver or (grant.to is Receiver.MEMBERS and bond in member_of)
            if grant.tag is None or grant.tag in tags
            for ability in grant.abilities
        ]

    def _operator_kit(self, piece: Piece) -> Kit:
        kit, own_bonds = self._roster.kit(piece.id, piece.elite), bonds.piece_bonds(self._roster, piece)
        pack, start = self._game.pack, self._start
        enjoyed = own_bonds + bonds.joined_cores(pack, self._bond_counts, own_bonds)
        tags = kit.tags + enjoyed
        member_of = enjoyed + (self._elite_bonds if piece.elite else ())
        raised_by = sum([layers for uid, layers in start.extra_layers if uid == piece.uid])
        extra = [
            *(
                row
                for item in piece.items
                for row in in_form(form_in_force(pack.items[item.id], item.elite).abilities, item.elite)
            ),
            *self._granted(Receiver.OPERATORS, tags, member_of),
            *self._given(piece),
            *(
                replace(row, amount=row.amount + raised_by)
                for uid, row in start.trait_layers
                if uid == piece.uid
            ),
        ]
        return self._with(replace(kit, tags=tags), extra, own_bonds, piece.elite)

    def _given(self, piece: Piece) -> list[Ability]:
        return [ability for uid, ability in self._start.abilities if uid == piece.uid]

    def _summon_kit(self, key: str, elite: bool, given: Iterable[Ability] = ()) -> Kit:
        kit = self._roster.summon_kit(key, elite)
        return self._with(kit, [*self._granted(Receiver.SUMMONS, kit.tags), *given], (), elite)

    def _with(self, kit: Kit, extra: list[Ability], own_bonds: tuple[str, ...], elite: bool) -> Kit:
        skill = kit.skill and replace(kit.skill, abilities=self._bound(kit.skill.abilities, own_bonds, elite))
        held = self._bound((*kit.abilities, *extra, *self._stage.abilities), own_bonds, elite)
        return replace(kit, skill=skill, abilities=_within_capacity(held, skill.abilities if skill else ()))

    def _bound(
        self, abilities: Iterable[Ability], own_bonds: tuple[str, ...], elite: bool
    ) -> tuple[Ability, ...]:
        """Ties abilities to this player: to their active bonds, and to their own kits of summons."""
        bound = tuple(abilities)
        if not all(map(_is_everyones, bound)):
            bound = self._tied(bound, own_bonds, elite)
        self._named_bonds.update(*map(_bonds_named, bound))
        return bound

    def _tied(
        self, abilities: Iterable[Ability], own_bonds: tuple[str, ...], elite: bool
    ) -> tuple[Ability, ...]:
        bound: list[Ability] = []
        leader_is_gone = False
        for ability in in_form(abilities, elite):
            before, leads = len(bound), ability.follows is Follows.NOTHING
            if leader_is_gone and not leads:
                if ability.follows is Follows.FIRED:
                    continue
                ability = replace(ability, follows=Follows.NOTHING)
            if ability.effect is Effect.LAYERS:
                named = own_bonds if ability.bond == OWN_BONDS else (ability.bond or "",)
                active = [key for key in named if self._bond_counts.get(key, bonds.NO_MEMBERS).tier]
                bound += [replace(ability, bond=key) for key in active]
            elif ability.kit and ability.kit in self._game.pack.summons:
                bound.append(replace(ability, kit=self._called_kit(ability.kit, elite)))
            else:
                bound.append(ability)
            if leads:
                leader_is_gone = len(bound) == before
        return tuple(bound)

    def _called_kit(self, key: str, elite: bool) -> str:
        name = f"{key}:{self.player.seat}{':elite' if elite else ''}"
        if name not in self.summon_kits:
            # Entered before it is complete, because a summon may summon its own kind.
            self.summon_kits[name] = self._roster.summon_kit(key, elite)
            self.summon_kits[name] = self._summon_kit(key, elite)
        return name
