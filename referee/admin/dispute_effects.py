"""What follows from a dispute outside its chain: the log, webhooks, and a ban that loses its grounds."""

from sqlalchemy import Connection

from referee.admin.acts import Act, record_act
from referee.admin.announcements import Event, announce, name_of, quoted
from referee.admin.bans import lift_if_groundless
from referee.admin.holds import drop_groundless_hold
from referee.admin.roles import Actor, player_actor
from referee.record.disputes import Case, Decision
from storage.moderation import lock_moderation


def _subject(case: Case) -> str:
    return f"{case.filing.subject} of round {case.filing.round}"


def after_filing(db: Connection, case: Case) -> None:
    player = case.filing.player
    record_act(db, player_actor(player), Act.DISPUTE, player=player, subject=case.id, detail=_subject(case))
    words = f"{name_of(db, player)} disputes the {_subject(case)}."
    announce(db, Event.DISPUTE_FILED, words, player=player, match=case.match, dispute=case.id)


def after_ruling(db: Connection, actor: Actor, case: Case, note: str) -> None:
    """A player's faults in a battle do not count while a dispute of theirs about it stands upheld."""
    lock_moderation(db)
    player, upheld = case.filing.player, case.status == Decision.UPHELD
    act = Act.DISPUTE_UPHOLD if upheld else Act.DISPUTE_REJECT
    record_act(db, actor, act, player=player, subject=case.id, reason=note, detail=_subject(case))
    words = (
        f"{quoted(actor.name)} {case.status} the dispute of {name_of(db, player)} on the {_subject(case)}."
    )
    announce(
        db, Event.DISPUTE_RULED, words, player=player, match=case.match, dispute=case.id, decision=case.status
    )
    if upheld:
        lift_if_groundless(db, actor, player)
        drop_groundless_hold(db, player)
