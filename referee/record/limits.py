"""How much a server lets a match's log hold. An audit reads at least that much."""

RECORD_BYTES = 100  # counted for each record, beside its body
MAX_SEAT_BYTES = 10 << 20  # of the records that one seat causes
