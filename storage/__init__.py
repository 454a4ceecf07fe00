"""Tables and queries. A log record is bytes here."""
