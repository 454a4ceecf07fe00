"""The season's equipment, consumables and arts."""

from rules.importer.descriptions import describe
from rules.importer.match_side.buffs import Behaviour, BuffReader, Holder
from rules.importer.match_side.tables import ItemFormRow, ItemShopRow
from rules.pack.roster import EliteForm, Hook, Item, ItemKind


def import_items(reader: BuffReader) -> dict[str, Item]:
    items = {}
    for key, row in reader.tables.trap_shop_chess_datas.items():
        if form := reader.tables.trap_chess_data_dict.get(key):
            items[key] = _item(reader, key, row, form)
        else:
            reader.source.coverage.miss("items", key, "The tables lack its price and its effect.")
    return items


def _item(reader: BuffReader, key: str, row: ItemShopRow, form: ItemFormRow) -> Item:
    tables, is_art = reader.tables, row.item_type == "MAGIC"

    def read(each: ItemFormRow) -> tuple[str, Behaviour]:
        description = tables.effect(each.effect_id).effect_desc
        holder = Holder("items", key, description, hook=Hook.ART if is_art else Hook.EQUIP)
        return describe(description), reader.effect(holder, each.effect_id)

    text, normal = read(form)
    merges = form.upgrade_num == reader.pack.match.economy.item_merge_count
    elite_row = tables.trap_chess_data_dict.get(row.golden_item_id or "") if merges else None
    elite_text, elite = read(elite_row) if elite_row else ("", normal)
    differs = (normal + elite).differs
    reader.source.coverage.count("items", key, differs)
    kind = ItemKind.ART if is_art else ItemKind(normal.fields.get("kind", ItemKind.EQUIPMENT))
    return Item(
        name=tables.effect(form.effect_id).effect_name or key,
        text=text,
        elite_text=(elite_text or text or key) if elite_row else "",
        kind=kind,
        tier=row.item_level,
        price=form.purchase_price,
        hidden=row.hide_in_shop or (is_art and not normal.effects),
        abilities=normal.abilities,
        effects=normal.effects,
        bond=form.give_bond_id if form.give_bond_id in reader.pack.bonds else None,
        lends_bonds=form.can_give_bond,
        elite_form=EliteForm(effects=elite.effects, abilities=elite.abilities) if elite_row else None,
        differs=differs,
    )
