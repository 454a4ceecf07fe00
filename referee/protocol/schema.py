"""The JSON Schema of every frame, generated from the message types."""

from typing import Any, get_args

import msgspec

from referee.protocol.base import MAX_RID, VERSION
from referee.protocol.catalogue import ClientMessage, ServerMessage

_RID = {"type": "integer", "minimum": 0, "maximum": MAX_RID}


def protocol_schema() -> bytes:
    """Validate against `#/$defs/ClientMessage` or `#/$defs/ServerMessage` to check one direction."""
    sent, received = get_args(ClientMessage), get_args(ServerMessage)
    references, definitions = msgspec.json.schema_components([*sent, *received])
    requests, answers = references[: len(sent)], references[len(sent) :]
    for reference in requests:
        definitions[reference["$ref"].rpartition("/")[2]]["properties"]["rid"] = _RID
    schema: dict[str, Any] = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": f"Stronghold Referee protocol, version {VERSION}",
        "anyOf": [{"$ref": "#/$defs/ClientMessage"}, {"$ref": "#/$defs/ServerMessage"}],
        "$defs": {"ClientMessage": {"oneOf": requests}, "ServerMessage": {"oneOf": answers}} | definitions,
    }
    return msgspec.json.encode(schema)
