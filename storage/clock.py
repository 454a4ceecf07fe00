"""Stored dates are milliseconds since 1970, UTC."""

import time

DAY_MS = 86_400_000


def now_ms() -> int:
    return time.time_ns() // 1_000_000


def expiry(seconds: float | None) -> int | None:
    """The date so long from now. None is for ever."""
    return None if seconds is None else now_ms() + round(seconds * 1000)
