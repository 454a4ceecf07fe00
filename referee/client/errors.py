"""What the SDK raises."""


class ClientError(Exception):
    """The base of them all."""


class RefusedError(ClientError):
    """The server answered `error`, and changed nothing."""

    def __init__(self, code: str, msg: str) -> None:
        super().__init__(f"{code}: {msg}")
        self.code = code
        self.msg = msg


class ClosedError(ClientError):
    """The client has no connection, and will not make another."""
