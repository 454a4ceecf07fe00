"""`referee serve`."""

import asyncio
import math
import signal
from enum import StrEnum, auto
from typing import TYPE_CHECKING, Annotated

from referee.addresses import network_of, origin_of
from referee.cli.common import DEFAULT_HOME, DbOption, HomeOption, PackOption, error_console, fail, option
from referee.cli.durations import duration_option
from referee.record.battles import VerifyMode
from referee.settings import Settings

if TYPE_CHECKING:
    from sim.build import Kernel

MAX_TIME_SCALE = 1000


class LogLevel(StrEnum):
    INFO = auto()
    WARNING = auto()
    ERROR = auto()


def serve(
    host: Annotated[str, option("--host", "Address to listen on; 0.0.0.0 is all.")] = Settings.host,
    port: Annotated[int, option("--port", "0 takes a free one.", min=0, max=65535)] = Settings.port,
    home: HomeOption = DEFAULT_HOME,
    db: DbOption = None,
    pack: PackOption = None,
    verify: Annotated[
        VerifyMode, option("--verify", "Re-run every battle, or only check that reports are plausible.")
    ] = Settings.verify,
    time_scale: Annotated[float, option("--time-scale", "Speed of game and phase clocks.")] = 1.0,
    max_per_address: Annotated[
        int, option("--max-per-address", "Connections, and rooms, of one address.", min=1)
    ] = Settings.max_per_address,
    max_connections: Annotated[
        int, option("--max-connections", "Connections in all.", min=1)
    ] = Settings.max_connections,
    max_rooms: Annotated[int, option("--max-rooms", "Rooms in all.", min=1)] = Settings.max_rooms,
    max_rate: Annotated[
        int, option("--max-rate", "Messages a second of one client.", min=1)
    ] = Settings.max_rate,
    trusted_proxy: Annotated[
        list[str] | None, option("--trusted-proxy", "Address or network whose X-Forwarded-For is believed.")
    ] = None,
    allow_origin: Annotated[
        list[str] | None, option("--allow-origin", "Another site whose pages may connect: https://host.")
    ] = None,
    invite_only: Annotated[bool, option("--invite-only", "New players need an invite.")] = False,
    require_keys: Annotated[bool, option("--require-keys", "Refuse clients that do not sign.")] = False,
    ban_after: Annotated[
        int | None, option("--ban-after", "Ban a player after this many proven faults.", min=1)
    ] = None,
    ban_for: Annotated[
        float | None, duration_option("--ban-for", "Length of such a ban; else for ever.")
    ] = None,
    idle_after: Annotated[
        float | None, duration_option("--idle-after", "Close a lobby that is idle so long; else 30m.")
    ] = None,
    advertise: Annotated[
        str | None, option("--advertise", "On PostgreSQL, the URL by which other nodes reach this one.")
    ] = None,
    lease: Annotated[
        float | None, duration_option("--lease", "Silence after which they take its rooms; else 10s.")
    ] = None,
    no_background_audits: Annotated[
        bool, option("--no-background-audits", "Leave the audit of sealed matches to other nodes.")
    ] = False,
    no_bot_emotes: Annotated[bool, option("--no-bot-emotes", "Keep bots from reacting.")] = False,
    log_level: Annotated[LogLevel, option("--log-level", "Least severe to log.")] = LogLevel.INFO,
) -> None:
    """Run the server, on loopback unless --host says otherwise."""
    if math.isnan(time_scale) or not 0.01 <= time_scale <= MAX_TIME_SCALE:
        fail(f"--time-scale must be from 0.01 to {MAX_TIME_SCALE}")
    if ban_for is not None and ban_after is None:
        fail("--ban-for needs --ban-after")
    settings = Settings(
        replay_process=True,
        background_audits=not no_background_audits,
        home=home,
        db=db,
        pack=pack,
        host=host,
        port=port,
        verify=verify,
        time_scale=time_scale,
        max_per_address=max_per_address,
        max_connections=max_connections,
        max_rooms=max_rooms,
        max_rate=max_rate,
        trusted_proxies=tuple(map(_network, trusted_proxy or ())),
        allow_origins=tuple(map(_origin, allow_origin or ())),
        invite_only=invite_only,
        require_keys=require_keys,
        ban_after=ban_after,
        ban_seconds=ban_for,
        idle_seconds=idle_after or Settings.idle_seconds,
        advertise=advertise and _node_url(advertise),
        lease_seconds=lease or Settings.lease_seconds,
        bot_emotes=not no_bot_emotes,
    )
    _run(settings, log_level)


def _network(text: str) -> str:
    try:
        return str(network_of(text))
    except ValueError:
        fail(f"--trusted-proxy {text!r} is not an IP address or network")


def _node_url(text: str) -> str:
    url = origin_of(text) or ""
    if not url.startswith(("http://", "https://")) or " " in url:
        fail(f"--advertise {text!r} is not a server's URL, such as http://10.0.0.5:8400")
    return url


def _origin(text: str) -> str:
    origin = text if text == "*" else origin_of(text)
    return origin or fail(f"--allow-origin {text!r} is not an origin, such as https://play.example")


def _run(settings: Settings, log_level: LogLevel) -> None:
    from referee.cli.kernel import ready_kernel
    from referee.cli.operating import explained
    from referee.process import run_busy
    from referee.server import ListenError
    from referee.server.logs import log_to_stderr
    from rules.api import PackError

    log_to_stderr(log_level)
    kernel = ready_kernel()
    with explained():
        try:
            run_busy(_until_signalled(settings, kernel), sockets=settings.max_connections)
        except (ListenError, PackError) as error:
            fail(error)


def stop_signal() -> asyncio.Event:
    """Set by Ctrl+C or SIGTERM from now on."""
    stop, loop = asyncio.Event(), asyncio.get_running_loop()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: loop.call_soon_threadsafe(stop.set))
    return stop


async def _until_signalled(settings: Settings, kernel: "Kernel") -> None:
    from referee.server import running

    stop = stop_signal()
    async with running(settings, kernel) as server:
        if error_console.is_terminal:
            error_console.print(
                f"Serving on {server.url}. Ctrl+C stops it, and matches resume on the next start."
            )
        await stop.wait()
