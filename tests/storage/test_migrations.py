from sqlalchemy import text

from storage import keys, players
from storage.database import Database
from storage.faults import counting_faults
from storage.matches import id_floor


def test_rows_of_the_first_release_get_their_order_their_names_and_their_bans(url):
    played = id_floor(10) + "0" * 8, id_floor(30) + "0" * 8
    statements = (
        # The clock stepped back twice. The second key was lost, so the third has no handover.
        "INSERT INTO public_keys (key, created, retired) VALUES ('c', 10, NULL), ('b', 20, 10)",
        "INSERT INTO public_keys (key, created, retired) VALUES ('a', 30, 20)",
        "INSERT INTO players VALUES ('p', 'Zoë', 0, '', '', 1, NULL, NULL)",
        "INSERT INTO bans (player, reason, created) VALUES ('p', 'cheating', 20)",
        *(f"INSERT INTO seats VALUES ('{each}', 0, 'Éva', 'p')" for each in played),
        *(f"INSERT INTO verdicts VALUES ('{each}', 1, 'b', 1, 'mismatch', true, '', 'p')" for each in played),
    )
    with Database(url, write=True, revision="0003") as old, old.write() as connection:
        for each in statements:
            connection.execute(text(each))
    with Database(url) as new, new.read() as connection:
        assert [each.key for each in keys.list_keys(connection)] == ["a", "b", "c"]
        assert [len(players.list_players(connection, name=each)) for each in ("éva", "ZOË", "Bo")] == [
            1,
            1,
            0,
        ]
        assert len(counting_faults(connection, "p")) == 1
