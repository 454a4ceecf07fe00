// The socket: it says hello, numbers requests, finds dead connections, and resumes by itself.
import { addressOf } from "../shared/api.js";

const PING_MS = 5000;
const RETRY_MS = { first: 250, longest: 5000 };
const FINAL_CLOSES = { 4001: "replaced", 4003: "refused" };

/** @typedef {"connecting" | "online" | "offline" | "replaced" | "refused" | "closed"} LinkStatus */
/** @typedef {{ code: string, msg: string }} Refusal */

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, { text: string, settle: (refusal: Refusal | null) => void }>} */
  #unanswered = new Map();
  #rid = 0;
  #failures = 0;
  #welcomed = false;
  #heard = true;
  #timer = 0;

  /** @param {{ hello: () => Wire.Hello, frame: (frame: Wire.ServerMessage) => void, status: (status: LinkStatus) => void }} owner */
  constructor(owner) {
    this.owner = owner;
  }

  open() {
    this.#drop();
    const socket = (this.#socket = new WebSocket(addressOf("/ws").replace("http", "ws")));
    socket.onopen = () => socket.send(JSON.stringify(this.owner.hello()));
    socket.onmessage = ({ data }) => this.#receive(JSON.parse(data));
    socket.onclose = ({ code }) => this.#lose(code);
    this.#heard = true;
    this.#timer = setInterval(() => this.#ping(), PING_MS);
  }

  close() {
    this.#drop();
    this.owner.status("closed");
  }

  /** For what is lost without harm, as reports are. @param {Wire.ClientMessage} message */
  send(message) {
    if (this.#welcomed) this.#socket?.send(JSON.stringify(message));
  }

  /** Applied exactly once, across a reconnection too. @param {Wire.ClientMessage} message @returns {Promise<Refusal | null>} */
  request(message) {
    if (!this.#welcomed) return Promise.resolve({ code: "OFFLINE", msg: "not connected to the server" });
    const rid = ++this.#rid;
    const text = JSON.stringify({ ...message, rid });
    this.#socket?.send(text);
    return new Promise((settle) => this.#unanswered.set(rid, { text, settle }));
  }

  /** @param {Wire.ServerMessage} frame */
  #receive(frame) {
    this.#heard = true;
    if (frame.t === "welcome") this.#resume(frame);
    if (frame.t === "ok") this.#answer(frame.rid, null);
    else if (frame.t === "error" && typeof frame.rid === "number") this.#answer(frame.rid, frame);
    else this.owner.frame(frame);
  }

  /** @param {Wire.Welcome} welcome */
  #resume({ resumed, lastRid }) {
    for (const [rid, { text }] of this.#unanswered) {
      if (resumed && rid > lastRid) this.#socket?.send(text);
      else this.#answer(rid, { code: "STALE", msg: "the answer was lost with the connection" });
    }
    this.#rid = Math.max(this.#rid, lastRid);
    this.#failures = 0;
    this.#welcomed = true;
    this.owner.status("online");
  }

  /** @param {number} rid @param {Refusal | null} refusal */
  #answer(rid, refusal) {
    this.#unanswered.get(rid)?.settle(refusal);
    this.#unanswered.delete(rid);
  }

  /** It counts rounds and not seconds, so a background tab's slow timers raise no false alarm. */
  #ping() {
    if (!this.#heard) return this.#lose(0);
    this.#heard = false;
    this.send({ t: "ping" });
  }

  /** @param {number} code */
  #lose(code) {
    this.#drop();
    const final = /** @type {Record<number, LinkStatus>} */ (FINAL_CLOSES)[code];
    this.owner.status(final ?? "offline");
    if (final) return;
    const wait = Math.min(RETRY_MS.first * 2 ** this.#failures++, RETRY_MS.longest);
    this.#timer = setTimeout(() => this.open(), wait * (0.5 + Math.random() / 2));
  }

  #drop() {
    clearTimeout(this.#timer);
    this.#welcomed = false;
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }
}
