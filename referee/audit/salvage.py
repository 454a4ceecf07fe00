"""Shows what can still be read of a match whose log is damaged. Only its audit says what holds."""

from msgspec.structs import replace

from referee.audit.resources import AuditResources
from referee.audit.views import MatchView, match_view
from referee.record.bundle import MatchBundle
from referee.record.entries import Kind, read_entry
from referee.record.errors import RecordError
from storage.logs import Record


def readable_view(bundle: MatchBundle, resources: AuditResources | None) -> MatchView:
    try:
        return match_view(bundle, resources)
    except RecordError:
        return _salvaged_view(bundle)


def _salvaged_view(bundle: MatchBundle) -> MatchView:
    """An outline without the records that cannot be read. Raises `RecordError` if the header is one."""
    readable = [record for record in bundle.log[2:] if _is_readable(record)]
    played = [record for record in readable if record.kind not in (Kind.RESULT, Kind.SEAL)]
    view = match_view(replace(bundle, log=bundle.log[:2] + played), None)
    return replace(
        view, receipt=next((read_entry(each) for each in readable if each.kind == Kind.SEAL), None)
    )


def _is_readable(record: Record) -> bool:
    try:
        read_entry(record)
    except RecordError:
        return False
    return True
