"""What an auditor knows from outside the record: keys, players' receipts, a checkpoint and the right pack."""

import json
import os
import re
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any

import msgspec

from referee.protocol.receipts import Receipt, RoundReceipt
from referee.record.errors import UnreadableError
from referee.record.files import read_capped
from referee.record.public_log.checkpoints import Checkpoint, read_checkpoint
from storage.keys import PublicKey

MAX_FILE_BYTES = 8 << 20
BUNDLED = "bundled"

AnyReceipt = Receipt | RoundReceipt


class Trust(msgspec.Struct, frozen=True):
    keys: frozenset[str] = frozenset()  # if any, the only ones that may have signed
    receipts: tuple[AnyReceipt, ...] = ()
    checkpoint: Checkpoint | None = None
    pack: str | None = None  # the hash that the match's must have, or `BUNDLED`

    def receipts_of(self, match: str) -> list[AnyReceipt]:
        return [receipt for receipt in dict.fromkeys(self.receipts) if receipt.statement.match == match]


def read_keys(given: Iterable[str]) -> frozenset[str]:
    """Each is a key, or a saved copy of /api/keys."""
    return frozenset(key.lower() for each in given for key in _keys(each.strip()))


def read_receipts(path: Path) -> Sequence[AnyReceipt]:
    """A seal, a round receipt, or an array of them."""
    saved = _read_json(path, "a receipt")
    receipts = [_receipt(each, path) for each in (saved if isinstance(saved, list) else [saved])]
    if not receipts:
        raise UnreadableError(f"{path} holds no receipt")
    return receipts


def read_saved_checkpoint(path: Path) -> Checkpoint:
    """A copy of /log/checkpoint, or the state or report that `referee monitor` wrote."""
    data = read_capped(path, MAX_FILE_BYTES)
    try:
        text = data.decode(json.detect_encoding(data)).strip()
        note = json.loads(text)["checkpoint"] if text.startswith("{") else text
        return read_checkpoint("".join(line.strip() + "\n" for line in note.splitlines()))
    except (ValueError, KeyError, AttributeError, RecursionError) as error:
        raise UnreadableError(f"{path} is not a saved checkpoint: {error}") from None


def expected_pack(given: str) -> str:
    """From `bundled`, a hash or a pack's folder."""
    from rules.api import PackError, load_pack, pack_bytes, pack_hash  # most audits name no folder

    if _is_hash(given.strip()) or given.strip().lower() == BUNDLED:
        return given.strip().lower()
    if not os.path.isdir(given):  # noqa: PTH112 - pathlib raises for a name that is too long
        raise UnreadableError(f"--expect-pack {given!r} is not `bundled`, 64 hex digits or a folder")
    try:
        return pack_hash(pack_bytes(load_pack(Path(given))))
    except PackError as error:
        raise UnreadableError(f"--expect-pack {given}: {error}") from None


def _is_hash(given: str) -> bool:
    return re.fullmatch("[0-9a-fA-F]{64}", given) is not None


def _keys(given: str) -> list[str]:
    if _is_hash(given):
        return [given]
    if not os.path.isfile(given):  # noqa: PTH113 - pathlib raises for a name that is too long
        raise UnreadableError(f"--key {given!r} is neither 64 hex digits nor a file")
    what = "a list of keys"
    keys = [each.key for each in _converted(_read_json(Path(given), what), list[PublicKey], given, what)]
    if not keys or not all(map(_is_hash, keys)):
        raise UnreadableError(f"{given} lists no key, or one that is not 64 hex digits")
    return keys


def _receipt(saved: Any, path: Path) -> AnyReceipt:
    statement = saved.get("statement") if isinstance(saved, dict) else None
    kind = RoundReceipt if isinstance(statement, dict) and "round" in statement else Receipt
    receipt: AnyReceipt = _converted(saved, kind, path, "a receipt")
    return receipt


def _read_json(path: Path, what: str) -> Any:
    try:
        # This parser takes UTF-16 and a byte order mark too, as PowerShell writes them.
        saved = json.loads(read_capped(path, MAX_FILE_BYTES))
        json.dumps(
            saved, ensure_ascii=False
        ).encode()  # it also takes lone surrogates, which nothing can sign
    except (ValueError, RecursionError) as error:
        raise UnreadableError(f"{path} is not {what}: {error}") from None
    return saved


def _converted(saved: Any, kind: Any, path: object, what: str) -> Any:
    try:
        return msgspec.convert(saved, kind)
    except ValueError as error:
        raise UnreadableError(f"{path} is not {what}: {error}") from None
