// The page's one live object: its state, the link, the reporter, and what the browser remembers.
import { sentence } from "../shared/format.js";
import { ServedKernels } from "../battle/kernel.js";
import { json, save } from "../shared/api.js";
import { Link } from "./link.js";
import { changesFrom, initialState } from "./state.js";

const NOTICE_MS = 4500;
const MOST_NOTICES = 12;
const PACK_RETRY_MS = 2000;
const ENTRY_REFUSALS = ["BAD_NAME", "BAD_TOKEN", "BAD_VERSION", "BANNED", "INVITE_REQUIRED"];
/** @type {Partial<Record<Wire.Departure, string>>} */
const DEPARTURES = {
  kicked: "The host removed you from the room.",
  banned: "You were banned from this server.",
  expired: "You were away too long, and lost your seat.",
  idle: "The room was idle too long, and closed.",
  operator: "The server's operator closed the room.",
  error: "The room closed after a server error.",
};

export class Game {
  state = initialState();
  kernels = new ServedKernels();
  /** @type {{ name?: string, invite?: string }} */
  #introduction = {};
  #reporter = new Worker(new URL("./reporter.js", import.meta.url), { type: "module" });
  #packHash = "";
  #notices = 0;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    this.link = new Link({
      hello: () => ({ t: "hello", version: 1, token: this.token || undefined, ...this.#introduction }),
      frame: (frame) => this.#receive(frame),
      status: (link) => this.set({ link }),
    });
    this.#reporter.onmessage = ({ data }) => this.link.send(data);
  }

  get token() {
    return this.state.welcome?.token ?? localStorage.getItem("token") ?? "";
  }

  get playerId() {
    return this.state.welcome?.playerId;
  }

  /** No screen that needs it is shown before it has loaded. */
  get pack() {
    return /** @type {Wire.Pack} */ (this.state.pack);
  }

  /** Match milliseconds. */
  get now() {
    const { at, rate, arrived } = this.state.clock;
    return at + rate * (performance.now() - arrived);
  }

  /** @param {Partial<import("./state.js").State>} changes */
  set(changes) {
    Object.assign(this.state, changes);
    this.#changed();
  }

  /** @param {{ name?: string, invite?: string }} introduction */
  connect(introduction = {}) {
    this.#introduction = introduction;
    this.set({ link: "connecting", refusal: null });
    this.link.open();
  }

  /** Shows the refusal, if there is one. @param {Wire.ClientMessage} message @returns whether it was done */
  async ask(message) {
    const refusal = await this.link.request(message);
    if (refusal && refusal.code !== "STALE") this.notify({ kind: "toast", tone: "bad", text: sentence(refusal.msg) });
    return !refusal;
  }

  /** Takes a seat, and brings the last loadout along. @param {Wire.RoomCreate | Wire.RoomJoin} message */
  async sit(message) {
    /** @type {Wire.Loadout} */
    const { entries, ops, notOwned, picks } = JSON.parse(localStorage.getItem("loadout") ?? "{}");
    if (!(await this.ask(message))) return;
    if (entries || ops) this.link.request({ t: "room.loadout", entries, ops });
    if (notOwned) this.link.request({ t: "room.ownership", notOwned });
    if (picks) this.link.request({ t: "room.diy", picks });
  }

  /** @param {Omit<import("./state.js").Notice, "id">} notice */
  notify(notice) {
    const id = ++this.#notices;
    const others = this.state.notices.filter(
      ({ text, playerId }) => text !== notice.text || playerId !== notice.playerId,
    );
    this.set({ notices: [...others, { ...notice, id }].slice(-MOST_NOTICES) });
    setTimeout(() => this.set({ notices: this.state.notices.filter((each) => each.id !== id) }), NOTICE_MS);
  }

  /** @param {Wire.ServerMessage} frame */
  #receive(frame) {
    const { me } = this.state;
    this.set(changesFrom(this.state, frame, performance.now()));
    if (frame.t === "m.private" && me?.bandId && frame.alive && frame.lp < me.lp && !this.state.match?.bossHp) {
      this.notify({ kind: "toast", tone: "bad", text: `You lose ${me.lp - frame.lp} life.` });
    }
    const isOwnVerdict = frame.t === "b.verdict" && frame.seat === this.state.me?.seat;
    if (isOwnVerdict || ["welcome", "b.start", "b.end", "b.challenge"].includes(frame.t))
      this.#reporter.postMessage(frame);
    this.#react(frame);
    this.#loadPack();
  }

  /** @param {Wire.ServerMessage} frame */
  #react(frame) {
    switch (frame.t) {
      case "welcome":
        this.#introduction = {};
        localStorage.setItem("token", frame.token);
        localStorage.setItem("name", frame.name);
        return void this.kernels.get(frame.simId);
      case "error":
        if (!ENTRY_REFUSALS.includes(frame.code) && this.state.link === "online") return;
        if (frame.code === "BAD_TOKEN") localStorage.removeItem("token");
        if (!ENTRY_REFUSALS.includes(frame.code)) return this.set({ refusal: frame });
        this.set({ refusal: frame, welcome: null, room: null });
        return this.link.close();
      case "room.closed": {
        const text = DEPARTURES[frame.reason];
        return text && this.notify({ kind: "toast", tone: "bad", text });
      }
      case "room.loadoutState":
        return localStorage.setItem("loadout", JSON.stringify(frame.loadout));
      case "room.exported":
        return save(frame.text, `${frame.kind}.json`);
      case "m.ticker":
        return this.notify({ kind: "ticker", tone: "", text: frame.text });
      case "m.emote":
        return this.notify({
          kind: "emote",
          tone: "",
          playerId: frame.playerId,
          text: this.state.pack?.emotes?.[frame.id]?.text ?? "",
        });
    }
  }

  async #loadPack() {
    const hash = this.state.matchPack ?? this.state.welcome?.packHash;
    if (!hash || hash === this.#packHash) return;
    this.#packHash = hash;
    this.set({ pack: null });
    const pack = await json(`/pack/${hash}.json`).catch(() => null);
    if (hash !== this.#packHash) return;
    if (pack) return this.set({ pack });
    setTimeout(() => {
      if (hash === this.#packHash) this.#packHash = "";
      this.#loadPack();
    }, PACK_RETRY_MS);
  }
}
