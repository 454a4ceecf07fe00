"""From files to a pack that a match can rely on, or to the list of all that is wrong with it."""

from collections.abc import Mapping

from rules.loading.check_abilities import ability_findings
from rules.loading.check_capacity import capacity_findings
from rules.loading.check_roster import roster_findings
from rules.loading.check_settings import settings_findings
from rules.loading.check_stages import map_findings
from rules.loading.check_waves import wave_findings
from rules.loading.draft import Draft
from rules.loading.files import merge_files
from rules.pack.problems import PackError
from rules.pack.schema import Pack

_CHECKS = (
    settings_findings,
    roster_findings,
    ability_findings,
    map_findings,
    wave_findings,
    capacity_findings,
)


def checked_pack(files: Mapping[str, bytes]) -> Pack:
    tree = merge_files(files)
    draft = Draft(tree)
    findings = [*draft.findings, *(finding for check in _CHECKS for finding in check(draft))]
    problems = [*tree.problems, *map(tree.problem, dict.fromkeys(findings))]
    if problems:
        raise PackError(sorted(problems, key=lambda problem: problem.file))
    return draft.pack
