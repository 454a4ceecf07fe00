"""The OpenAPI document, generated from the table of routes and the types that its handlers name."""

import inspect
import re
from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import msgspec

from referee.admin.announcements import WebhookMessage
from referee.admin.operator import Problem
from referee.admin.roles import Role
from referee.api.endpoints import Caller, Endpoint
from referee.api.http import JSON

REFERENCE = "#/components/schemas/{name}"
TOKENS = {
    "player": "A player's token, from `welcome`. It works under a ban.",
    "staff": "A token from `referee auditors add`. A route names the least role that may call it.",
}


def openapi_document(endpoints: Sequence[Endpoint]) -> dict[str, Any]:
    kinds = [Problem, WebhookMessage, *(kind for each in endpoints for kind in _types_of(each).values())]
    found, components = msgspec.json.schema_components(kinds, ref_template=REFERENCE)
    problem, message, *rest = found
    _untag_bodies(endpoints, components)
    schemas = iter(rest)
    paths: dict[str, dict[str, Any]] = {}
    for each in endpoints:
        own = {name: next(schemas) for name in _types_of(each)}
        paths.setdefault(public_path(each), {})[each.method.lower()] = _operation(each, own, components)
    taken = {"2XX": {"description": "Any other answer is retried."}}
    return {
        "openapi": "3.1.0",
        "info": {"title": "Stronghold Referee", "version": version("stronghold-referee")},
        "servers": [{"url": ".."}],  # from this document's own address, whatever a proxy puts before it
        "paths": paths,
        "webhooks": {"event": {"post": {"requestBody": _content(message), "responses": taken}}},
        "components": {
            "schemas": components,
            "responses": {"Refusal": {"description": "Nothing was changed.", **_content(problem)}},
            "securitySchemes": {
                name: {"type": "http", "scheme": "bearer", "description": text}
                for name, text in TOKENS.items()
            },
        },
    }


def _untag_bodies(endpoints: Sequence[Endpoint], components: dict[str, Any]) -> None:
    """A message that is sent as a body needs no tag, since its route says what it is."""
    for kind in (each.types["body"] for each in endpoints if "body" in each.types):
        if tag := kind.__struct_config__.tag_field:
            components[kind.__name__]["required"].remove(tag)


def public_path(endpoint: Endpoint) -> str:
    return re.sub(r":\w+}", "}", endpoint.path)


def _types_of(endpoint: Endpoint) -> dict[str, Any]:
    taken = {
        name: kind
        for name, kind in endpoint.types.items()
        if name not in ("context", "me", "request", "return")
    }
    return taken if isinstance(endpoint.answer, str) else taken | {"return": endpoint.answer}


def _content(schema: object, media_type: str = JSON) -> dict[str, Any]:
    return {"content": {media_type: {"schema": schema}}}


def _operation(endpoint: Endpoint, schemas: dict[str, Any], components: dict[str, Any]) -> dict[str, Any]:
    answer = _content(schemas.pop("return")) if "return" in schemas else _content({}, endpoint.gives)
    operation: dict[str, Any] = {
        "operationId": endpoint.handler.__name__,
        "description": inspect.getdoc(endpoint.handler),
        "tags": [endpoint.caller.value],
        "security": _security(endpoint.caller),
        "responses": {
            "200": {"description": "Done.", **answer},
            "default": {"$ref": "#/components/responses/Refusal"},
        },
    }
    if "body" in schemas:
        operation["requestBody"] = {"required": True, **_content(schemas.pop("body"))}
    asked = components[schemas.pop("query")["$ref"].rpartition("/")[2]] if "query" in schemas else {}
    operation["parameters"] = [
        *({"name": name, "in": "path", "required": True, "schema": each} for name, each in schemas.items()),
        *(
            {"name": name, "in": "query", "schema": each}
            for name, each in asked.get("properties", {}).items()
        ),
    ]
    return operation


def _security(caller: Caller | Role) -> list[dict[str, list[str]]]:
    if isinstance(caller, Role):
        return [{"staff": [caller.value]}]
    return [{"player": []}] if caller is Caller.PLAYER else []
