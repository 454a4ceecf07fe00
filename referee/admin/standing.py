"""What a player is shown of their own ban, faults, appeals and rulings."""

from sqlalchemy import Connection

from referee.admin.acts import NOTICES, Act
from referee.admin.appeals import why_no_appeal
from sim.model import Model
from storage.appeals import Appeal, list_appeals
from storage.clock import now_ms
from storage.faults import Fault, faults_of
from storage.moderation import list_acts
from storage.players import Ban, active_ban

MOST_SHOWN = 100


class Notice(Model, frozen=True, kw_only=True):
    id: int
    at: int
    text: str
    reason: str
    unread: bool


class Standing(Model, frozen=True, kw_only=True):
    """Each list is newest first."""

    ban: Ban | None
    faults: list[Fault]
    appeals: list[Appeal]
    may_appeal: bool
    notices: list[Notice]


def standing_of(player: str, db: Connection) -> Standing:
    ban, appeals = active_ban(db, player, now_ms()), list_appeals(db, player=player, limit=MOST_SHOWN)
    return Standing(
        ban=ban,
        faults=faults_of(db, player, MOST_SHOWN),
        appeals=appeals,
        may_appeal=why_no_appeal(ban, appeals) is None,
        notices=[
            Notice(
                id=each.id,
                at=each.at,
                text=NOTICES[Act(each.act)].format(each.detail),
                reason=each.reason,
                unread=each.unread,
            )
            for each in list_acts(db, player=player, acts=list(NOTICES), limit=MOST_SHOWN)
        ],
    )
