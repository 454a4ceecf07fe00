"""What a log says of the rules that it was played by: their revision, then any effect plug-ins."""

import re
from functools import cache
from importlib.metadata import entry_points

from referee.record.entries import Header, Release
from rules.api import ENTRY_POINT_GROUP, REVISION

# Release 0.1.0 named its rules by a hash of their sources.
SOURCE_HASH = re.compile("[0-9a-f]{16}")
HASH_OF_REVISION_1 = "4c3b5d08c6577658"


@cache
def rules_version() -> str:
    """Such as "2", or "2; dice 1.4" with a plug-in."""
    plugins = entry_points(group=ENTRY_POINT_GROUP)
    named = sorted(f"{each.name} {each.dist.version if each.dist else ''}" for each in plugins)
    return "; ".join([str(REVISION), *named])


def revision_of(release: Release) -> int | None:
    if release.rules == HASH_OF_REVISION_1:
        return 1
    number = release.rules.partition("; ")[0]
    return int(number) if re.fullmatch("[0-9]{1,9}", number) else None


def is_current(release: Release) -> bool:
    """Whether it has today's revision, and no plug-in that is missing here."""
    installed = rules_version().split("; ")
    revision, *plugins = release.rules.split("; ")
    return revision == installed[0] and set(plugins) <= set(installed[1:])


def predates_revisions(header: Header, release: Release) -> bool:
    """Whether release 0.1.0 wrote this part of a log. Its state digests cannot be derived again."""
    return header.format == 1 and SOURCE_HASH.fullmatch(release.rules) is not None


def describe_rules(release: Release) -> str:
    revision, plugins = revision_of(release), release.rules.partition("; ")[2]
    if revision is None:
        return f"an unknown revision ({release.rules[:32]})"
    return f"revision {revision}" + (f" with the plug-ins {plugins[:200]}" if plugins else "")
