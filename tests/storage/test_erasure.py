import random

import pytest

from storage import erasure
from storage.database import Database, database_url
from storage.matches import SeatRow
from storage.writes import AddPlayer, SavePlayer, write_now


@pytest.mark.parametrize("zeroing", [True, False], ids=["a new file", "a file of the first release"])
def test_no_page_keeps_a_name_after_rows_have_moved_about(tmp_path, zeroing):
    chance, ids = random.Random(1), [f"p{n:03}" for n in range(400)]
    with Database(database_url(tmp_path), write=True) as database:
        with database.write() as connection:
            if not zeroing:
                connection.exec_driver_sql("PRAGMA user_version=0")
                connection.exec_driver_sql("PRAGMA secure_delete=OFF")
            write_now(connection, [AddPlayer(each, each.encode(), f"name of {each}", 1) for each in ids])
            for turn in range(8):
                some = chance.sample(ids, 200)
                saved = [
                    SavePlayer(each, f"name of {each}", None, bytes(chance.randrange(300))) for each in some
                ]
                write_now(
                    connection,
                    [*saved, *(SeatRow(f"{each}{turn}", 0, each, f"name of {each}") for each in some)],
                )
            for each in ids[::2]:
                erasure.erase_player(connection, each)
        with database.write() as connection:
            erasure.purge_freed_space(connection)
        stored = b"".join(each.read_bytes() for each in tmp_path.iterdir())
    assert [each for each in ids if f"name of {each}".encode() in stored] == ids[1::2]
