"""The client SDK. It runs the server's WebAssembly kernel, reports battles and reconnects by itself."""

from referee.client.client import Client, connect
from referee.client.engines import Engines
from referee.client.errors import ClientError, ClosedError, RefusedError
from referee.client.reporter import Reporter

__all__ = ["Client", "ClientError", "ClosedError", "Engines", "RefusedError", "Reporter", "connect"]
