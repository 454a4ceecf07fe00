"""The season's bands."""

from rules.importer.blackboard import Blackboard
from rules.importer.descriptions import describe
from rules.importer.match_side.buffs import Behaviour, BuffReader, Holder
from rules.importer.match_side.guests import MAP_CHANGE, stationed_operators
from rules.importer.match_side.tables import BandRow
from rules.pack.roster import Band


def import_bands(reader: BuffReader) -> dict[str, Band]:
    rows = sorted(reader.tables.band_data_list_dict.items(), key=lambda each: each[1].sort_id)
    return {key: _band(reader, key, row) for key, row in rows}


def _band(reader: BuffReader, key: str, row: BandRow) -> Band:
    effect = reader.tables.effect(row.effect_id)
    description = row.band_desc or effect.effect_desc
    holder, found, named = Holder("bands", key, description), Behaviour(), []
    for buff in reader.tables.buffs(row.effect_id):
        board = Blackboard(buff.blackboard)
        named += [value for value in board.values.values() if value in reader.pack.bonds]
        found += (
            stationed_operators(reader, holder, board)
            if buff.key == MAP_CHANGE
            else reader.buff(holder, buff.key, board)
        )
    named += [use.params["bond"] for use in found.effects if isinstance(use.params.get("bond"), str)]
    for bond, bond_row in reader.tables.bond_info_dict.items():  # a bond may act otherwise with this band
        boards = (Blackboard(buff.blackboard) for buff in reader.tables.buffs(bond_row.effect_id))
        named += [bond for board in boards if board.values.get("valid_in_band") == key]
    reader.source.coverage.count("bands", key, found.differs)
    modes = row.mode_type_list or ("SINGLE", "MULTI")
    return Band(
        name=effect.effect_name or key,
        text=describe(description),
        life=row.total_hp,
        coop_only="SINGLE" not in modes,
        solo_only="SINGLE" in modes and "MULTI" not in modes,
        keeps_funds=found.fields.get("keepsFunds", False),
        bonds=tuple(bond for bond in reader.pack.bonds if bond in named),
        grants=found.granted(),
        effects=found.effects,
        differs=found.differs,
    )
