"""The Merkle tree of RFC 6962, as pure functions over a reader of stored hashes."""

from collections.abc import Callable, Sequence
from functools import reduce
from hashlib import sha256

HASH_BYTES = 32
EMPTY_ROOT = sha256().digest()

HashReader = Callable[[int, int], bytes]  # the hash of a complete subtree, by its height and its index there


def leaf_hash(entry: bytes) -> bytes:
    return sha256(b"\0" + entry).digest()


def node_hash(left: bytes, right: bytes) -> bytes:
    return sha256(b"\1" + left + right).digest()


def root_hash(read: HashReader, size: int) -> bytes:
    return _range_hash(read, 0, size) if size else EMPTY_ROOT


def inclusion_path(read: HashReader, index: int, size: int) -> list[bytes]:
    """From the leaf's sibling upwards."""
    return [_range_hash(read, start, end) for start, end in _siblings(index, size)]


def root_of_path(leaf: bytes, index: int, size: int, path: Sequence[bytes]) -> bytes:
    """Raises `ValueError` unless the path has the shape that the index and the size call for."""
    siblings = _siblings(index, size)
    if not 0 <= index < size or [len(each) for each in path] != [HASH_BYTES] * len(siblings):
        raise ValueError(f"this is no path to entry {index} of {size}")
    for (start, _), sibling in zip(siblings, path, strict=True):
        leaf = node_hash(sibling, leaf) if start < index else node_hash(leaf, sibling)
    return leaf


def grow_edge(edge: list[bytes], size: int, leaf: bytes) -> None:
    """Adds a leaf to a tree's right edge: the hashes of its complete subtrees, largest first."""
    while size & 1:
        leaf, size = node_hash(edge.pop(), leaf), size >> 1
    edge.append(leaf)


def root_of_edge(edge: Sequence[bytes]) -> bytes:
    return reduce(lambda right, left: node_hash(left, right), reversed(edge)) if edge else EMPTY_ROOT


def _middle(start: int, end: int) -> int:
    """The left part is the largest power of two that leaves something on the right."""
    return start + (1 << (end - start - 1).bit_length() - 1)


def _range_hash(read: HashReader, start: int, end: int) -> bytes:
    width = end - start
    if width.bit_count() == 1:
        return read(width.bit_length() - 1, start // width)
    middle = _middle(start, end)
    return node_hash(_range_hash(read, start, middle), _range_hash(read, middle, end))


def _siblings(index: int, size: int) -> list[tuple[int, int]]:
    ranges, start, end = [], 0, size
    while end - start > 1:
        middle = _middle(start, end)
        ranges.append((middle, end) if index < middle else (start, middle))
        start, end = (start, middle) if index < middle else (middle, end)
    return ranges[::-1]
