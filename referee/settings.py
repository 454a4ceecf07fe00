"""What an operator can set on a server. Every duration is in real seconds, whatever the time scale."""

from dataclasses import dataclass
from pathlib import Path

from referee.protocol.base import MESSAGES_PER_SECOND
from referee.record.battles import VerifyMode


@dataclass(frozen=True, kw_only=True)
class Settings:
    home: Path = Path("referee-data")
    db: str | None = None
    pack: Path | None = None
    host: str = "127.0.0.1"
    port: int = 8400  # 0 takes a free one
    verify: VerifyMode = VerifyMode.REPLAY
    time_scale: float = 1.0
    seed: int | None = None  # for demos and tests only: it makes every match predictable
    recover: bool = True  # the demo leaves stored rooms alone, as its fast clock would ruin their matches
    replay_process: bool = False  # for disputes and audits; it imports the program's main module again
    background_audits: bool = False  # of every sealed match, in a process of its own

    advertise: str | None = None  # the URL by which other nodes reach this one
    lease_seconds: float = 10  # of silence, after which they take its rooms

    trusted_proxies: tuple[str, ...] = ()
    allow_origins: tuple[str, ...] = ()
    invite_only: bool = False
    require_keys: bool = False
    ban_after: int | None = None  # proven faults
    ban_seconds: float | None = None  # of such a ban; none is for ever
    bot_emotes: bool = True

    max_connections: int = 5000
    max_rooms: int = 1000
    max_per_address: int = 100  # connections, and rooms
    max_rate: int = MESSAGES_PER_SECOND
    max_lag: float = 0.05  # of the event loop and the writer, beyond which no room is opened
    max_cores: float = 0.7  # likewise, of CPU: nearly all the work shares one interpreter lock
    assured_rooms: int = 50  # up to so many are opened whatever the load

    hello_seconds: float = 10
    heartbeat_seconds: float = 10  # between pings, and allowed for each pong
    resume_seconds: float = 10 * 60
    solo_resume_seconds: float = 24 * 3600
    idle_seconds: float = 30 * 60
    host_away_seconds: float = 20
    recovery_seconds: float = 15  # for which a recovered match waits for its players
