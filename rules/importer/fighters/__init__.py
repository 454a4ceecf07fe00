"""The season's operators, stand-ins, candidates and summons."""

from rules.importer.fighters.roster import Fighters, absent_tables, import_fighters, import_kit

__all__ = ["Fighters", "absent_tables", "import_fighters", "import_kit"]
