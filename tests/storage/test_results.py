"""The order of a leaderboard."""

from sqlalchemy import update

from storage import results, tables
from storage.matches import MatchRow
from storage.results import Board, ResultRow
from storage.writes import AddPlayer, write_now
from tests.storage.databases import database, url

__all__ = ["database", "url"]

BOARD = Board("pack", "solo", "HARD")


def test_each_players_best_is_ranked_by_core_victory_rounds_life_and_date(database):
    played = [  # player, hidden core cleared, victory, rounds, life; in order of date
        ("fell late", False, False, 13, 0),
        ("won", False, False, 3, 0),
        ("won", False, True, 9, 5),
        ("won well", False, True, 9, 30),
        ("also won", False, True, 9, 5),
        ("core", True, True, 9, 1),
        ("fell early", False, False, 4, 0),
    ]
    with database.write() as db:
        for number, (player, core, victory, rounds, life) in enumerate(played):
            match = f"m{number}"
            row = ResultRow(
                match, 0, player, "pack", "solo", "HARD", False, victory, core, rounds, None, life, 1, 0, 0
            )
            write_now(
                db,
                [AddPlayer(player, player.encode(), player, 0), MatchRow(match, "room", "solo", 0, 1), row],
            )
            results.set_listed(db, player, True)
        db.execute(update(tables.matches).values(audit="verified"))
        order = ["core", "won well", "won", "also won", "fell late", "fell early"]
        assert [each.player for each in results.leaders(db, BOARD, 0, 0, 10)] == order
        assert [each.player for each in results.leaders(db, BOARD, 0, 2, 2)] == order[2:4]
        [counts] = results.board_counts(db, 0)
        assert (counts.players, counts.matches, counts.victories) == (6, 7, 4)
