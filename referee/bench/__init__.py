"""The speed figures of `referee bench`. Each is a module whose `measure(bench)` returns a `Figure`."""

FIGURES = ("bots", "battle", "audit")  # bots first, before any cache has seen their matches
