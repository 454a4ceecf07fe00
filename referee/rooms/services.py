"""What all the rooms of one server share."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import dataclass

from referee.protocol.battle import Verdict
from referee.record.content import Content
from referee.record.keys import Keyring
from referee.record.recovery import Recovery
from referee.rooms.commits import Commits
from referee.settings import Settings
from sim.build import Kernel


@dataclass(frozen=True, kw_only=True)
class Services:
    settings: Settings
    ledger: Commits
    kernel: Kernel
    content: Content
    keyring: Keyring
    recovery: Recovery
    battle_pool: Executor
    thought_pool: Executor  # apart, so that no verdict waits for a bot's rehearsal
    on_verdict: Callable[[str | None, Verdict], None]  # with the id of the player it is about
