"""The effect handlers that every pack can use."""

from rules.effects.builtin import (
    battle,
    bonds,
    bounties,
    economy,
    gifts,
    ground,
    pieces,
    rewards,
    sharing,
    timing,
    visitors,
)
from rules.effects.registry import Handler, Registry

HANDLERS: dict[str, type[Handler]] = {
    "funds": economy.Funds,
    "free_refreshes": economy.FreeRefreshes,
    "price": economy.PriceChange,
    "sale_bonus": economy.SaleBonus,
    "interest": economy.Interest,
    "set_income": economy.SetIncome,
    "withhold_income": economy.WithholdIncome,
    "layers": bonds.Layers,
    "extra_members": bonds.ExtraMembers,
    "grant_operator": rewards.GrantOperator,
    "offer_operators": rewards.OfferOperators,
    "stock_shop": rewards.StockShop,
    "take_from_shop": rewards.TakeFromShop,
    "twin_in_shop": rewards.TwinInShop,
    "swap_with_shop": rewards.SwapWithShop,
    "grant_item": rewards.GrantItem,
    "offer_items": rewards.OfferItems,
    "promote": pieces.Promote,
    "promote_next_purchase": pieces.PromoteNextPurchase,
    "mutate": pieces.Mutate,
    "mimic": pieces.Mimic,
    "copy_operator": pieces.CopyOperator,
    "transfer": gifts.Transfer,
    "send_gift": gifts.SendGift,
    "pass_on": gifts.PassOn,
    "bounty": bounties.RandomBounty,
    "private_choice": bounties.OfferCards,
    "deploy_cap": ground.DeployCap,
    "replace_devices": ground.ReplaceDevices,
    "switch_devices": ground.SwitchDevices,
    "set_footing": ground.SetFooting,
    "battle_bonus": battle.BattleBonus,
    "give_abilities": battle.GiveAbilities,
    "battle_layers": battle.BattleLayers,
    "raise_trait_layers": battle.RaiseTraitLayers,
    "share_items": sharing.ShareItems,
    "devour": battle.Devour,
    "guest": visitors.AddGuest,
    "replace_enemies": visitors.ReplaceEnemies,
    "lasting": timing.AddLasting,
    "end_lasting": timing.EndLasting,
    "count": timing.CountEvents,
    "run_traits": timing.RunTraits,
}


def register(registry: Registry) -> None:
    for key, handler in HANDLERS.items():
        registry.register(key, handler)
