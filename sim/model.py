"""The base of the structs that packs, specs and results are made of."""

import msgspec


class Model(
    msgspec.Struct,
    frozen=True,
    kw_only=True,
    rename="camel",
    omit_defaults=True,
    forbid_unknown_fields=True,
    gc=False,
):
    """Immutable, with camelCase keys in files and frames. A misspelt key is an error.

    None is part of a reference cycle, so the garbage collector need not look at them.
    """
