// A client that knows no game rule: it plays a match on autoplay, and fights and reports its battles.
//
//   npm install && node client.mjs http://127.0.0.1:8400 [ROOM CODE]
//
// docs/protocol.md, docs/reports.md and docs/kernel-module.md describe all that it does. It does not reconnect.
import { deflateSync, inflateSync } from "node:zlib";
import { createXXHash3 } from "hash-wasm";
import WebSocket from "ws";

const TICKS_PER_SECOND = 30;
const AT_CHECKPOINT = 1;

const [site = "http://127.0.0.1:8400", code] = process.argv.slice(2);
const hasher = await createXXHash3();
const xxh3 = (bytes) => hasher.init().update(bytes).digest("hex");

async function fetchKernel(simId) {
  const module = await WebAssembly.compileStreaming(fetch(`${site}/sim/${simId}.wasm`));
  return { module, layout: await (await fetch(`${site}/sim/${simId}.json`)).json() };
}

class Battle {
  constructor({ module, layout }, state) {
    const memory = new WebAssembly.Memory({ initial: layout.memoryPages });
    const stack = new WebAssembly.Global({ value: "i32", mutable: true }, layout.stateAddress);
    this.exports = new WebAssembly.Instance(module, { env: { __linear_memory: memory, __stack_pointer: stack } }).exports;
    this.layout = layout;
    this.view = new DataView(memory.buffer);
    this.buffer = Buffer.from(memory.buffer, layout.stateAddress + layout.stateSize);
    const record = inflateSync(Buffer.from(state, "base64"));
    record.copy(this.buffer);
    this.call("begin", record.length);
    this.checkpoint = { digest: xxh3(record), report: this.report() };
  }

  call(name, argument = 0) {
    const answer = this.exports[name](this.layout.stateAddress, argument);
    if (answer < 0) throw new Error(`the kernel failed in ${name}`);
    return answer;
  }

  read(type, at) {
    if (type === "int") return Number(this.view.getBigInt64(at, true));
    const entries = this.layout.records[type].fields.map(({ name, type, offset, sequence, capacity = 1 }) => {
      if (!sequence) return [name, this.read(type, at + offset)];
      const length = sequence === "table" ? this.read("int", at + offset) : capacity;
      const first = at + offset + (sequence === "table" ? 8 : 0);
      const size = type === "int" ? 8 : this.layout.records[type].size;
      return [name, Array.from({ length }, (_, n) => this.read(type, first + n * size))];
    });
    return Object.fromEntries(entries);
  }

  report() {
    return this.read("Report", this.layout.stateAddress + this.layout.offsets.report);
  }

  chain() {
    const frame = this.buffer.subarray(0, this.call("capture"));
    frame.writeBigUInt64LE(BigInt(`0x${this.checkpoint.digest}`));
    this.checkpoint = { digest: xxh3(frame), report: this.report() };
  }

  runTo(tick) {
    while (this.call("step", tick) & AT_CHECKPOINT) this.chain();
  }

  cutAt(tick) {
    this.runTo(tick);
    if (this.report().tick !== this.checkpoint.report.tick) this.chain();
    this.call("cut");
    this.checkpoint.report = this.report();
  }

  liveState() {
    return this.buffer.subarray(8, this.call("capture"));
  }
}

const socket = new WebSocket(`${site.replace(/^http/, "ws")}/ws`);
const send = (t, fields) => socket.send(JSON.stringify({ t, ...fields }));
const kernels = new Map();
const held = new Map(); // the battles of which this client is the authority, by id
let me, seat;

function report(field) {
  const { battleId, epoch, simId, elapsed, speed } = field.start;
  const seconds = elapsed + (speed * (performance.now() - field.arrived)) / 1000;
  field.battle.runTo(Math.floor(seconds * TICKS_PER_SECOND));
  const { digest, report: result } = field.battle.checkpoint;
  const header = { battleId, epoch, simId, tick: result.tick, digest };
  if (result.ending === 0) return send("b.progress", { ...header, ...result.counters });
  send("b.result", { ...header, result });
  clearInterval(field.timer);
}

const handlers = {
  welcome({ playerId }) {
    me = playerId;
    if (code) {
      send("room.join", { code });
      send("room.ready");
    } else {
      send("room.create", { mode: "solo", difficulty: "FUNNY" });
      send("room.start");
    }
  },
  "m.public"({ players }) {
    if (seat === undefined) send("g.autoplay", { on: true });
    seat = players.find((player) => player.playerId === me).seat;
  },
  async "b.start"(start, arrived) {
    clearInterval(held.get(start.battleId)?.timer);
    held.delete(start.battleId);
    if (!start.authoritative) return;
    if (!kernels.has(start.simId)) kernels.set(start.simId, await fetchKernel(start.simId));
    const begin = () => new Battle(kernels.get(start.simId), start.state);
    const field = { start, arrived, begin, battle: begin() };
    field.timer = setInterval(report, start.reportEvery * 1000, field);
    held.set(start.battleId, field);
  },
  "b.end"({ battleId, tick }) {
    const field = held.get(battleId);
    if (!field) return;
    field.battle = field.begin();
    field.battle.cutAt(tick);
    report(field);
  },
  "b.challenge"({ battleId, tick }) {
    const battle = held.get(battleId).begin();
    battle.cutAt(tick);
    const state = deflateSync(battle.liveState()).toString("base64");
    send("b.evidence", { battleId, tick, digest: battle.checkpoint.digest, state });
  },
  "b.verdict"(verdict) {
    if (verdict.seat !== seat) return;
    console.log(`round ${verdict.round} ${verdict.kind}: ${verdict.verdict}`);
    clearInterval(held.get(verdict.battleId)?.timer);
    held.delete(verdict.battleId);
  },
  "m.result"({ victory }) {
    console.log(victory ? "won" : "lost");
    send("room.leave");
  },
  "room.closed": () => socket.close(),
  error({ code, msg }) {
    console.error(`${code}: ${msg}`);
    process.exit(1);
  },
};

// Frames are handled in order, even while a kernel is fetched.
let handling = Promise.resolve();
socket.on("open", () => send("hello", { name: "Example", version: 1 }));
socket.on("close", () => process.exit());
socket.on("message", (data) => {
  const [frame, arrived] = [JSON.parse(data), performance.now()];
  handling = handling.then(() => handlers[frame.t]?.(frame, arrived));
});
