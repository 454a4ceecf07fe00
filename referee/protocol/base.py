"""What every frame has in common, and the limits on frames."""

import msgspec

VERSION = 1
MAX_FRAME_BYTES = 64 * 1024  # from a client
MAX_DEPTH = 16
MAX_RID = 2**53 - 1  # the largest integer that JavaScript holds exactly
MESSAGES_PER_SECOND = 40


class Message(msgspec.Struct, frozen=True, kw_only=True, rename="camel", tag_field="t"):
    """A frame. Subclasses give their type as `tag`. Unknown keys are ignored, so either side can add some."""


def type_of(message: msgspec.Struct | type[msgspec.Struct]) -> str:
    """The `t` of a message or of its class."""
    return str(message.__struct_config__.tag)
