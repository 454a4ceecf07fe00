from tests.referee.server.conftest import db, site  # noqa: F401
