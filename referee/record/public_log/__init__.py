"""The public log: an append-only Merkle tree of starts, seals, rulings, keys and prunings."""
