from tests.referee.server.conftest import db, faulty, site

__all__ = ["db", "faulty", "site"]
