"""What all the hosts of one server have in common."""

from dataclasses import dataclass

from referee.record.content import Content
from referee.record.keys import Keyring
from sim.build import Kernel


@dataclass(frozen=True, kw_only=True)
class HostConfig:
    kernel: Kernel
    content: Content
    keyring: Keyring
    time_scale: float = 1
    bot_emotes: bool = True
    recovery_seconds: float = 15  # for which a recovered match waits for its players
