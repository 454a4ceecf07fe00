"""A player's page, the list of players with their signals, and the moderation log, for API and commands."""

import msgspec
from msgspec.structs import asdict
from sqlalchemy import Connection

from referee.admin.acts import Act
from referee.admin.bans import open_faults
from referee.admin.listing import MAX_PAGE, Limit, Offset, RowId, names_by_id
from referee.admin.players import PlayerSummary, require_player, summary_of
from sim.model import Model
from storage import players, sightings
from storage.appeals import Appeal, list_appeals
from storage.clock import now_ms
from storage.conduct import Conduct, Signal, conduct_by_player, raised_by, search_players
from storage.faults import Fault, faults_of, standing_fault_counts
from storage.holds import Hold, find_hold, list_holds
from storage.ids import plain_id
from storage.moderation import ActRow, list_acts
from storage.names import played_names
from storage.players import Ban, PlayerRow
from storage.sightings import BannedLink, Sighting

MOST_SHOWN = 100
MOST_HOLDS = 1000


class PlayerQuery(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    name: str | None = None  # or an id
    signal: Signal | None = None
    sort: Signal | None = None
    banned: bool = False
    invite: str | None = None
    build: str | None = None
    offset: Offset = 0
    limit: Limit = 50


class LogQuery(msgspec.Struct, frozen=True, kw_only=True, forbid_unknown_fields=True):
    player: str | None = None
    actor: str | None = None
    act: Act | None = None
    before: RowId | None = None  # the last id of the previous page
    limit: Limit = 50


class PlayerLine(Model, frozen=True, kw_only=True):
    id: str
    name: str
    created: int
    build: str
    invite: str | None  # that they came by
    ban: Ban | None
    faults: int  # that stand
    conduct: Conduct
    signals: list[Signal]


class LogLine(ActRow, frozen=True):
    name: str | None  # the player's today


class HoldLine(Hold, frozen=True):
    name: str | None


class PlayerHistory(PlayerSummary, rename="camel"):
    """What an auditor may know of a player. Matches and disputes have lists of their own."""

    names: list[str]
    faults: list[Fault]
    bans: list[Ban]


class PlayerFile(Model, frozen=True, kw_only=True):
    """What only a moderator may know of a player."""

    player: PlayerLine
    room: str | None
    invite_note: str | None
    open_faults: int  # on which a new ban could rest
    hold: Hold | None
    sightings: list[Sighting]
    sightings_days: int  # for which they are kept
    links: list[BannedLink]
    appeals: list[Appeal]
    notes: list[ActRow]


def player_page(db: Connection, query: PlayerQuery) -> list[PlayerLine]:
    rows = search_players(db, now_ms(), **asdict(query))
    return [
        line for first in range(0, len(rows), MAX_PAGE) for line in _lines(db, rows[first : first + MAX_PAGE])
    ]


def _lines(db: Connection, rows: list[PlayerRow]) -> list[PlayerLine]:
    ids, now = [row.id for row in rows], now_ms()
    conduct, counts = conduct_by_player(db, ids), standing_fault_counts(db, ids)
    bans = {ban.player: ban for ban in players.active_bans(db, ids, now)}
    linked = set(db.scalars(sightings.linked_to_banned(now, ids)))
    return [
        PlayerLine(
            id=row.id,
            name=row.name,
            created=row.created,
            build=row.build,
            invite=row.invite,
            ban=bans.get(row.id),
            faults=counts.get(row.id, 0),
            conduct=conduct[row.id],
            signals=[Signal.LINKED] * (row.id in linked) + raised_by(conduct[row.id]),
        )
        for row in rows
    ]


def player_history(db: Connection, player: str) -> PlayerHistory:
    row = require_player(db, player)
    return PlayerHistory(
        **asdict(summary_of(db, row)),
        names=played_names(db, row.id),
        faults=faults_of(db, row.id, MOST_SHOWN),
        bans=players.ban_history(db, row.id),
    )


def player_file(db: Connection, player: str) -> PlayerFile:
    row = require_player(db, player)
    invite = players.find_invite(db, row.invite) if row.invite else None
    return PlayerFile(
        player=_lines(db, [row])[0],
        room=row.room,
        invite_note=invite.note if invite else None,
        open_faults=len(open_faults(db, row.id)),
        hold=find_hold(db, row.id),
        sightings=sightings.sightings_of(db, row.id, MOST_SHOWN),
        sightings_days=sightings.KEPT_DAYS,
        links=sightings.banned_links(db, row.id, now_ms(), MOST_SHOWN),
        appeals=list_appeals(db, player=row.id, limit=MOST_SHOWN),
        notes=list_acts(db, player=row.id, acts=[Act.NOTE], limit=MOST_SHOWN),
    )


def log_page(db: Connection, query: LogQuery) -> list[LogLine]:
    player, acts = query.player and plain_id(query.player), [query.act] if query.act else []
    rows = list_acts(db, player=player, actor=query.actor, acts=acts, before=query.before, limit=query.limit)
    names = names_by_id(db, (row.player for row in rows if row.player))
    return [LogLine(**asdict(row), name=names.get(row.player or "")) for row in rows]


def hold_lines(db: Connection) -> list[HoldLine]:
    rows = list_holds(db, MOST_HOLDS)
    names = names_by_id(db, (row.player for row in rows))
    return [HoldLine(**asdict(row), name=names.get(row.player)) for row in rows]
