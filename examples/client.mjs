// A whole client. It joins a room, lets a bot play its seat, and runs and reports its own battles.
//
//     npm install
//     node client.mjs http://127.0.0.1:8400 ROOMCODE
import { deflateSync, inflateSync } from "node:zlib";
import { createXXHash3 } from "hash-wasm";
import WebSocket from "ws";

const TICKS_PER_SECOND = 30;
const ENDED = 2;

const [url, code] = process.argv.slice(2);
if (!code) {
  console.error("usage: node client.mjs http://HOST:PORT ROOMCODE");
  process.exit(2);
}

const site = url.replace(/^ws/, "http").replace(/(\/ws)?\/*$/, ""); // it may have a sub-path
const hasher = await createXXHash3();
const xxh3 = (bytes) => hasher.init().update(bytes).digest("hex");

async function fetchKernel(simId) {
  const get = (extension) => fetch(`${site}/sim/${simId}.${extension}`);
  return { module: await WebAssembly.compileStreaming(get("wasm")), layout: await (await get("json")).json() };
}

function read(layout, view, type, at) {
  if (type === "int") return Number(view.getBigInt64(at, true));
  const record = {};
  for (const field of layout.records[type].fields) {
    const start = at + field.offset;
    if (!field.sequence) {
      record[field.name] = read(layout, view, field.type, start);
      continue;
    }
    const isTable = field.sequence === "table";
    const length = isTable ? read(layout, view, "int", start) : (field.capacity ?? 1);
    const size = field.type === "int" ? 8 : layout.records[field.type].size;
    const first = isTable ? start + 8 : start;
    record[field.name] = Array.from({ length }, (_, n) => read(layout, view, field.type, first + n * size));
  }
  return record;
}

/** Runs a battle to its end, or cuts it at tick `until`. Returns its checkpoints, of which the last has the result. */
function simulate({ module, layout }, record, until = 2 ** 31 - 1) {
  const { stateAddress, stateSize, memoryPages, offsets } = layout;
  const memory = new WebAssembly.Memory({ initial: memoryPages });
  const stack = new WebAssembly.Global({ value: "i32", mutable: true }, stateAddress);
  const { exports } = new WebAssembly.Instance(module, { env: { __linear_memory: memory, __stack_pointer: stack } });
  const view = new DataView(memory.buffer);
  const buffer = Buffer.from(memory.buffer, stateAddress + stateSize);
  const report = () => read(layout, view, "Report", stateAddress + offsets.report);
  const call = (name, argument = 0) => {
    const answer = exports[name](stateAddress, argument);
    if (answer < 0) throw new Error(`the kernel failed in ${name}`);
    return answer;
  };

  buffer.set(record);
  call("begin", record.length);
  const checkpoints = [];
  let digest = xxh3(record);
  for (let ended = until === 0; !ended; ) {
    ended = call("step", until) & ENDED;
    const frame = buffer.subarray(0, call("capture"));
    frame.writeBigUInt64LE(BigInt(`0x${digest}`));
    digest = xxh3(frame);
    checkpoints.push({ digest, state: Buffer.from(frame.subarray(8)), report: report() });
  }
  call("cut"); // changes nothing if the battle ended by itself
  return [...checkpoints.slice(0, -1), { ...checkpoints.at(-1), digest, report: report() }];
}

const socket = new WebSocket(`${site}/ws`);
const send = (t, fields) => socket.send(JSON.stringify({ t, ...fields }));
const kernels = new Map(); // by simId
const battles = new Map(); // by battleId: those that await our verdict
let playerId, seat;

/** Sends the latest checkpoint that the field clock has reached, or the result, and comes back when the next is due. */
function report(battle) {
  clearTimeout(battle.timer);
  const { battleId, epoch, simId, elapsed, speed, reportEvery, authoritative } = battle.start;
  if (!authoritative) return;
  const clock = TICKS_PER_SECOND * (elapsed + (speed * (performance.now() - battle.arrived)) / 1000);
  const last = battle.checkpoints.at(-1);
  const reached = battle.cut ? last : battle.checkpoints.findLast((point) => point.report.tick <= clock);
  if (reached) {
    const heading = { battleId, epoch, simId, tick: reached.report.tick, digest: reached.digest };
    if (reached === last) return send("b.result", { ...heading, result: last.report });
    send("b.progress", { ...heading, ...reached.report.counters });
  }
  const secondsLeft = (last.report.tick - clock) / TICKS_PER_SECOND / speed;
  battle.timer = setTimeout(report, 1000 * Math.min(reportEvery, secondsLeft), battle);
}

const handlers = {
  welcome(welcome) {
    playerId = welcome.playerId;
    send("room.join", { code });
    send("room.ready", { ready: true });
  },
  "room.state"({ seats, matchId }) {
    if (!matchId || seat !== undefined) return;
    seat = seats.findIndex((taken) => taken?.playerId === playerId);
    send("g.autoplay", { on: true });
  },
  async "b.start"(start, arrived) {
    if (!start.authoritative && !battles.has(start.battleId)) return;
    if (!kernels.has(start.simId)) kernels.set(start.simId, await fetchKernel(start.simId));
    const battle = battles.get(start.battleId) ?? {};
    const record = inflateSync(Buffer.from(start.state, "base64"));
    const checkpoints = simulate(kernels.get(start.simId), record);
    battles.set(start.battleId, Object.assign(battle, { start, arrived, record, checkpoints, cut: false }));
    report(battle);
  },
  "b.end"({ battleId, tick }) {
    const battle = battles.get(battleId);
    if (!battle) return;
    battle.checkpoints = simulate(kernels.get(battle.start.simId), battle.record, tick);
    battle.cut = true;
    report(battle);
  },
  "b.challenge"({ battleId, tick }) {
    const point = battles.get(battleId)?.checkpoints.find(({ report }) => report.tick === tick);
    if (!point?.state) return;
    send("b.evidence", { battleId, tick, digest: point.digest, state: deflateSync(point.state).toString("base64") });
  },
  "b.verdict"(verdict) {
    if (verdict.seat !== seat) return;
    console.log(`round ${verdict.round} ${verdict.kind}: ${verdict.verdict}`);
    clearTimeout(battles.get(verdict.battleId)?.timer);
    battles.delete(verdict.battleId);
  },
  "m.result"({ seed }) {
    console.log(`the match is over; its seed was ${seed}`);
    process.exit(0);
  },
  "room.closed"({ reason }) {
    fail(`out of the room: ${reason}`);
  },
  error({ code, msg }) {
    fail(`${code}: ${msg}`);
  },
};

function fail(reason) {
  console.error(reason);
  process.exit(1);
}

// Frames are handled one after another, so that none overtakes a b.start whose kernel is still on its way.
let handled = Promise.resolve();
socket.on("message", (data) => {
  const [frame, arrived] = [JSON.parse(data), performance.now()];
  handled = handled.then(() => handlers[frame.t]?.(frame, arrived));
});
socket.on("open", () => send("hello", { name: "Example", version: 1 }));
socket.on("error", (error) => fail(error.message));
socket.on("close", (status) => fail(`the server closed the connection with ${status}`));
