"""The match log: writing, replaying, sealing and auditing it."""
