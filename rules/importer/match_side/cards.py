"""The season's draft cards."""

from msgspec import to_builtins
from msgspec.structs import replace

from rules.importer.blackboard import Blackboard, MissingKeyError
from rules.importer.descriptions import describe
from rules.importer.match_side.buffs import Behaviour, BuffReader, Holder
from rules.importer.match_side.guests import MAP_CHANGE
from rules.importer.match_side.tables import EffectRow
from rules.importer.recipe_files import recipes
from rules.pack.roster import MOST_BOUNTY_ENEMIES, Bounty, Card, EffectUse, Family, Hook, Payout

_PAYOUTS = {"add_enemy_kill_gain_coin": Payout.KILL, "add_enemy_selfbattle_win_gain_coin": Payout.PERFECT}
_TEAM_ICON = "icon_team_buff"
TRAINING_DECK = "training"  # bounties that pay for a perfect battle come only from an art
MOST_BATTLES = 2
SHOP_TIERS = (4, 5, 6)


def import_bounties(reader: BuffReader) -> dict[str, Card]:
    cards = {}
    for key, row in reader.tables.effect_info_data_dict.items():
        if row.effect_type == "ENEMY_GAIN" and recipes("cards").get(key, {}).get("offered", True):
            try:
                cards[key] = _bounty(reader, key, row)
                reader.source.coverage.count("cards", key, cards[key].differs)
            except MissingKeyError as error:
                reader.source.coverage.miss("cards", key, f"The tables lack {error}.")
    return cards


def _bounty(reader: BuffReader, key: str, row: EffectRow) -> Card:
    buff = next((buff for buff in reader.tables.buffs(key) if buff.key in _PAYOUTS), None)
    if buff is None:
        raise MissingKeyError("a kind of bounty that we know")
    board, payout = Blackboard(buff.blackboard), _PAYOUTS[buff.key]
    enemy, battles = board.text("enemy_id"), round(board.number("round"))
    if enemy not in reader.pack.enemies:
        raise MissingKeyError(enemy)
    bounty = Bounty(
        enemy=enemy,
        count=max(1, min(round(board.number("count")), MOST_BOUNTY_ENEMIES)),
        coins=max(0, round(board.number("coin"))),
        payout=payout,
        battles=max(1, min(battles, MOST_BATTLES)),
    )
    differs = [f"It lasts {MOST_BATTLES} battles, and not all that follow."] * (battles > MOST_BATTLES)
    differs += [
        f"These of its numbers do nothing: {', '.join(unread)}." for unread in [board.unread()] if unread
    ]
    return Card(
        name=row.effect_name or key,
        text=describe(row.effect_desc),
        family=Family.BOUNTY,
        deck=TRAINING_DECK if payout is Payout.PERFECT else None,
        bounty=bounty,
        differs=tuple(differs),
    )


def import_tactics(reader: BuffReader) -> dict[str, Card]:
    cards = {}
    for key, row in reader.tables.effect_info_data_dict.items():
        if row.effect_type == "BUFF_GAIN" and (card := _tactic(reader, key, row)):
            reader.source.coverage.count("cards", key, card.differs)
            cards[key] = card
    return cards


def _tactic(reader: BuffReader, key: str, row: EffectRow) -> Card | None:
    """None for one that belongs to a stage which no mode draws."""
    card = Card(name=row.effect_name or key, text=describe(row.effect_desc), family=Family.TACTIC)
    changes = [buff.blackboard for buff in reader.tables.buffs(key) if buff.key == MAP_CHANGE]
    if changes:
        return _terrain(reader, key, card, Blackboard(*changes))
    found = reader.effect(Holder("cards", key, row.effect_desc, hook=Hook.CARD_PICK), key)
    if "condition" in found.fields:
        found = _conditional(found)
    named = [use.params.get("bond", ()) for use in found.effects]
    return replace(
        card,
        team=row.effect_deco_icon_id == _TEAM_ICON or found.fields.get("team", False),
        bonds=tuple(bond for each in named for bond in ([each] if isinstance(each, str) else each)),
        grants=found.granted(),
        effects=found.effects,
        lasting=found.lasting,
        differs=found.differs,
    )


def _conditional(found: Behaviour) -> Behaviour:
    """Its first buff says when the others hold."""
    params = {"to": "board", "abilities": to_builtins(found.abilities)} | found.fields["condition"]
    return replace(
        found, abilities=(), lasting=(*found.lasting, EffectUse(key="give_abilities", params=params))
    )


def _terrain(reader: BuffReader, key: str, card: Card, board: Blackboard) -> Card | None:
    pack, stage = reader.pack, recipes("cards").get(key, {}).get("stage")
    if stage is None:
        reader.source.coverage.miss("cards", key, "We do not know which stage it belongs to.")
    if stage is None or not any(stage in mode.stages for mode in pack.mode_waves.values()):
        return None
    aliases = {device.alias.lower(): device.alias for device in pack.stages[stage].devices}
    switched = {
        name: [aliases[alias] for alias, value in board.values.items() if alias in aliases and value == shown]
        for name, shown in (("off", 0), ("on", 1))
    }
    differs = () if any(switched.values()) else ("It changes nothing, as the stage lacks those devices.",)
    return replace(
        card, stages=(stage,), effects=(EffectUse(key="switch_devices", params=switched),), differs=differs
    )


def shop_cards(reader: BuffReader) -> dict[str, Card]:
    """The tables do not list what the secret shop holds. Ours has the better half of the equipment."""
    return {
        f"shop:{key}": Card(name=item.name, text=item.text, family=Family.SHOP, tier=item.tier, item=key)
        for key, item in reader.pack.items.items()
        if item.tier in SHOP_TIERS and not item.hidden
    }
