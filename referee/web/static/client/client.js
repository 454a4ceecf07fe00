// One player's connection: it keeps their identity, resumes, reports their battles, and signs and checks as it goes.
import { Api } from "./http.js";
import { INTENTS } from "./intents.js";
import { Link } from "./link.js";
import { Proofs } from "./proofs.js";
import { Reporter } from "./reporter.js";

/** @import { LinkStatus, Refusal } from "./link.js" */

/** After these, saying the same hello again cannot help. */
const ENTRY_REFUSALS = ["BAD_NAME", "BAD_TOKEN", "BAD_VERSION", "BANNED", "INVITE_REQUIRED"];

/** Holds JSON values. A `Map` will do, for as long as the program runs.
 * @typedef {{ get(key: string): any, set(key: string, value: any): unknown, delete(key: string): unknown }} Store */

/** @typedef {object} ClientOptions
 * @property {string | URL} url of the server's page, such as "http://127.0.0.1:8400"
 * @property {string} [program] your client's name, and
 * @property {string} [build] its version: by these, moderators tell a broken client from a cheat
 * @property {Store} [store] for what must outlive the program
 * @property {any} [WebSocket] the class, where there is no global one
 * @property {new (api: Api, send: (report: import("./reporter.js").Report) => void) => Pick<Reporter, "follow">} [Reporter]
 * @property {(frame: Wire.ServerMessage) => void} [onFrame]
 * @property {(status: LinkStatus) => void} [onStatus]
 * @property {(finding: import("./receipts.js").Finding) => void} [onFinding] */

const PACKAGE = { client: "stronghold-referee-client", build: "0.2.0" }; // as in package.json

export class Client {
  /** @type {LinkStatus} */
  status = "closed";
  /** @type {Wire.Welcome | null} */
  welcome = null;
  /** Why the last hello failed. @type {Refusal | null} */
  refusal = null;
  /** In the match that is running, or ran last. @type {number | null} */
  seat = null;
  /** @type {Partial<Wire.Hello>} */
  #introduction = {};
  #options;
  #link;
  #reporter;

  /** @param {ClientOptions} options */
  constructor(options) {
    this.#options = options;
    this.api = new Api(options.url);
    /** @type {Store} */
    this.store = options.store ?? new Map();
    this.proofs = new Proofs(this.store, (finding) => options.onFinding?.(finding));
    const named = options.program ? { client: options.program, build: options.build } : PACKAGE;
    this.#link = new Link(this.api.addressOf("/ws").replace("http", "ws"), options.WebSocket ?? WebSocket, {
      hello: () => ({ t: "hello", version: 1, token: this.token, ...named, ...this.proofs.greeting(), ...this.#introduction }),
      frame: (frame) => this.#receive(frame),
      sending: (rid, request) => this.proofs.sending(rid, request),
      answered: (rid, isAccepted) => this.#prove(this.proofs.answered(rid, isAccepted)),
      status: (status) => this.#become(status),
    });
    this.#reporter = new (options.Reporter ?? Reporter)(this.api, (report) => this.#report(report));
  }

  /** The player's lasting identity, once they have one. @returns {string | undefined} */
  get token() {
    return this.welcome?.token ?? this.store.get("token");
  }

  /** Resumes the stored player, whom a name renames. With none stored, it makes one.
   * @param {Partial<Wire.Hello>} [introduction] for the first hello: `name`, and `invite` where one is needed */
  connect(introduction = {}) {
    this.#introduction = introduction;
    this.refusal = null;
    this.#link.open();
  }

  close() {
    this.#link.close();
  }

  /** Applied exactly once, across a reconnection too.
   * @param {Wire.ClientMessage} message @returns {Promise<Refusal | null>} null if it was done */
  request(message) {
    return this.#link.request(message);
  }

  /** For a look-up, which is lost without harm. @param {Wire.ClientMessage} message */
  send(message) {
    // An intent needs its answer, to be signed for.
    if (Object.hasOwn(INTENTS, message.t)) this.#link.request(message);
    else this.#link.send(message);
  }

  /** @param {Wire.ClientMessage | undefined} message */
  #prove(message) {
    if (message) this.#link.send(message);
  }

  /** @param {import("./reporter.js").Report} report */
  #report(report) {
    // First, as the last result lets the match be sealed.
    if (report.message.t === "b.result") this.#prove(this.proofs.signedIntents());
    this.#link.send(this.proofs.signedReport(report));
  }

  /** @param {LinkStatus} status */
  #become(status) {
    this.status = status;
    if (status !== "online") this.#reporter.follow({ t: "offline" });
    this.#options.onStatus?.(status);
  }

  /** @param {Wire.ServerMessage} frame */
  #receive(frame) {
    this.#prove(this.proofs.hear(frame));
    switch (frame.t) {
      case "welcome":
        this.welcome = frame;
        this.refusal = null;
        this.#introduction = {};
        this.store.set("token", frame.token);
        this.#reporter.follow(frame);
        break;
      case "error":
        this.#refused(frame);
        break;
      case "m.private":
        this.seat = frame.seat;
        break;
      case "b.verdict":
        if (frame.seat === this.seat) this.#reporter.follow(frame);
        break;
      case "b.start":
      case "b.end":
      case "b.challenge":
        this.#reporter.follow(frame);
    }
    this.#options.onFrame?.(frame);
  }

  /** @param {Wire.Error} error */
  #refused(error) {
    const isFinal = ENTRY_REFUSALS.includes(error.code);
    if (isFinal || this.status !== "online") this.refusal = error;
    if (!isFinal) return;
    // Another program on this store may have put a good token there meanwhile.
    if (error.code === "BAD_TOKEN" && this.store.get("token") === this.token) this.store.delete("token");
    this.welcome = null;
    this.close();
  }
}
