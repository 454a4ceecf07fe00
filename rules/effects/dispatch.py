"""Finds the handlers that an event concerns, and calls them in order, each in isolation."""

import logging
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import chain

import msgspec

from rules.effects.context import Context
from rules.effects.registry import Binding, Registry
from rules.effects.source import EffectSource, SourceKind
from rules.pack.roster import EffectUse, Hook, ItemKind, form_in_force
from rules.pack.schema import Pack
from rules.player import bonds
from rules.state import effect_events as events
from rules.state.effect_events import EffectEvent
from rules.state.game import Game
from rules.state.player import LastingEffect, Piece, PieceKind, Player, ShopSlot

log = logging.getLogger(__name__)


class Listener(msgspec.Struct, frozen=True, gc=False):
    source: EffectSource
    binding: Binding
    index: int  # among its source's effects
    must_stay: bool = False  # is passed over if an earlier handler has removed its source


Bound = list[tuple[int, Binding]]  # each with its index among its source's effects
ByHook = dict[Hook, Bound]
ByForm = dict[str, tuple[Bound, Bound]]  # by id: of the plain form, and of the elite

# A trait on one of these answers only to its own operator's gain, sale or price.
_PERSONAL_HOOKS = frozenset({Hook.GAIN, Hook.SOLD, Hook.PRICE})
_OF_ONE_SOURCE = frozenset({Hook.EQUIP, Hook.ART, Hook.DESTROY, Hook.CARD_PICK})
_NO_FORMS: tuple[Bound, Bound] = ([], [])
_ITEM_HOOK = {ItemKind.EQUIPMENT: None, ItemKind.CONSUMABLE: Hook.EQUIP, ItemKind.ART: Hook.ART}


def _by_hook(
    registry: Registry, uses: Iterable[EffectUse], elite: bool = False, default: Hook | None = None
) -> ByHook:
    table: ByHook = {}
    for index, use in enumerate(uses):
        binding = registry.bind(use, elite, default)
        for hook in binding.calls:
            table.setdefault(hook, []).append((index, binding))
    return table


def _source_table(
    registry: Registry, kind: SourceKind, uses: dict[str, tuple[EffectUse, ...]]
) -> dict[Hook, list[Listener]]:
    table: dict[Hook, list[Listener]] = {hook: [] for hook in Hook}
    for key, effects in uses.items():
        for hook, bound in _by_hook(registry, effects).items():
            table[hook] += _listeners(EffectSource(kind, key), bound)
    return table


class _PackBindings:
    """Every effect of a pack, bound once and listed by hook."""

    def __init__(self, pack: Pack, registry: Registry) -> None:
        self.traits: dict[Hook, ByForm] = {hook: {} for hook in Hook}
        self.items: dict[Hook, ByForm] = {hook: {} for hook in Hook}
        everyone = _source_table(registry, SourceKind.GLOBAL, {"": pack.effects})
        of_bonds = _source_table(registry, SourceKind.BOND, {k: v.effects for k, v in pack.bonds.items()})
        # Each with the tier that it needs.
        self.of_bonds = {hook: [(each.binding.use.tier, each) for each in of_bonds[hook]] for hook in Hook}
        # By band: the pack's own listeners, and the band's.
        self.general: dict[str | None, dict[Hook, list[Listener]]] = {}
        for band in (None, *pack.bands):
            own = _source_table(registry, SourceKind.BAND, {band: pack.bands[band].effects} if band else {})
            self.general[band] = {hook: everyone[hook] + own[hook] for hook in Hook}
        for elite in (False, True):
            for key, operator in pack.operators.items():
                uses = form_in_force(operator.trait, elite).effects if operator.trait else ()
                for hook, bound in _by_hook(registry, uses, elite).items():
                    self.traits[hook].setdefault(key, ([], []))[elite].extend(bound)
            for key, item in pack.items.items():
                uses = form_in_force(item, elite).effects
                for hook, bound in _by_hook(registry, uses, elite, _ITEM_HOOK[item.kind]).items():
                    self.items[hook].setdefault(key, ([], []))[elite].extend(bound)


_pack_bindings = lru_cache(maxsize=8)(_PackBindings)


def _listeners(
    source: EffectSource, bound: Iterable[tuple[int, Binding]], must_stay: bool = False
) -> list[Listener]:
    return [Listener(source, binding, index, must_stay) for index, binding in bound]


class Dispatcher:
    def __init__(self, game: Game, registry: Registry) -> None:
        self.game = game
        self.registry = registry
        self.errors: dict[str, int] = {}  # by handler key
        self._bound = _pack_bindings(game.pack, self.registry)
        self._lasting: dict[LastingEffect, ByHook] = {}
        self._depth = 0

    def fire(self, player: Player, event: EffectEvent) -> None:
        hook = event.hook
        if hook in _OF_ONE_SOURCE:
            self._call(player, self._led_by_source(player, event), event)
        elif hook in _PERSONAL_HOOKS and isinstance(event, (events.Gain, events.Sold)):
            self._call(player, self._listening(player, hook, event.piece), event)
        else:
            self._call(player, self._listening(player, hook), event)

    def _led_by_source(self, player: Player, event: EffectEvent) -> Iterable[Listener]:
        """The item or card that the event is about comes first, and an item's use reaches nothing else."""
        own: list[Listener] = []
        match event:
            case events.Equipped():
                return self._own_item(event.item, event.target, event.hook)
            case events.ArtCast():
                return self._own_item(event.item, None, event.hook)
            case events.Destroyed():
                own = self._own_item(event.item, event.holder, event.hook)
            case events.CardPick():
                bound = _by_hook(self.registry, event.card.effects, default=event.hook).get(event.hook, ())
                own = _listeners(EffectSource(SourceKind.CARD, event.card_id), bound)
        return chain(own, self._listening(player, event.hook))

    def prices(self, player: Player, slots: list[ShopSlot]) -> list[int]:
        """What each costs now. An operator's own trait comes first."""
        listeners = [each for each in self._listening(player, Hook.PRICE) if self._is_due(player, each, True)]
        traits, quoted = self._bound.traits[Hook.PRICE], []
        for slot in slots:
            own = traits[slot.id][False] if slot.id in traits and slot.kind is PieceKind.OPERATOR else None
            if not (own or listeners):
                quoted.append(slot.price)
                continue
            event = events.Price(slot, slot.price)
            if own:
                self._call(player, _listeners(EffectSource(SourceKind.TRAIT, slot.id), own), event)
            for listener in listeners:
                self._call_one(player, listener, event)
            quoted.append(max(0, event.price))
        return quoted

    def _listening(self, player: Player, hook: Hook, subject: Piece | None = None) -> Iterator[Listener]:
        """Global, band, bonds, traits, equipped items, lasting effects: each as it is when its turn comes."""
        bound = self._bound
        yield from bound.general[player.band][hook]
        for tier, listener in bound.of_bonds[hook]:
            if bonds.bond_counts(self.game, player).get(listener.source.id, bonds.NO_MEMBERS).tier >= tier:
                yield listener
        if subject:
            yield from self._trait(player, subject, hook)
        elif (traits := bound.traits[hook]) and hook not in _PERSONAL_HOOKS:
            yield from [
                Listener(EffectSource(SourceKind.TRAIT, piece.id, piece), binding, index, must_stay=True)
                for piece in (*player.board, *player.hand)
                if piece and piece.id in traits and piece.kind is PieceKind.OPERATOR
                for index, binding in traits[piece.id][piece.elite]
                if piece.tile or binding.use.from_hand
            ]
        if (items := bound.items[hook]) and hook is not Hook.DESTROY:
            yield from [
                Listener(EffectSource(SourceKind.ITEM, item.id, item, holder), binding, index, must_stay=True)
                for holder in (*player.board, *player.stored())
                if holder.items
                for item in holder.items
                if item.id in items
                for index, binding in items[item.id][item.elite]
            ]
        for lasting in player.lasting.copy():
            if lasting not in self._lasting:
                self._lasting[lasting] = _by_hook(self.registry, lasting.uses)
            if uses := self._lasting[lasting].get(hook):
                yield from _listeners(
                    EffectSource(SourceKind.LASTING, lasting.id, lasting=lasting), uses, True
                )

    def run_trait(self, player: Player, piece: Piece, event: EffectEvent, acting_as: Piece | None) -> bool:
        listeners = self._trait(player, piece, event.hook, acting_as)
        self._call(player, listeners, event)
        return bool(listeners)

    def require_valid(self, use: EffectUse) -> None:
        self.registry.bind(use)

    def _trait(
        self, player: Player, piece: Piece, hook: Hook, acting_as: Piece | None = None
    ) -> list[Listener]:
        """One operator's trait. On a gain it is listed as many times as active bonds repeat it."""
        bound = self._bound.traits[hook].get(piece.id, _NO_FORMS)[piece.elite]
        if not bound or piece.kind is not PieceKind.OPERATOR:
            return []
        listeners = _listeners(EffectSource(SourceKind.TRAIT, piece.id, acting_as or piece), bound)
        return listeners * self._gain_repeats(player) if hook is Hook.GAIN else listeners

    def objection(self, player: Player, event: events.Equipped | events.ArtCast) -> str | None:
        holder = event.target if isinstance(event, events.Equipped) else None
        listeners = self._own_item(event.item, holder, event.hook)
        if not listeners and self.game.pack.items[event.item.id].kind is not ItemKind.EQUIPMENT:
            return "that item has no effect"
        for listener in listeners:
            context = Context(self.game, player, listener.source, read_only=True)
            try:
                if objection := listener.binding.handler.objection(context, event):
                    return objection
            except Exception:
                self._record_error(listener)
                return "that item's effect failed"
        return None

    def _call(self, player: Player, listeners: Iterable[Listener], event: EffectEvent) -> None:
        if self._depth >= self.game.limits.effect_depth:
            return
        self._depth += 1
        try:
            for listener in listeners:
                if self._is_due(player, listener, event.pure):
                    self._call_one(player, listener, event)
                    if event.is_settled:
                        break
        finally:
            self._depth -= 1

    def _call_one(self, player: Player, listener: Listener, event: EffectEvent) -> None:
        context = Context(self.game, player, listener.source, read_only=event.pure)
        try:
            listener.binding.calls[event.hook](context, event)
        except Exception:
            self._record_error(listener)

    def _record_error(self, listener: Listener) -> None:
        key = listener.binding.use.key
        if key not in self.errors:
            log.exception("effect %r of %s %r failed", key, listener.source.kind, listener.source.id)
        self.errors[key] = self.errors.get(key, 0) + 1

    def _is_due(self, player: Player, listener: Listener, pure: bool) -> bool:
        use, source = listener.binding.use, listener.source
        if use.rounds and self.game.state.round not in use.rounds:
            return False
        if listener.must_stay and not _still_there(player, source):
            return False
        return pure or (use.every == 1 and not use.per_round) or _count_call(player, listener)

    def _own_item(self, item: Piece, holder: Piece | None, hook: Hook) -> list[Listener]:
        bound = self._bound.items[hook].get(item.id, _NO_FORMS)[item.elite]
        return _listeners(EffectSource(SourceKind.ITEM, item.id, item, holder), bound)

    def _gain_repeats(self, player: Player) -> int:
        return max(
            (
                times
                for key in bonds.active_bonds(self.game, player)
                for layers, times in self.game.pack.bonds[key].gain_repeats
                if player.layers.get(key, 0) >= layers
            ),
            default=1,
        )


def _still_there(player: Player, source: EffectSource) -> bool:
    if source.lasting:
        return source.lasting in player.lasting
    if source.holder:
        return source.piece in source.holder.items and player.area_of(source.holder) is not None
    return source.piece is not None and player.area_of(source.piece) is not None


def _count_call(player: Player, listener: Listener) -> bool:
    """Applies `every` and `perRound`, which count for each source apart."""
    use, source = listener.binding.use, listener.source
    name = f"calls:{source.kind}:{source.id}:{listener.index}"
    if use.every > 1:
        counters = source.piece.counters if source.piece else player.counters
        counters[name] = counters.get(name, 0) + 1
        if counters[name] % use.every:
            return False
    if use.per_round:
        name += f":{source.piece.uid}" if source.piece else ""
        player.round_counters[name] = player.round_counters.get(name, 0) + 1
        return player.round_counters[name] <= use.per_round
    return True
