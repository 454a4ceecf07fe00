"""Audits: re-deriving a stored match, and reporting what does not hold."""
