// A whole client. It joins a room and lets a bot play its seat. The package reports its battles, signs,
// checks the server's receipts, and resumes.
// With a file to keep its identity and receipts in, it also returns to its seat when it is run again.
//
//     npm install
//     node client.mjs http://127.0.0.1:8400 ROOMCODE [FILE]
import { existsSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { Client } from "stronghold-referee-client";
import WebSocket from "ws";

const [url, code, file] = process.argv.slice(2);
if (!code) {
  console.error("usage: node client.mjs http://HOST:PORT ROOMCODE [FILE]");
  process.exit(2);
}

function fileStore() {
  const values = existsSync(file) ? JSON.parse(readFileSync(file, "utf8")) : {};
  function set(key, value) {
    values[key] = value;
    writeFileSync(`${file}.new`, JSON.stringify(values), { mode: 0o600 });
    renameSync(`${file}.new`, file);
  }
  return { get: (key) => values[key], set, delete: (key) => set(key, undefined) };
}

function fail(reason) {
  console.error(reason);
  process.exit(1);
}

/** If a lost connection takes the answer, the frames that come on resuming make us ask again. */
async function ask(request) {
  const refusal = await client.request(request);
  if (refusal && !["STALE", "OFFLINE", "WRONG_PHASE"].includes(refusal.code)) fail(`${refusal.code}: ${refusal.msg}`);
}

const told = new Set(); // verdicts, which are sent again on resuming
let matchId;

const handlers = {
  welcome({ roomCode }) {
    if (roomCode) return;
    if (matchId) fail("the seat was lost");
    ask({ t: "room.join", code });
  },
  "room.state"(room) {
    const seat = room.seats.find((each) => each?.playerId === client.welcome.playerId);
    if (!room.matchId && !matchId && !seat.ready) ask({ t: "room.ready" });
  },
  "m.public"(match) {
    const { autoplay, alive } = match.players.find((each) => each.playerId === client.welcome.playerId);
    matchId = match.matchId;
    if (alive && !autoplay) ask({ t: "g.autoplay", on: true });
  },
  "b.verdict"({ battleId, seat, round, kind, verdict }) {
    if (seat === client.seat && !told.has(battleId)) console.log(`round ${round} ${kind}: ${verdict}`);
    if (seat === client.seat) told.add(battleId);
  },
  "m.result"(result) {
    if (result.matchId !== matchId) return; // an earlier match of this room's
    console.log(`the match is over; its seed was ${result.seed}`);
    if (file) writeFileSync(`${file}.receipts.json`, JSON.stringify(client.proofs.kept.of(matchId).receipts));
    client.close();
  },
  "room.closed"({ reason }) {
    fail(`out of the room: ${reason}`);
  },
};

const client = new Client({
  url,
  program: "referee-example",
  build: "1",
  WebSocket,
  store: file ? fileStore() : new Map(),
  onFrame: (frame) => handlers[frame.t]?.(frame),
  onFinding({ kind, text }) {
    console.error(`${kind}: ${text}`);
    if (kind === "failure") process.exitCode = 1;
  },
  onStatus(status) {
    if (status === "offline" && !client.welcome) fail(client.refusal?.msg ?? `${url} cannot be reached`);
    if (status === "replaced" || status === "refused") fail(`the server closed the connection: ${status}`);
    if (status === "closed" && client.refusal) fail(`${client.refusal.code}: ${client.refusal.msg}`);
  },
});
client.connect({ name: "Example" });
