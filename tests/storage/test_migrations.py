import cbor2
from sqlalchemy import insert, text

from storage import keys, players
from storage.auditors import list_auditors
from storage.database import Database
from storage.faults import counting_faults, grounds_of, unnoticed_faults
from storage.matches import id_floor
from storage.tables import dispute_records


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


def test_old_tokens_are_auditors_and_old_bans_and_disputes_keep_their_grounds(url):
    match, filing = id_floor(10) + "0" * 8, cbor2.dumps({"entry": cbor2.dumps({"battleId": "second"})})
    verdict = "INSERT INTO verdicts VALUES ('{}', {}, '{}', 1, 'mismatch', true, '', 'p')"
    statements = (
        "INSERT INTO auditors (name, token_hash, created) VALUES ('Judge', '', 1)",
        "INSERT INTO bans (player, reason, created) VALUES ('p', 'proven faults: 2', 20)",
        f"INSERT INTO seats VALUES ('{match}', 0, 'Ada', 'p')",
        verdict.format(match, 1, "first"),
        verdict.format(match, 2, "second"),
        'INSERT INTO disputes ("match", seq, player, filed, status)'
        f" VALUES ('{match}', 0, 'p', 30, 'upheld')",
    )
    with Database(url, write=True, revision="0003") as old, old.write() as connection:
        for each in statements:
            connection.execute(text(each))
        record = {"match": match, "seq": 0, "at": 30, "kind": "dispute", "body": filing, "link": b""}
        connection.execute(insert(dispute_records), [record, record | {"seq": 1, "body": b"\xff"}])
    with Database(url) as new, new.read() as connection:
        assert [each.role for each in list_auditors(connection)] == ["auditor"]
        ban = players.active_ban(connection, "p", 40)
        assert (ban.automatic, ban.needs, unnoticed_faults(connection, 1)) == (True, 2, [])
        assert [each.battle for each in grounds_of(connection, "p", ban.id)] == ["first"]
