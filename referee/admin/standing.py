"""What a player is shown of their own ban, faults, appeals and rulings."""

from msgspec.structs import asdict
from sqlalchemy import Connection

from referee.admin.accusations import stored_verdict
from referee.admin.acts import NOTICES, Act
from referee.admin.appeals import why_no_appeal
from referee.protocol.battle import Discrepancy
from sim.model import Model
from storage.appeals import Appeal, list_appeals
from storage.clock import now_ms
from storage.faults import Fault, faults_of
from storage.moderation import list_acts
from storage.players import Ban, active_ban

MOST_SHOWN = 100
MOST_FAULTS = 10


class Notice(Model, frozen=True, kw_only=True):
    id: int
    at: int
    text: str
    reason: str
    unread: bool


class OwnFault(Fault, frozen=True):
    evidence: tuple[Discrepancy, ...]


class Standing(Model, frozen=True, kw_only=True):
    """Each list is newest first. Faults are listed under a ban."""

    ban: Ban | None
    faults: list[OwnFault]
    appeals: list[Appeal]
    may_appeal: bool
    notices: list[Notice]


def standing_of(player: str, db: Connection) -> Standing:
    ban, appeals = active_ban(db, player, now_ms()), list_appeals(db, player=player, limit=MOST_SHOWN)
    return Standing(
        ban=ban,
        faults=[_with_evidence(db, each) for each in faults_of(db, player, MOST_FAULTS if ban else 0)],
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


def _with_evidence(db: Connection, fault: Fault) -> OwnFault:
    verdict = stored_verdict(fault, db)
    return OwnFault(**asdict(fault), evidence=(*verdict.evidence, *verdict.differences) if verdict else ())
