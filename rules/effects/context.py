"""What an effect handler can do. A helper that is given nonsense does nothing, and says so by its result."""

from __future__ import annotations

from collections.abc import Callable, Collection, Sequence
from functools import wraps
from operator import index
from typing import Concatenate, ParamSpec, TypeVar

from msgspec.structs import replace

from rules.effects.read_context import ReadContext
from rules.effects.source import SourceKind
from rules.pack.roster import MOST_BOUNTY_ENEMIES, Bounty, EffectUse, Grant, Hook, Item, ItemKind, Operator
from rules.pack.settings import TickerKind
from rules.player import board, bonds, equipment, hand, pieces, shop, stock, terrain
from rules.rng import Rng
from rules.state import effect_events as events
from rules.state.events import Gifted, Ticker
from rules.state.player import Area, LastingEffect, Piece, PieceKind, PrivateChoice, TakenBounty
from sim.grid import DeviceKind, Footing, Tile

P = ParamSpec("P")
R = TypeVar("R")


class ImpureEffectError(RuntimeError):
    pass


def writes(helper: Callable[Concatenate[Context, P], R]) -> Callable[Concatenate[Context, P], R]:
    """Views raise prices and previews too. If those could change the match, no replay would agree."""

    @wraps(helper)
    def guarded(context: Context, /, *args: P.args, **kwargs: P.kwargs) -> R:
        if context.read_only:
            raise ImpureEffectError(f"{helper.__name__} cannot be used in a price, a preview or an objection")
        context._game.touched.add(context.seat)
        return helper(context, *args, **kwargs)

    return guarded


class Context(ReadContext):
    @property
    @writes
    def rng(self) -> Rng:
        return self._game.state.effect_rng

    def teammates(self) -> list[Context]:
        """The other living players, in seat order from the next one on."""
        others = sorted(self._game.living(), key=lambda player: player.seat < self.seat)
        return [
            Context(self._game, each, self.source, self.read_only)
            for each in others
            if each is not self._player
        ]

    def for_operator(self, piece: Piece) -> Context:
        """The same context with this operator as the bearer, to measure or act from its place."""
        source = self.source
        moved = (
            replace(source, piece=piece) if source.kind is SourceKind.TRAIT else replace(source, holder=piece)
        )
        return Context(self._game, self._player, moved, self.read_only)

    def player(self, seat: int) -> Context | None:
        return (
            self
            if seat == self.seat
            else next((mate for mate in self.teammates() if mate.seat == seat), None)
        )

    @writes
    def set_counter(self, name: str, value: int, *, this_round: bool = False) -> None:
        self._counters(this_round)[name] = index(value)

    def add_counter(self, name: str, amount: int = 1, *, this_round: bool = False) -> int:
        self.set_counter(name, self.counter(name, this_round=this_round) + amount, this_round=this_round)
        return self.counter(name, this_round=this_round)

    @writes
    def add_funds(self, amount: int) -> None:
        self._player.funds = max(0, self._player.funds + index(amount))

    @writes
    def add_pending_funds(self, amount: int) -> None:
        """Paid as the next round starts."""
        self._player.pending_funds = max(0, self._player.pending_funds + index(amount))

    @writes
    def spend_funds(self, amount: int) -> bool:
        if not 0 <= index(amount) <= self.funds:
            return False
        shop.pay(self._player, amount)
        shop.report_spending(self._game, self._player, amount, "effect")
        return True

    @writes
    def grant_free_refreshes(self, number: int) -> None:
        self._player.shop.free_refreshes += max(0, index(number))

    @writes
    def set_shop_slot(
        self, place: int, kind: PieceKind, key: str | None, *, price: int | None = None, frozen: bool = False
    ) -> bool:
        """No key empties the slot."""
        slots = self._player.shop.slots
        if not 0 <= place < len(slots) or (key and not self._exists(kind, key)):
            return False
        slot = slots[place] = shop.new_slot(self._game, self._player, kind, key) if key else None
        if slot:
            slot.price = slot.price if price is None else max(0, index(price))
            slot.frozen = frozen or self._player.shop.frozen
        return True

    @writes
    def add_layers(self, bond: str, amount: int, *, require_active: bool = False) -> int:
        """Returns the layers added, which stop at the cap."""
        if bond not in self.pack.bonds or (require_active and not self.bond(bond).tier):
            return 0
        return bonds.add_layers(self._game, self._player, bond, index(amount), "effect")

    @writes
    def set_bond_bonus(self, bond: str, members: int) -> None:
        if bond in self.pack.bonds:
            self._player.bond_bonus[bond] = max(0, index(members))
            self._player.piece_changes += 1

    @writes
    def raise_deploy_cap(self, *, by: int = 0, at_least: int = 0) -> None:
        wanted = max(self.deploy_cap + max(0, index(by)), index(at_least))
        self._player.deploy_cap = min(wanted, self._game.limits.most_deployed)

    def roll_operator(
        self,
        *,
        tier: int | None = None,
        max_tier: int | None = None,
        bond: str | None = None,
        where: Callable[[Operator], bool] | None = None,
        excluding: Collection[str] = (),
    ) -> str | None:
        """Weighted by the copies left in the shared pool."""

        def wanted(operator: Operator) -> bool:
            fits = tier in (None, operator.tier) and operator.tier <= (max_tier or operator.tier)
            return fits and (bond is None or bond in operator.bonds) and (where is None or where(operator))

        operators = self.pack.operators
        shared = {
            key: copies
            for key, copies in stock.drawable(self._game, self._player).items()
            if key in operators and key not in excluding and wanted(operators[key])
        }
        return stock.draw(self.rng, shared)

    def roll_item(
        self,
        *,
        tier: int | None = None,
        max_tier: int | None = None,
        among: Collection[str] | None = None,
        excluding: Collection[str] = (),
    ) -> str | None:
        def wanted(item: Item) -> bool:
            return tier in (None, item.tier) and item.tier <= (max_tier or item.tier)

        keys = [key for key in stock.items_in_stock(self._game, wanted, among) if key not in excluding]
        return self.rng.pick(keys) if keys else None

    def grant_operator(self, key: str, *, elite: bool = False, require_pool: bool = True) -> Piece | None:
        """Without `require_pool` it is granted even from an empty pool, and then holds no copy."""
        return self._grant(PieceKind.OPERATOR, key, elite, require_pool)

    def grant_item(self, key: str, *, elite: bool = False, require_pool: bool = True) -> Piece | None:
        """Without `require_pool` it is granted even from an empty stock, which goes into debt."""
        return self._grant(PieceKind.ITEM, key, elite, require_pool)

    @writes
    def _grant(self, kind: PieceKind, key: str, elite: bool, require_pool: bool) -> Piece | None:
        left = self.copies_left(kind, key)
        if not self._exists(kind, key) or not self.alive or (require_pool and left is not None and left <= 0):
            return None
        on_credit = kind is PieceKind.ITEM and not require_pool
        return pieces.acquire(self._game, self._player, kind, key, "grant", elite=elite, on_credit=on_credit)

    @writes
    def offer(self, kind: PieceKind, keys: Sequence[str], label: str) -> None:
        """Queues a free pick of one."""
        pieces.offer(self._game, self._player, label, kind, [key for key in keys if self._exists(kind, key)])

    @writes
    def offer_cards(self, keys: Sequence[str]) -> bool:
        """Opens a private choice."""
        known = tuple(key for key in keys if key in self.pack.cards)
        if not known or not self.can_choose:
            return False
        self._player.choice = PrivateChoice(self._game.next_serial(), known)
        return True

    @writes
    def promote(self, piece: Piece) -> bool:
        """An operator or an item becomes elite where it is."""
        return self.area_of(piece) is not None and pieces.promote(self._game, self._player, piece)

    @writes
    def destroy(self, piece: Piece) -> bool:
        """Its copies return to the pool, and its equipment to the hand."""
        if self.area_of(piece) is None:
            return False
        pieces.discard(self._game, self._player, piece)
        return True

    @writes
    def transform(self, piece: Piece, key: str) -> Piece | None:
        """Replaces an operator by another, which takes its tile if it may stand there."""
        if piece.kind is not PieceKind.OPERATOR or not self._exists(piece.kind, key):
            return None
        post = (piece.tile, piece.facing) if piece.tile else None
        if not self.destroy(piece):
            return None
        return pieces.acquire(self._game, self._player, piece.kind, key, "grant", post=post)

    @writes
    def equip_directly(self, item: Piece, target: Piece) -> bool:
        """Into a free slot, with no equip effect."""
        is_loose = item.kind is PieceKind.ITEM and self.area_of(item) not in (None, Area.EQUIPPED)
        has_slot = target in self.operators() and len(target.items) < self._game.limits.equipment
        if not (is_loose and has_slot and self.pack.items[item.id].kind is ItemKind.EQUIPMENT):
            return False
        hand.remove(self._player, item)
        equipment.attach(self._player, item, target)
        hand.close_gaps(self._game, self._player)
        return True

    @writes
    def trigger_trait(self, piece: Piece, hook: Hook, *, acting_as: Piece | None = None) -> bool:
        """Runs now what an owned operator's trait does on that hook."""
        subject = acting_as or piece
        event = {
            Hook.GAIN: events.Gain(subject, "grant"),
            Hook.SOLD: events.Sold(subject, 0),
            Hook.ROUND_START: events.RoundStart(),
            Hook.PREP_START: events.PrepStart(),
            Hook.PREP_END: events.PrepEnd(),
            Hook.REFRESH: events.Refreshed(free=True, price=0),
        }.get(hook)
        if event is None or self.area_of(piece) is None:
            return False
        return self._game.effects.run_trait(self._player, piece, event, acting_as)

    @writes
    def set_device_active(self, alias: str, active: bool) -> None:
        for place, device in enumerate(self.pack.stages[self._game.state.opening.stage].devices):
            if device.alias == alias:
                self._player.devices[place] = device.kind if active else None
        board.evict_illegal(self._game, self._player)

    @writes
    def replace_devices(self, kind: DeviceKind, by: DeviceKind | None) -> None:
        """Every standing device of one kind becomes another, or with none is removed."""
        stage, changes = self.pack.stages[self._game.state.opening.stage], self._player.devices
        for place, standing in enumerate(terrain.device_kinds(stage, changes)):
            if standing is kind:
                changes[place] = DeviceKind(by) if by else None
        board.evict_illegal(self._game, self._player)

    @writes
    def set_footing(self, tile: Tile, footing: Footing) -> None:
        if terrain.is_on_board(self.pack.match.geometry, tile):
            self._player.footing[tile] = Footing(footing)
            board.evict_illegal(self._game, self._player)

    @writes
    def add_lasting(
        self,
        name: str,
        text: str = "",
        *,
        key: str | None = None,
        uses: Sequence[EffectUse] = (),
        grants: Sequence[Grant] = (),
        counter: int | None = None,
        hidden: bool = False,
    ) -> LastingEffect:
        """One with the same key is replaced. Without a key it gets a new one."""
        for use in uses:
            self._game.effects.require_valid(use)  # a bad one fails here, inside its author's handler
        key = key or f"effect:{self._game.next_serial()}"
        self.remove_lasting(key)
        lasting = LastingEffect(
            id=key,
            name=name,
            text=text,
            uses=tuple(uses),
            grants=tuple(grants),
            counter=counter,
            hidden=hidden,
        )
        self._player.lasting.append(lasting)
        return lasting

    @writes
    def remove_lasting(self, key: str) -> None:
        self._player.lasting = [lasting for lasting in self._player.lasting if lasting.id != key]

    @writes
    def set_lasting_counter(self, key: str, value: int | None) -> None:
        if lasting := self.lasting(key):
            lasting.counter = None if value is None else index(value)

    @writes
    def add_bounty(self, name: str, bounty: Bounty) -> bool:
        is_sound = 1 <= bounty.count <= MOST_BOUNTY_ENEMIES and bounty.battles >= 1 and bounty.coins >= 0
        if bounty.enemy not in self.pack.enemies or not is_sound:
            return False
        self._player.bounties.append(TakenBounty(name, bounty, bounty.battles))
        return True

    @writes
    def notify(self, text: str) -> None:
        self._game.notify(self._player, text)

    @writes
    def ticker(self, text: str) -> None:
        self._game.announce(Ticker(text=text, player_id=self.player_id))

    @writes
    def announce_gift(self, giver: int, subject: str) -> None:
        """Tells this player what the one in seat `giver` has sent."""
        game = self._game
        if 0 <= giver < len(game.state.players):
            game.announce(game.ticker(TickerKind.GIFT, game.state.players[giver], subject), self._player)
            game.events.append(Gifted(giver, self.seat))

    def _exists(self, kind: PieceKind, key: str) -> bool:
        if kind is PieceKind.ITEM:
            return key in self.pack.items
        return kind is PieceKind.OPERATOR and key in self._game.roster(self._player).operators
