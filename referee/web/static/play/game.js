// The page's one live object: its state, the link, the reporter, and what the browser remembers.
import { sentence } from "../shared/format.js";
import { Client, ServedKernels, WorkerReporter } from "../client/index.js";
import { addressOf, api, json, save } from "../shared/api.js";
import { store } from "./store.js";
import { changesFrom, initialState } from "./state.js";

const NOTICE_MS = 4500;
const MOST_NOTICES = 12;
const PACK_RETRY_MS = 2000;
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
  kernels = new ServedKernels(api);
  #packHash = "";
  #notices = 0;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    this.client = new Client({
      url: addressOf("/"),
      store,
      Reporter: WorkerReporter,
      onFrame: (frame) => this.#receive(frame),
      onStatus: (link) => this.set({ link, refusal: this.client.refusal }),
    });
  }

  get token() {
    return this.client.token ?? "";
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
    this.client.connect(introduction);
  }

  /** Shows the refusal, if there is one. @param {Wire.ClientMessage} message @returns whether it was done */
  async ask(message) {
    const refusal = await this.client.request(message);
    if (refusal && refusal.code !== "STALE") this.notify({ kind: "toast", tone: "bad", text: sentence(refusal.msg) });
    return !refusal;
  }

  /** Takes a seat, and brings the last loadout along. @param {Wire.RoomCreate | Wire.RoomJoin} message */
  async sit(message) {
    /** @type {Wire.Loadout} */
    const { entries, ops, notOwned, picks } = JSON.parse(localStorage.getItem("loadout") ?? "{}");
    if (!(await this.ask(message))) return;
    if (entries || ops) this.client.request({ t: "room.loadout", entries, ops });
    if (notOwned) this.client.request({ t: "room.ownership", notOwned });
    if (picks) this.client.request({ t: "room.diy", picks });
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
    this.#react(frame);
    this.#loadPack();
  }

  /** @param {Wire.ServerMessage} frame */
  #react(frame) {
    switch (frame.t) {
      case "welcome":
        localStorage.setItem("name", frame.name);
        return void this.kernels.get(frame.simId);
      case "error":
        return this.set({ refusal: this.client.refusal, ...(this.client.welcome ? {} : { welcome: null, room: null }) });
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
