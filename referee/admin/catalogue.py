"""Every operation that the command line may ask of a running server."""

from typing import Any

from referee.admin import (
    appeals,
    auditors,
    bans,
    erasure,
    holds,
    invites,
    keys,
    player_edits,
    prune,
    rooms,
    webhooks,
)
from referee.admin.operator import Operation

OPERATIONS: tuple[type[Operation[Any]], ...] = (
    appeals.RuleOnAppeal,
    auditors.AddAuditor,
    auditors.RevokeAuditor,
    auditors.RuleOnDispute,
    auditors.SetRole,
    bans.BanPlayer,
    bans.UnbanPlayer,
    erasure.ErasePlayer,
    holds.ReviewHold,
    invites.CreateInvite,
    invites.RevokeInvite,
    keys.RotateKey,
    player_edits.AddNote,
    player_edits.RenamePlayer,
    prune.Prune,
    rooms.CloseRoom,
    rooms.Drain,
    rooms.ListRooms,
    webhooks.AddWebhook,
    webhooks.GreetWebhook,
    webhooks.RemoveWebhook,
    webhooks.RetryWebhook,
)
