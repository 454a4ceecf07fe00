"""The server: sockets, sessions, limits, and the routes around them."""

from referee.server.run import ListenError, Server, running
from referee.settings import Settings

__all__ = ["ListenError", "Server", "Settings", "running"]
