"""One running match, with no I/O and no clock."""
