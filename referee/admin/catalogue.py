"""Every operation that the command line may ask of a running server."""

from typing import Any

from referee.admin import auditors, bans, erasure, invites, keys, prune, rooms
from referee.admin.operator import Operation

OPERATIONS: tuple[type[Operation[Any]], ...] = (
    auditors.AddAuditor,
    auditors.RevokeAuditor,
    auditors.RuleOnDispute,
    bans.BanPlayer,
    bans.UnbanPlayer,
    erasure.ErasePlayer,
    invites.CreateInvite,
    invites.RevokeInvite,
    keys.RotateKey,
    prune.Prune,
    rooms.CloseRoom,
    rooms.Drain,
    rooms.ListRooms,
)
