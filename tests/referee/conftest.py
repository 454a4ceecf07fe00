import pytest

from referee.audit.resources import AuditResources
from tests.referee.admin.community import any_community, community, drilled
from tests.storage.databases import url
from tools.recording import Recorder

__all__ = ["any_community", "community", "drilled", "url"]


@pytest.fixture(scope="session")
def resources(kernel):
    return AuditResources(lambda: kernel)


@pytest.fixture
def recorder(tmp_path, kernel, bundled):
    with Recorder(tmp_path / "home", kernel, pack=bundled) as opened:
        yield opened


@pytest.fixture
def any_recorder(tmp_path, kernel, bundled, url):
    """On each kind of database."""
    with Recorder(tmp_path / "home", kernel, url, bundled) as opened:
        yield opened
