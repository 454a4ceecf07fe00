from tests.storage.databases import database, url, writing

__all__ = ["database", "url", "writing"]
