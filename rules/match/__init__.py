"""The match state machine: no I/O, no clock."""
