"""Every route, with every kind of token and with none, against the OpenAPI document."""

import json

import httpx
import msgspec
from jsonschema import Draft202012Validator

from referee.admin.auditors import AddAuditor
from referee.admin.background import audit_next
from referee.admin.bans import BanPlayer
from referee.admin.roles import Role
from referee.admin.webhooks import AddWebhook
from referee.api.routes import all_endpoints, api_routes
from referee.audit.review import review_match
from referee.client.proofs import Proofs
from referee.client.testing import local_server
from referee.settings import Settings
from storage.clock import now_ms
from storage.holds import Hold
from storage.rows import insert_rows
from storage.tables import holds
from tests.referee.admin.community import CHEAT
from tests.referee.admin.receiver import receiving
from tests.referee.server.peer import Peer
from tools.recording import Recording, player_token

STAFF = ["auditor", "moderator", "admin"]
# Written out here, so that a route which is declared with the wrong caller fails. Any other is open to all.
ADMITTED = {
    "/api/me/": ["player"],
    "/api/browser/remember": ["player"],
    "/api/audit/": STAFF,
    "/api/moderation/": STAFF[1:],
    "/api/admin/": STAFF[2:],
}
WHY = {"reason": "because"}


def closed(node):
    """The document with no room for keys that it does not name."""
    if isinstance(node, list):
        return list(map(closed, node))
    if not isinstance(node, dict):
        return node
    more = {"additionalProperties": False} if node.get("type") == "object" and "properties" in node else {}
    return {key: closed(value) for key, value in node.items()} | more


class Tour:
    """Calls each route as everyone. `ids` fills the paths."""

    def __init__(self, http, document, tokens, ids):
        self.http, self.document, self.tokens, self.ids = http, closed(document), tokens, ids
        self.untried = {(method, path) for path, methods in document["paths"].items() for method in methods}

    def conforms(self, schema, value):
        Draft202012Validator(schema | {"components": self.document["components"]}).validate(value)

    async def call(self, method, path, body=None, query=None, pairing=None):
        """Returns the answer to the least caller that it admits. `pairing` is a token of a pairing's own."""
        self.untried.discard((method, path))
        operation, address = self.document["paths"][path][method], path.format(**self.ids)
        admitted = next(
            (who for start, who in ADMITTED.items() if path.startswith(start)), ["nobody", *self.tokens]
        )
        if body is not None:
            self.conforms(operation["requestBody"]["content"]["application/json"]["schema"], body)

        async def ask(token, sent):
            headers = {"authorization": f"Bearer {token}"} if token else {}
            return await self.http.request(method, address, json=sent, params=query, headers=headers)

        for who in self.tokens.keys() - {admitted[0]} | ({"nobody"} if pairing else set()):
            if pairing:
                answer, status = await ask(self.tokens[who], body), 404 if self.tokens[who] else 401
            elif who in admitted:  # a bad body shows that they got past the token, and changes nothing
                answer, status = await ask(self.tokens[who], body and {"unknown": 1}), 400 if body else 200
            else:
                outranked = who in STAFF and admitted[0] in STAFF
                answer, status = await ask(self.tokens[who], body), 403 if outranked else 401
            assert answer.status_code == status, (who, method, path, answer.text)
            if who == "nobody" and status != 200:
                self.conforms({"$ref": "#/components/schemas/Problem"}, answer.json())
        answer = await ask(pairing or self.tokens[admitted[0]], body)
        assert answer.status_code == 200, (method, path, answer.text)
        content = operation["responses"]["200"]["content"][answer.headers["content-type"].partition(";")[0]]
        if not content["schema"]:
            return None
        self.conforms(content["schema"], answer.json())
        assert answer.json() != [], f"{path} has nothing to check"
        return answer.json()

    async def post(self, path, body=None, **more):
        return await self.call("post", path, body, **more)


async def use_an_account(tour):
    old, new = Proofs(), Proofs()
    await tour.post("/api/browser/remember", {"label": "Phone"})
    await tour.post("/api/browser/recall")
    await tour.post("/api/recovery", await tour.post("/api/me/recovery-code"))
    code = (await tour.post("/api/me/pairing", {"publicKey": old.public_key}))["code"]
    token = (await tour.post("/api/pairing", {"code": code, "publicKey": new.public_key}))["token"]
    by_old, by_new = (
        {"endorsement": msgspec.to_builtins(one.endorse("player0", other.public_key))}
        for one, other in ((old, new), (new, old))
    )
    await tour.post("/api/me/pairing/endorsement", by_old)
    await tour.post("/api/pairing/endorsement", by_new, pairing=token)
    await tour.call("get", "/api/pairing", pairing=token)
    await tour.call("put", "/api/me/listing", {"listed": True})
    tour.ids["link"] = (await tour.post("/api/me/matches/{match}/link"))["link"]
    devices = (await tour.call("get", "/api/me/devices"))["devices"]
    tour.ids["device"] = next(each["id"] for each in devices if not each["current"])
    (board,) = await tour.call("get", "/api/leaderboards")
    await tour.call(
        "get", "/api/leaderboard", query={key: board[key] for key in ("pack", "mode", "difficulty")}
    )
    await tour.post("/api/me/invites")


async def moderate(tour):
    complaint = {"matchId": tour.ids["match"], "subject": "battle", "round": 1, "claimed": {"leaks": 9}}
    ruling, player = {"decision": "rejected", "note": "no"}, "/api/moderation/players/{player}"
    await tour.post("/api/me/disputes", complaint)
    await tour.post("/api/audit/disputes/{dispute}/rulings", ruling)
    await tour.post(f"{player}/hold", WHY | {"ban": True})
    await tour.post("/api/me/appeals", {"text": "please"})
    await tour.post("/api/moderation/appeals/{appeal}/ruling", ruling)
    await tour.call("get", "/api/me/standing")
    await tour.post("/api/me/notices", {"ids": [1]})
    await tour.post(f"{player}/ban", WHY | {"seconds": 600})
    await tour.post(f"{player}/unban", WHY)
    await tour.post(f"{player}/rename", WHY | {"name": "Other"})
    await tour.post(f"{player}/notes", {"text": "watch them"})
    tour.ids["invite"] = (await tour.post("/api/moderation/invites", {"uses": 2}))["invite"]["id"]
    await tour.post("/api/admin/staff", {"name": "New", "role": "auditor"})
    await tour.post("/api/admin/staff/role", {"name": "New", "role": "admin"})


async def take_down(tour):
    await tour.post("/api/moderation/invites/{invite}/revoke", WHY)
    await tour.post("/api/moderation/rooms/{room}/close", WHY)
    await tour.post("/api/admin/nodes/{node}/drain", WHY)
    await tour.post("/api/admin/staff/revoke", WHY | {"name": "New"})
    await tour.post("/api/admin/players/{player}/erase", WHY)
    log = await tour.call("get", "/api/moderation/log")
    assert [(each["actor"], each["act"], each["reason"]) for each in log[:5]] == [
        ("admin", "erase", "because"),
        ("admin", "token.revoke", "because"),
        ("admin", "drain", "because"),
        ("moderator", "room.close", "because"),
        ("moderator", "invite.revoke", "because"),
    ]
    for path in ("pairing", "devices/{device}", "matches/{match}/link", "data"):
        await tour.call("delete", f"/api/me/{path}")


async def test_each_route_admits_its_own_callers_and_answers_as_documented(any_community, kernel, resources):
    recorder = any_community.recorder
    Recording(recorder).play().seal()
    match = Recording(recorder, cheats={0: CHEAT}).play().seal().id
    with recorder.database.write() as connection:
        insert_rows(
            connection, holds, [Hold(each, now_ms(), "", "mismatch", None) for each in ("player0", "x")]
        )

    async def review(match):
        return review_match(match, recorder.database, resources)

    await audit_next(any_community.context, review)
    recorder.database.close()
    db = recorder.database.url.render_as_string(hide_password=False)
    async with (
        receiving() as receiver,
        local_server(kernel, home=recorder.home, db=db) as server,
        httpx.AsyncClient(base_url=server.url, trust_env=False, timeout=60) as http,
    ):
        admin, host = server.node.admin, await Peer.connect(server.ws_url, False)
        await AddWebhook(receiver.url).run(admin)
        await BanPlayer("player1", "abuse").run(admin)
        await host.hello("Host")
        await host.do("room.create")
        tokens = {role: await AddAuditor(role, Role(role)).run(admin) for role in STAFF}
        operator = json.loads((recorder.home / "server.json").read_text())["token"]
        tokens |= {"player": player_token(0), "operator": operator, "stranger": "wrong", "nobody": None}
        for who in tokens.keys() - {"operator"}:
            headers = {"authorization": f"Bearer {tokens[who]}"}
            assert (await http.post("/api/operator/ListRooms", json={}, headers=headers)).status_code == 401
        ids = {"match": match, "battle": f"{match}-1-n0", "dispute": f"{match}-0", "player": "player0"}
        ids |= {"appeal": 1, "room": host.room["code"], "node": server.node.id, "path": "0/000.p/1"}
        ids |= {"hash": recorder.content.pack_hash}
        tour = Tour(http, (await http.get("/api/openapi.json")).json(), tokens, ids)

        await use_an_account(tour)
        await moderate(tour)
        for call in sorted(call for call in tour.untried if call[0] == "get"):
            await tour.call(*call)
        await take_down(tour)
        assert tour.untried == set()
        served = {route.path for route in api_routes(admin, Settings(), "")}
        assert served - {each.path for each in all_endpoints(Settings())} == {"/api/operator/{name}"}
        await receiver.hears("ban.given")
        tour.conforms({"$ref": "#/components/schemas/WebhookMessage"}, json.loads(receiver.requests[0][1]))
        await host.close()
