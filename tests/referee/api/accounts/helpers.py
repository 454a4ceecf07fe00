"""Requests as a device makes them, and a server on recorded matches."""

import asyncio
from contextlib import asynccontextmanager

import httpx
from cryptography.hazmat.primitives.asymmetric.ed25519 import Ed25519PrivateKey

from referee.admin.background import audit_next
from referee.audit.review import review_match
from referee.protocol.signatures import Purpose, public_hex, sign
from tests.referee.server.site import opened_site


async def ask(site, request, token=None, body=None, status=200, **headers):
    """`request` is a method and a path under /api."""
    method, path = request.split()
    headers |= {"authorization": f"Bearer {token}"} if token else {}
    async with httpx.AsyncClient(trust_env=False, verify=False) as http:  # no certificates to load
        response = await http.request(method, f"{site.server.url}/api/{path}", json=body, headers=headers)
    assert response.status_code == status, response.text
    return response.json()


class Key:
    def __init__(self):
        self.secret = Ed25519PrivateKey.generate()
        self.public = public_hex(self.secret)

    def endorse(self, player, other):
        signature = sign(self.secret, Purpose.ENDORSEMENT, [player, other.public])
        return {"key": signature.key, "value": signature.value}


async def recovered(site, token, label="Laptop", at=None):
    """The token of one more device."""
    code = (await ask(site, "POST me/recovery-code", token))["code"]
    return (await ask(at or site, "POST recovery", body={"code": code, "label": label}))["token"]


@asynccontextmanager
async def serving(recorder):
    recorder.database.close()
    url = recorder.database.url.render_as_string(hide_password=False)
    async with opened_site(recorder.home, recorder.kernel, url) as site:
        yield await site.start(recover=False)


async def audit_all(site, resources):
    context = site.server.node.admin
    while await audit_next(
        context, lambda match: asyncio.to_thread(review_match, match, context.database, resources)
    ):
        pass
