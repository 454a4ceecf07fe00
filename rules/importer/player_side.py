"""The season's player side, laid over the bundled pack's."""

from msgspec.structs import asdict, replace

from rules.importer.fighters import import_fighters
from rules.importer.match_side.bands import import_bands
from rules.importer.match_side.bonds import import_bonds
from rules.importer.match_side.buffs import BuffReader
from rules.importer.match_side.cards import import_bounties, import_tactics, shop_cards
from rules.importer.match_side.economy import with_economy
from rules.importer.match_side.guests import enemy_guests
from rules.importer.match_side.items import import_items
from rules.importer.match_side.scaling import with_scaling
from rules.importer.match_side.tables import MatchTables
from rules.importer.match_side.traits import import_traits
from rules.importer.recipe_files import recipes
from rules.importer.source import Source
from rules.pack.roster import Band, Bond, EffectUse, Hook, Item
from rules.pack.schema import Pack

# Recipes read it as the counter "gained".
_COUNT_GAINS = EffectUse(key="count", on=(Hook.GAIN,), params={"name": "gained", "only": "operator"})


def import_player_side(source: Source, pack: Pack) -> Pack:
    """`pack` has the season's enemy side, and the bundled rest."""
    tables, fighters = source.season_as(MatchTables), import_fighters(source)
    fighters.summons |= enemy_guests(source)
    plain = Band(name="No band", text="", life=pack.bands[pack.match.default_band].life)
    # Effects are checked as they are read, and name one another's entries. So at first each is a blank.
    pack = replace(
        pack,
        **asdict(fighters),
        bonds=dict.fromkeys(tables.bond_info_dict, Bond(name="", text="", thresholds=(1,))),
        items=dict.fromkeys(
            tables.trap_shop_chess_datas.keys() & tables.trap_chess_data_dict,
            Item(name="", text="", tier=1, price=0),
        ),
        bands=dict.fromkeys(tables.band_data_list_dict, plain),
        effects=(_COUNT_GAINS,),
    )
    reader = BuffReader(source, tables, pack)
    reader.pack = replace(pack, cards=import_bounties(reader))
    reader.pack = pack = replace(reader.pack, items=import_items(reader))
    traits, copies = import_traits(reader), recipes("match")["copies"]
    pack = replace(
        pack,
        operators={
            key: replace(operator, trait=traits.get(key), copies=copies.get(key))
            for key, operator in pack.operators.items()
        },
        bonds=import_bonds(reader),
        bands=import_bands(reader) or {"none": plain},
        cards=pack.cards | import_tactics(reader) | shop_cards(reader),
    )
    return with_scaling(tables, with_economy(source, tables, pack))
