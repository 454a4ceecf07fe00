"""Who reports each battle, whether the reports hold, and the verdicts. It has no I/O and no clock."""
