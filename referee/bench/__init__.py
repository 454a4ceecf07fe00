"""The speed figures of `referee bench`. Each is a module whose `measure(bench)` returns a `Figure`."""

FIGURES = ("bots", "battle", "audit", "intent")  # bots first, before any cache has seen their matches
