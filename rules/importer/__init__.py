"""Builds a pack from a user's copy of the official tables."""

from rules.importer.assemble import ImportReport, import_pack
from rules.importer.source import ImportFailedError

__all__ = ["ImportFailedError", "ImportReport", "import_pack"]
