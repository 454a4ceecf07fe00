"""The season's player side, laid over the bundled pack's."""

from msgspec.structs import asdict, replace

from rules.importer.descriptions import describe
from rules.importer.fighters import import_fighters
from rules.importer.source import Source
from rules.importer.tables import Row
from rules.pack.roster import Band, Bond
from rules.pack.schema import Pack

NOT_IMPORTED = ("Its effects are not imported.",)


class BondRow(Row, kw_only=True):
    name: str
    desc: str = ""
    active_count: int = 1


class SeasonBonds(Row, kw_only=True):
    bond_info_dict: dict[str, BondRow]


def import_player_side(source: Source, pack: Pack) -> Pack:
    """`pack` has the season's enemy side, and the bundled rest."""
    bonds = {}
    for key, row in source.season_as(SeasonBonds).bond_info_dict.items():
        source.coverage.count("bonds", key, NOT_IMPORTED)
        bonds[key] = Bond(
            name=row.name, text=describe(row.desc), thresholds=(row.active_count,), differs=NOT_IMPORTED
        )
    return replace(
        pack,
        **asdict(import_fighters(source)),
        bonds=bonds,
        bands={f"band_{n}": Band(name=f"Band {n}", text="", life=30) for n in range(1, 5)},
        items={key: item for key, item in pack.items.items() if not item.bond and not item.effects},
        cards={},
        match=replace(pack.match, default_band="band_1"),
        effects=(),
        modes={key: replace(mode, card_rounds=(), inactive_bonds=()) for key, mode in pack.modes.items()},
    )
