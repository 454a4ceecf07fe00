"""Who may do what, and on whose behalf an operation runs."""

from enum import StrEnum, auto

from sim.model import Model


class Role(StrEnum):
    """Of a token. Each may do all that the ones before it may."""

    AUDITOR = auto()  # reads matches and rules on disputes
    MODERATOR = auto()  # deals with players, appeals, invites and rooms
    ADMIN = auto()  # erases players, drains servers and issues tokens

    def includes(self, other: "Role") -> bool:
        return list(Role).index(self) >= list(Role).index(other)


class Actor(Model, frozen=True, kw_only=True):
    name: str
    role: str  # a `Role`, or else "operator", "server" or "player", which no token can pass for


OPERATOR = Actor(name="operator", role="operator")  # whoever runs a command
SERVER = Actor(name="referee", role="server")


def player_actor(player: str) -> Actor:
    return Actor(name=player, role="player")
