"""From files to a pack that a match can rely on, or to the list of all that is wrong with it."""

from collections.abc import Mapping
from typing import NamedTuple

from rules.loading.check_abilities import ability_findings
from rules.loading.check_capacity import capacity_findings
from rules.loading.check_fields import field_findings
from rules.loading.check_roster import roster_findings
from rules.loading.check_settings import settings_findings
from rules.loading.check_stages import map_findings
from rules.loading.check_unused import unused_findings
from rules.loading.check_waves import wave_findings
from rules.loading.draft import Draft
from rules.loading.files import merge_files
from rules.pack.problems import PackError, Problem
from rules.pack.schema import Pack

_CHECKS = (
    settings_findings,
    roster_findings,
    ability_findings,
    map_findings,
    wave_findings,
    capacity_findings,
)


class Checked(NamedTuple):
    pack: Pack
    warnings: list[Problem]


def check_files(files: Mapping[str, bytes]) -> Checked:
    tree = merge_files(files)
    draft = Draft(tree)
    findings = [*draft.findings, *(finding for check in _CHECKS for finding in check(draft))]
    if not findings and not tree.problems:
        findings += field_findings(draft.pack)
    problems = [*tree.problems, *map(tree.problem, dict.fromkeys(findings))]
    if problems:
        raise PackError(sorted(problems, key=lambda problem: problem.file))
    return Checked(draft.pack, [*map(tree.problem, unused_findings(draft.pack))])


def checked_pack(files: Mapping[str, bytes]) -> Pack:
    return check_files(files).pack
