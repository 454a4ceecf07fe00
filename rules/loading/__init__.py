"""Reading a pack from its files, and checking it against the waves and effects that will use it."""
