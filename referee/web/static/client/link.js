// The socket: it says hello, numbers requests, finds dead connections, and resumes by itself.
import { WholeViews } from "./deltas.js";

const PING_MS = 5000;
const RETRY_MS = { first: 250, longest: 3000 }; // well within the 12 s for which a restarted field waits
/** @type {Record<number, LinkStatus>} */
const FINAL_CLOSES = { 4001: "replaced", 4003: "refused" };
const LOST = { code: "STALE", msg: "the answer was lost with the connection" };

/** @typedef {"connecting" | "online" | "offline" | "replaced" | "refused" | "closed"} LinkStatus */
/** @typedef {{ code: string, msg: string }} Refusal */
/** @typedef {object} LinkOwner
 * @property {() => Wire.Hello} hello
 * @property {(frame: Wire.ServerMessage) => void} frame all but the answers to requests
 * @property {(rid: number, request: Wire.ClientMessage) => void} sending
 * @property {(rid: number, isAccepted: boolean) => void} answered by the server
 * @property {(status: LinkStatus) => void} status */

export class Link {
  /** @type {WebSocket | null} */
  #socket = null;
  /** @type {Map<number, { message: Wire.ClientMessage, settle: (refusal: Refusal | null) => void }>} */
  #unanswered = new Map();
  #views = new WholeViews();
  #rid = 0;
  #failures = 0;
  #welcomed = false;
  #heard = true;
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #url;
  #Socket;
  #owner;

  /** @param {string} url @param {typeof WebSocket} Socket @param {LinkOwner} owner */
  constructor(url, Socket, owner) {
    this.#url = url;
    this.#Socket = Socket;
    this.#owner = owner;
  }

  open() {
    this.#owner.status("connecting");
    this.#dial();
  }

  close() {
    this.#end("closed");
  }

  /** For what is lost without harm, as reports are. @param {Wire.ClientMessage} message */
  send(message) {
    if (this.#welcomed) this.#write(message);
  }

  /** Applied exactly once, across a reconnection too. @param {Wire.ClientMessage} message @returns {Promise<Refusal | null>} */
  request(message) {
    if (!this.#welcomed) return Promise.resolve({ code: "OFFLINE", msg: "not connected to the server" });
    const rid = ++this.#rid;
    this.#owner.sending(rid, message);
    this.#write({ ...message, rid });
    return new Promise((settle) => this.#unanswered.set(rid, { message, settle }));
  }

  /** @param {object} frame */
  #write(frame) {
    this.#socket?.send(JSON.stringify(frame));
  }

  #dial() {
    this.#drop();
    const socket = (this.#socket = new this.#Socket(this.#url));
    socket.onopen = () => this.#write({ ...this.#owner.hello(), deltas: true });
    socket.onmessage = ({ data }) => this.#receive(this.#views.take(JSON.parse(data)));
    socket.onclose = ({ code }) => this.#lose(code);
    socket.onerror = () => {}; // a close follows
    this.#heard = true;
    this.#timer = setInterval(() => this.#ping(), PING_MS);
  }

  /** @param {Wire.ServerMessage} frame */
  #receive(frame) {
    this.#heard = true;
    if (frame.t === "ok") return this.#answer(frame.rid, null);
    if (frame.t === "error" && typeof frame.rid === "number") return this.#answer(frame.rid, frame);
    if (frame.t === "welcome") this.#resume(frame);
    this.#owner.frame(frame);
    if (frame.t === "welcome") this.#owner.status("online");
  }

  /** A repeated rid is not applied again, and gets its first answer. @param {Wire.Welcome} welcome */
  #resume({ resumed, lastRid }) {
    // Past our own last rid, another device has played, and the answers would be to its requests.
    const isOurs = resumed && lastRid <= this.#rid;
    for (const [rid, { message }] of this.#unanswered) {
      if (isOurs) this.#write({ ...message, rid });
      else this.#answer(rid, LOST);
    }
    this.#rid = Math.max(this.#rid, lastRid);
    this.#failures = 0;
    this.#welcomed = true;
  }

  /** @param {number} rid @param {Refusal | null} refusal */
  #answer(rid, refusal) {
    const request = this.#unanswered.get(rid);
    if (!request) return;
    this.#unanswered.delete(rid);
    if (refusal !== LOST) this.#owner.answered(rid, !refusal);
    request.settle(refusal);
  }

  /** It counts rounds and not seconds, so a background tab's slow timers raise no false alarm. */
  #ping() {
    if (!this.#heard) return this.#lose(0);
    this.#heard = false;
    this.send({ t: "ping" });
  }

  /** @param {number} code */
  #lose(code) {
    if (code in FINAL_CLOSES) return this.#end(FINAL_CLOSES[code]);
    this.#drop();
    const wait = Math.min(RETRY_MS.first * 2 ** this.#failures++, RETRY_MS.longest);
    this.#timer = setTimeout(() => this.#dial(), wait * (0.5 + Math.random() / 2));
    this.#owner.status("offline");
  }

  /** @param {LinkStatus} status */
  #end(status) {
    this.#drop();
    for (const rid of this.#unanswered.keys()) this.#answer(rid, LOST);
    this.#owner.status(status);
  }

  #drop() {
    clearTimeout(this.#timer);
    this.#welcomed = false;
    if (this.#socket) Object.assign(this.#socket, { onopen: null, onmessage: null, onclose: null }).close();
    this.#socket = null;
  }
}
