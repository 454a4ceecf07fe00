"""Why life was lost, round by round. It is told to players, and no rule reads it."""

from sim.model import Model


class TeamLoss(Model, frozen=True, kw_only=True):
    """What a boss round has taken of the team's life, on all its fields. It may be more than there was."""

    life: int  # as the round began
    leaks: int
    to_enemies: int  # leaks and the leader's abilities
    to_overtime: int
    to_abilities: int | None = None  # of `to_enemies`; known once the round is over


class LifeLoss(Model, frozen=True, kw_only=True):
    """One player's round, if it had a leak or cost life."""

    seat: int
    round: int
    lost: int
    life: int  # afterwards
    leaked: dict[str, int]  # on the player's field, by enemy
    timed_out: bool = False  # so `leaked` includes those that were still standing
    after_unite: int | None = None  # how many of them, with their offspring, the helpers did not stop
    team: TeamLoss | None = None  # in a boss round, of which `lost` is this player's share
