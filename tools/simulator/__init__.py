"""The whole server under seeded faults, in one thread and virtual time, beside a checker of its promises."""
