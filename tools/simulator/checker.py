"""Holds a server to its promises, from its frames and its database file alone. It shares no code with it."""

import json
import sqlite3
import zlib
from collections import defaultdict
from hashlib import sha256
from pathlib import Path

import cbor2
import msgspec

# Requests of a match that are not logged as their sender's intents.
NO_INTENTS = {"g.leave", "g.watch", "g.unitStats", "g.dispute", "g.reveal", "g.sign"}
ACCUSATIONS = {"mismatch", "out_of_bounds"}


class Checker:
    def __init__(self, file: Path) -> None:
        self.violations: list[str] = []
        self.cheats: set[str] = set()  # player ids
        self.digest = sha256()
        self.db = sqlite3.connect(file, isolation_level=None)
        self.intents: dict[tuple[str, int], list[str]] = defaultdict(list)  # types, by player and rid
        self.answers: dict[tuple[str, int], str] = {}
        self.results: dict[tuple[str, str], list[dict]] = defaultdict(
            list
        )  # as claimed, by player and battle
        self.shown: dict[str, set[tuple[str, int]]] = defaultdict(set)  # phases and rounds, by match
        self.early_frames: list[bytes] = []  # all that must hold no secret
        self.tokens: dict[str, str] = {}

    def watch_socket(self) -> "SocketWatch":
        return SocketWatch(self)

    def require(self, condition: object, violation: str) -> None:
        if not condition and violation not in self.violations:
            self.violations.append(violation)

    def value(self, query: str, *parameters: object) -> object:
        return (self.db.execute(query, parameters).fetchall() or [(None,)])[0][0]

    def log(self, match: str, kinds: tuple[str, ...] = ()) -> list[tuple[str, dict]]:
        if archive := self.value("SELECT log FROM archives WHERE match = ?", match):
            rows = zip(*msgspec.msgpack.decode(zlib.decompress(archive))[3:5], strict=True)
        else:
            rows = self.db.execute(
                "SELECT kind, body FROM records WHERE match = ? ORDER BY seq", [match]
            ).fetchall()
        return [(kind, cbor2.loads(body)) for kind, body in rows if not kinds or kind in kinds]

    def matches(self) -> list[str]:
        return [match for (match,) in self.db.execute("SELECT id FROM matches")]

    @property
    def all_ended(self) -> bool:
        return not self.value("SELECT count(*) FROM matches WHERE ended IS NULL")

    def finish(self) -> None:
        self.require(self.all_ended, "a match never ended")
        logged: dict[tuple[str, int], list[str]] = defaultdict(list)
        for match in self.matches():
            self._check_log(match, logged)
        for (player, rid), kinds in logged.items():
            self.require(len(kinds) == 1, f"request {rid} of {player} was applied {len(kinds)} times")
            self.require(
                kinds[0] in self.intents[player, rid], f"{player} never sent the logged request {rid}"
            )
        for (player, rid), answer in self.answers.items():
            if self.intents.get((player, rid)):
                applied = (player, rid) in logged
                self.require(applied == (answer == "ok"), f"request {rid} of {player}: {answer}, {applied=}")
        self.db.close()

    def _check_log(self, match: str, logged: dict[tuple[str, int], list[str]]) -> None:
        log = self.log(match)
        players = [seat["player"] for seat in log[0][1]["seats"]]
        secret, nonces, outcomes = log[1][1]["seed"], [None] * len(players), []
        for kind, entry in log:
            if kind == "input" and entry.get("rid"):
                logged[players[entry["seat"]], entry["rid"]].append(entry["intent"]["t"])
            elif kind == "nonce":
                nonces[entry["seat"]] = entry["nonce"]
            elif kind == "outcome":
                outcomes += entry.get("results") or [entry["result"]]
            elif kind == "seal":
                reason = entry["statement"]["reason"]
                stopped = entry["statement"]["ending"] == "closed" and not reason.endswith("operator")
                self.require(not stopped, f"the server gave up on a match: {reason}")
        for verdict in (entry for kind, entry in log if kind == "verdict" and entry["seat"] is not None):
            player, said = players[verdict["seat"]], verdict["verdict"]
            self.require(said not in ACCUSATIONS or player in self.cheats, f"honest {player} got {said}")
            if said == "verified":
                claimed = self.results[player, verdict["battleId"]]
                self.require(any(each in outcomes for each in claimed), f"a lie of {player} was verified")
        seed = sha256(cbor2.dumps(["seed", secret.hex(), nonces])).digest()
        for hidden in (secret, secret.hex().encode(), seed, seed.hex().encode()):
            self.require(not any(hidden in frame for frame in self.early_frames), "a seed was shown too soon")


class SocketWatch:
    def __init__(self, checker: Checker) -> None:
        self.player = "?"
        self._checker = checker
        self._seen: set[str] = set()

    def received(self, data: bytes | str) -> dict:
        checker, frame = self._checker, _parse(data)
        if (
            frame["t"].startswith("g.")
            and frame["t"] not in NO_INTENTS
            and "rid" in frame
            and (self.player, frame["rid"]) not in checker.answers
        ):
            checker.intents[self.player, frame["rid"]].append(frame["t"])
        elif "rid" in frame and (self.player, frame["rid"]) not in checker.answers:
            checker.intents.pop((self.player, frame["rid"]), None)  # a crash freed the rid for another tab
        elif frame["t"] == "b.result":
            checker.results[self.player, frame["battleId"]].append(frame["result"])
        return frame

    def sent(self, data: bytes | str) -> dict:
        checker, frame = self._checker, _parse(data)
        raw, kind = data.encode() if isinstance(data, str) else data, frame["t"]
        checker.digest.update(raw)
        if kind == "welcome":
            self.player = frame["playerId"]
            checker.tokens[self.player] = frame["token"]
        else:
            checker.require(
                not any(each.encode() in raw for each in checker.tokens.values()), f"{kind} has a token"
            )
        if kind not in ("m.receipt", "m.result"):
            checker.early_frames.append(raw)
        if kind == "m.private":
            checker.require(frame["playerId"] == self.player, "a private view reached the wrong seat")
        if kind in ("ok", "error") and "rid" in frame and frame.get("code") != "STALE":
            answer = frame.get("code", "ok")
            first = checker.answers.setdefault((self.player, frame["rid"]), answer)
            checker.require(
                first == answer, f"request {frame['rid']} was answered {first}, and then {answer}"
            )
        checker.require(self._is_durable(kind, frame), f"{kind} was shown before it was durable")
        return frame

    def _is_durable(self, kind: str, frame: dict) -> bool:
        checker, value = self._checker, self._checker.value
        if kind == "welcome" or (kind == "ok" and self.player != "?"):
            last_rid = value("SELECT last_rid FROM players WHERE id = ?", self.player)
            return last_rid is not None and last_rid >= frame.get("rid", -1)
        if kind == "b.verdict":
            query = "SELECT 1 FROM verdicts WHERE battle = ? AND verdict = ?"
            return bool(value(query, frame["battleId"], frame["verdict"]))
        if kind in ("m.round", "m.header"):
            statement = frame["receipt"]["statement"]
            query = "SELECT link FROM records WHERE match = ? AND seq = ?"
            link = value(query, statement["match"], statement["records"] - 1)
            return statement["head"].startswith(link.hex()) if link else self._is_sealed(statement["match"])
        if kind == "m.receipt":
            return self._is_sealed(frame["receipt"]["statement"]["match"])
        if kind == "m.result":
            return self._is_sealed(frame["matchId"]) or self._has_reached(frame["matchId"], "RESULT", None)
        if (
            kind == "m.public"
            and (stage := (frame["phase"], frame["round"])) not in checker.shown[frame["matchId"]]
        ):
            checker.shown[frame["matchId"]].add(stage)
            return self._has_reached(frame["matchId"], *stage)
        return True

    def _is_sealed(self, match: str) -> bool:
        return self._checker.value("SELECT ended FROM matches WHERE id = ?", match) is not None

    def _has_reached(self, match: str, phase: str, round: int | None) -> bool:
        states = self._checker.log(match, ("state",))
        return any(each["phase"] == phase and round in (None, each["round"]) for _, each in states)


def _parse(data: bytes | str) -> dict:
    return json.loads(data) if isinstance(data, str) else cbor2.loads(data)
