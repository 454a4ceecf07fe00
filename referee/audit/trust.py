"""What an auditor knows from outside the record: public keys and players' receipts."""

import json
import os
import re
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from referee.protocol.receipts import Receipt
from referee.record.errors import UnreadableError
from referee.record.files import read_capped
from storage.keys import PublicKey

MAX_FILE_BYTES = 1 << 20


class Trust(msgspec.Struct, frozen=True):
    keys: frozenset[str] = frozenset()  # if any, the only ones that may have signed
    receipts: tuple[Receipt, ...] = ()


def read_trust(keys: Sequence[str], receipts: Sequence[Path]) -> Trust:
    pinned = frozenset(key for given in keys for key in _keys(given.strip()))
    return Trust(pinned, tuple(_read(path, Receipt, "a receipt") for path in receipts))


def _keys(given: str) -> list[str]:
    if re.fullmatch("[0-9a-fA-F]{64}", given):
        return [given.lower()]
    if not os.path.isfile(given):  # noqa: PTH113 - pathlib raises for a name that is too long
        raise UnreadableError(f"--key {given!r} is neither 64 hex digits nor a file")
    published = _read(Path(given), list[PublicKey], "a list of keys")
    if not published:
        raise UnreadableError(f"{given} lists no key")
    return [each.key.lower() for each in published]


def _read(path: Path, kind: Any, what: str) -> Any:
    try:
        # This parser takes UTF-16 and a byte order mark too, as PowerShell writes them.
        return msgspec.convert(json.loads(read_capped(path, MAX_FILE_BYTES)), kind)
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"{path} is not {what}: {error}") from None
