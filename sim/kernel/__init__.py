"""The battle itself, in the subset of Python that numba compiles."""
