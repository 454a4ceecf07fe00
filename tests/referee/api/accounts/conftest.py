from tests.referee.server.conftest import db, site

__all__ = ["db", "site"]
