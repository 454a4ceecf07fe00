"""The tree, its tiles and its notes, against published vectors and RFC 6962's own definition."""

from base64 import b64decode
from hashlib import sha256

import pytest

from referee.record import merkle
from referee.record.public_log.checkpoints import note_signed_by, read_checkpoint, vkey
from referee.record.public_log.tiles import Tile, bundle, grown_tiles, hash_reader, unbundle

# The reference vectors of Certificate Transparency.
LEAVES = ["", "00", "10", "2021", "3031", "40414243", "5051525354555657", "606162636465666768696a6b6c6d6e6f"]
ROOTS = [
    "e3b0c44298fc1c149afbf4c8996fb92427ae41e4649b934ca495991b7852b855",
    "6e340b9cffb37a989ca544e6bb780a2c78901d3fb33738768511a30617afa01d",
    "fac54203e7cc696cf0dfcb42c92a1d9dbaf70ad9e621f4bd8d98662f00e3c125",
    "aeb6bcfe274b70a14fb067a5e5578264db0fa9b51af5e0ba159158f329e06e77",
    "d37ee418976dd95753c1c73862b9398fa2a2cf9b4ff0fdfe8b30cd95209614b7",
    "4e3bbb1f7b478dcfe71fb631631519a3bca12c9aefca1612bfce4c13a86264d4",
    "76e67dadbcdf1e10e1b74ddc608abd2f98dfb16fbce75277b5232a127f2087ef",
    "ddb89be403809e325750d3d263cd78929c2942b7942a34b77e122c9594a74c8c",
    "5dc9da79a70659a9ad559cb701ded9a2ab9d823aad2f4960cfe370eff4604328",
]
# The example of c2sp.org/signed-note.
VKEY = "example.com/foo+530d903a+AekyeRrm56hApGFkyQR4ZCbV54Id2LKaANYcrnKv3U2k"
SIGNATURE = "Uw2QOkn8srV1yJGh2VYRlL1Tnagv1YEq6TfXppzi2ONncAlTgK7Ztg1ERYNZXsYjOBH3mFXmRKuwHjG1Yu72IneyaQM="
NOTE = f"This is an example message.\n\n— example.com/foo {SIGNATURE}\n"


def tiles_of(leaves, step):
    def stored(*place):
        return tiles.get(place, b"")

    tiles = {}
    for size in range(0, len(leaves), step):
        grown = grown_tiles(stored, size, leaves[size : size + step])
        tiles |= {(level, number): hashes for level, number, hashes in grown}
    return tiles


def reader_of(tiles):
    return hash_reader(lambda *place: tiles[place])


def test_roots_and_paths_agree_with_the_reference_vectors():
    leaves, edge = [merkle.leaf_hash(bytes.fromhex(each)) for each in LEAVES], []
    read = reader_of(tiles_of(leaves, 3))
    for size, root in enumerate(ROOTS):
        assert merkle.root_hash(read, size).hex() == merkle.root_of_edge(edge).hex() == root
        for index in range(size):
            path = merkle.inclusion_path(read, index, size)
            assert merkle.root_of_path(leaves[index], index, size, path).hex() == root
        if size < len(leaves):
            merkle.grow_edge(edge, size, leaves[size])
    assert merkle.inclusion_path(read, 4, 5) == [bytes.fromhex(ROOTS[4])]


@pytest.mark.parametrize(
    ("index", "size", "length"), [(5, 5, 1), (-1, 5, 3), (0, 5, 2), (0, 5, 4), (0, 0, 0)]
)
def test_a_path_of_the_wrong_shape_is_refused(index, size, length):
    with pytest.raises(ValueError, match="no path"):
        merkle.root_of_path(bytes(32), index, size, [bytes(32)] * length)


def test_a_tree_of_70000_has_the_tiles_that_the_specification_counts():
    def by_definition(hashes):
        if len(hashes) == 1:
            return hashes[0]
        left = max(2**power for power in range(17) if 2**power < len(hashes)) if len(hashes) > 2 else 1
        return sha256(b"\1" + by_definition(hashes[:left]) + by_definition(hashes[left:])).digest()

    leaves = [merkle.leaf_hash(b"%d" % n) for n in range(70_000)]
    tiles = tiles_of(leaves, 999)
    widths = {place: len(hashes) // 32 for place, hashes in tiles.items()}
    assert widths == {(0, n): 256 for n in range(273)} | {(0, 273): 112, (1, 0): 256, (1, 1): 17, (2, 0): 1}
    assert merkle.root_hash(reader_of(tiles), 70_000) == by_definition(leaves)
    assert Tile(1, 1, 17).within(70_000) and not Tile(1, 1, 18).within(70_000)


def test_a_tile_has_one_address():
    assert Tile(0, 1234067, 8).path == "0/x001/x234/067.p/8"
    assert Tile.at("entries/x001/000") == Tile(None, 1000)
    for path in (
        "00/000",
        "0/0",
        "0/x000/001",
        "0/000.p/0",
        "0/000.p/256",
        "0/000.p/01",
        "0/000.p/300",
        "0/001/",
    ):
        assert Tile.at(path) is None


def test_a_bundle_is_entries_with_two_bytes_of_length():
    assert bundle([b"abc", b""]) == b"\0\3abc\0\0"
    assert unbundle(b"\0\3abc\0\0") == [b"abc", b""]
    for cut in (b"\0", b"\0\3ab"):
        with pytest.raises(ValueError, match="ends within"):
            unbundle(cut)


def test_the_published_note_verifies_beside_a_strangers_signature():
    name, _, material = VKEY.split("+")
    key = b64decode(material)[1:].hex()
    assert vkey(name, key) == VKEY
    assert note_signed_by(f"{NOTE}— witness AAAAAAAA\n", name, key)
    assert not note_signed_by(NOTE.replace("message", "massage"), name, key)
    assert not note_signed_by(NOTE, name, "11" * 32)


@pytest.mark.parametrize(
    "text", ["", "o\n01\n{}\n", "o\n-1\n{}\n", "\n1\n{}\n", "o\n1\nAAAA\n", "o\r\n1\n{}\n"]
)
def test_a_malformed_checkpoint_is_refused(text):
    root, signature = "A" * 43 + "=", "\n— o AAAA\n"
    assert read_checkpoint(f"o\n1\n{root}\nextension\n{signature}")[:3] == ("o", 1, bytes(32))
    with pytest.raises(ValueError, match="not a checkpoint"):
        read_checkpoint(text.format(root) + signature)
