"""The data of a running match, its events, and the interface through which rules fire effects."""
