// The page's one live object: its state, its client, and what it tells the player.
import { ApiError, Client, ServedKernels, WorkerReporter } from "../client/index.js";
import { addressOf, api, json } from "../shared/api.js";
import { sentence } from "../shared/format.js";
import { remember } from "./account/identity.js";
import { Loadouts } from "./loadouts.js";
import { DEPARTURES, rerollNews, roomNews, seatIn, timeoutNews } from "./news.js";
import { changesFrom, initialState } from "./state.js";
import { store } from "./store.js";

/** @import { Notice, Question, State } from "./state.js" */

const NOTICE_MS = 4500;
const MOST_NOTICES = 12;
const MOST_NEWS = 50;
const CLOCK_SLACK_MS = 200; // our clock lags the server's by the time that a frame takes
const PACK_RETRY_MS = 2000;

export class Game {
  state = initialState();
  kernels = new ServedKernels(api);
  loadouts = new Loadouts(this);
  /** Requests that await their answers, as text. @type {Set<string>} */
  #asked = new Set();
  #packHash = "";
  #notices = 0;
  #changed;

  /** @param {() => void} changed */
  constructor(changed) {
    this.#changed = changed;
    this.client = new Client({
      url: addressOf("/"),
      program: "referee-page",
      build: new URL(import.meta.url).pathname.split("/").at(-3), // the hash of all the page's files
      store,
      Reporter: WorkerReporter,
      onFrame: (frame) => this.#receive(frame),
      onFinding: (finding) => this.#found(finding),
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

  /** Why the player is no longer in their last room, until they have read it. @returns {string | undefined} */
  get departure() {
    return store.get("departure");
  }

  /** The failed checks of the server that the player has yet to read. @returns {import("../client/receipts.js").Finding[]} */
  get failures() {
    return store.get("failures") ?? [];
  }

  /** @param {Partial<State>} changes */
  set(changes) {
    Object.assign(this.state, changes);
    this.#changed();
  }

  /** Shows the refusal, if there is one. While it waits, asking the same again does nothing unless it `repeats`.
   * @param {Wire.ClientMessage} message @returns whether it was done */
  async ask(message, { repeats = false } = {}) {
    const text = JSON.stringify(message);
    if (this.#asked.has(text) && !repeats) return false;
    this.#asked.add(text);
    const refusal = await this.client.request(message);
    this.#asked.delete(text);
    if (refusal && refusal.code !== "STALE") this.notify({ kind: "toast", tone: "bad", text: sentence(refusal.msg) });
    return !refusal;
  }

  /** The room, and its match for good. */
  leave() {
    return this.ask({ t: "room.leave" });
  }

  /** Before what cannot be undone. @param {Omit<Question, "answer">} question @returns {Promise<boolean>} */
  confirm(question) {
    this.state.question?.answer(false);
    return new Promise((settle) => {
      const answer = (/** @type {boolean} */ yes) => (this.set({ question: null }), settle(yes));
      this.set({ question: { ...question, answer } });
    });
  }

  /** For a few seconds. @param {Omit<Notice, "id">} notice */
  notify(notice) {
    const id = ++this.#notices;
    const others = this.state.notices.filter(
      ({ text, playerId }) => text !== notice.text || playerId !== notice.playerId,
    );
    this.set({ notices: [...others, { ...notice, id }].slice(-MOST_NOTICES) });
    setTimeout(() => this.set({ notices: this.state.notices.filter((each) => each.id !== id) }), NOTICE_MS);
  }

  /** Passes by in a match, and stays in the lobby and the log. @param {string} text */
  announce(text) {
    this.set({ news: [...this.state.news, text].slice(-MOST_NEWS) });
    this.notify({ kind: "ticker", tone: "", text });
  }

  dismissResult() {
    if (this.state.result) store.set("seenResult", this.state.result.matchId);
    this.set({ result: null });
  }

  dismissFailures() {
    store.delete("failures");
    this.#changed();
  }

  dismissDeparture() {
    store.delete("departure");
    this.#changed();
  }

  /** A failure is shown until the player has read it, after a reload too. @param {import("../client/receipts.js").Finding} finding */
  #found(finding) {
    const others = this.failures.filter(({ matchId, text }) => matchId !== finding.matchId || text !== finding.text);
    if (finding.kind === "failure") store.set("failures", [...others, finding]);
    else if (!this.client.proofs.kept.of(finding.matchId).isChecked) this.announce(finding.text);
    this.#changed();
  }

  /** @param {Wire.ServerMessage} frame */
  #receive(frame) {
    const before = { ...this.state };
    this.set(changesFrom(this.state, frame, performance.now()));
    this.#react(frame, before);
    const isOver = frame.t === "room.closed" || before.match?.phase !== this.state.match?.phase;
    if (isOver && this.state.question?.isOfPhase) this.state.question.answer(false);
    this.#loadPack();
  }

  /** @param {Wire.ServerMessage} frame @param {State} before */
  #react(frame, before) {
    switch (frame.t) {
      case "welcome":
        if (!before.welcome) remember(frame.token);
        store.delete("farewell");
        store.set("name", frame.name);
        store.set("pack", frame.packHash);
        if (frame.departure && frame.departure.code !== store.get("lastRoom")) this.#departed(frame.departure);
        return void this.kernels.get(frame.simId);
      case "error":
        if (frame.code === "BAD_NAME" && before.welcome) {
          this.notify({ kind: "toast", tone: "bad", text: sentence(frame.msg) });
          return this.client.connect();
        }
        return this.set({
          refusal: this.client.refusal,
          ...(this.client.welcome ? {} : { welcome: null, room: null }),
        });
      case "room.state":
        return this.#entered(frame, before.room);
      case "room.loadoutState":
        return this.loadouts.heard(frame);
      case "room.closed":
        return this.#departed(frame);
      case "m.public": {
        if (before.match?.matchId !== frame.matchId) return;
        const lines = [
          timeoutNews(before.match, frame, this.playerId, this.now + CLOCK_SLACK_MS * this.state.clock.rate),
          rerollNews(before.match, frame, this.playerId),
        ];
        return lines.forEach((line) => line && this.announce(line));
      }
      case "m.ticker":
        return this.notify({ kind: "ticker", tone: "", text: frame.text });
      case "m.emote": {
        const text = this.state.pack?.emotes?.[frame.id]?.text ?? "";
        return this.notify({ kind: "emote", tone: "", playerId: frame.playerId, text });
      }
    }
  }

  /** @param {Wire.RoomState} room @param {Wire.RoomState | null} before */
  #entered(room, before) {
    if (before?.code === room.code) roomNews(before, room, this.playerId).forEach((line) => this.announce(line));
    else {
      store.delete("lastRoom");
      store.delete("departure");
      this.set({ linkedRoom: "" });
    }
    if (seatIn(room, this.playerId)) this.loadouts.seated();
  }

  /** Each welcome repeats it, and it is told once. @param {Wire.RoomClosed} departure */
  #departed({ code, reason }) {
    store.set("lastRoom", code);
    store.set("departure", DEPARTURES[reason](code));
  }

  async #loadPack() {
    // One who is banned gets no welcome, and can still look at their matches.
    const hash = this.state.matchPack ?? this.state.welcome?.packHash ?? store.get("pack");
    if (!hash || hash === this.#packHash) return;
    this.#packHash = hash;
    this.set({ pack: null, packError: null });
    while (hash === this.#packHash) {
      try {
        const pack = await json(`/pack/${hash}.json`);
        return hash === this.#packHash && this.set({ pack, packError: null });
      } catch (error) {
        const cause = error instanceof ApiError ? error.message : "it arrived damaged";
        if (hash !== this.#packHash) return;
        if (!this.state.welcome) return void (this.#packHash = "");
        this.set({ packError: new ApiError(0, `the game's content could not be loaded: ${cause}`) });
        await new Promise((done) => setTimeout(done, PACK_RETRY_MS));
      }
    }
  }
}
