"""From files to a pack that a match can rely on, or to the list of all that is wrong with it."""

from collections.abc import Mapping

import msgspec

from rules.pack.files import merge_files
from rules.pack.problems import PackError
from rules.pack.schema import Pack
from rules.pack.shapes import shape_findings, size_findings


def checked_pack(files: Mapping[str, bytes]) -> Pack:
    tree = merge_files(files)
    findings = [*size_findings(tree.tables, ()), *shape_findings(tree.tables, Pack, ())]
    if findings or tree.problems:
        raise PackError([*tree.problems, *map(tree.problem, findings)])
    return msgspec.convert(tree.tables, Pack)
