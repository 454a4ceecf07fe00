"""Tables, queries and the grouped writer, for SQLite and PostgreSQL. A log record is bytes here."""
