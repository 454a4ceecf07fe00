// Fights this player's battles and says what to report. See docs/reports.md.
import { ApiError } from "./http.js";
import { Battle, ServedKernels, TICKS_PER_SECOND, compress, expand, fromBase64 } from "./kernel.js";
import { bytesToHex, sha256 } from "./vendor/noble.js";

/** @import { Api } from "./http.js" */

const POLL_MS = 100;
const RESULT_REPEAT_MS = 1000;
const RESULT_COPIES = 15;
const FETCH_RETRY_MS = 1000;
const FETCH_TRIES = 8;
const MOST_FIELDS = 32; // that await their verdicts; a match has fewer

/** @typedef {Wire.Welcome | Wire.Start | Wire.End | Wire.Challenge | Wire.Verdict | { t: "offline" }} Cue */
/** `basis` has the hashes of what was run: the starting record, the module and its layout.
 * @typedef {{ message: Wire.BattleProgress | Wire.Result | Wire.Evidence, basis: string[] }} Report */

class Field {
  /** @type {number | null} */
  #cut = null;
  #arrived = 0;
  #quietUntil = 0;
  #reported = 0;
  #copies = 0;

  /** @param {Wire.Start} start @param {Battle} battle @param {string[]} basis */
  constructor(start, battle, basis) {
    this.start = start;
    this.battle = battle;
    this.basis = basis;
  }

  get isReporting() {
    return this.#copies > 0;
  }

  /** Takes the clock, the epoch and the role. @param {Wire.Start} start @param {number} arrived */
  follow(start, arrived) {
    // An end that still stands is sent again. And a restart or a pause can set the clock back: a battle that
    // stayed ahead of it would have nothing to report for so long that it lost the field.
    if (this.#cut !== null || this.battle.tick > TICKS_PER_SECOND * start.elapsed) this.battle.restart();
    this.#cut = null;
    this.start = start;
    this.#arrived = arrived;
    this.#quietUntil = this.#reported = 0;
    this.#copies = start.authoritative ? RESULT_COPIES : 0;
  }

  /** Until the next `b.start`. */
  suspend() {
    this.#copies = 0;
  }

  /** @param {number} tick */
  end(tick) {
    if (tick === this.#cut) return;
    this.#cut = tick;
    this.#quietUntil = 0;
    this.battle.cutAt(tick);
  }

  /** @param {number} now @returns {Wire.BattleProgress | Wire.Result | undefined} */
  due(now) {
    if (!this.isReporting) return;
    const { battleId, epoch, simId, elapsed, speed, reportEvery } = this.start;
    const clock = Math.floor(TICKS_PER_SECOND * (elapsed + (speed * (now - this.#arrived)) / 1000));
    if (this.#cut === null) this.battle.runTo(clock);
    const { digest, report } = this.battle.checkpoint;
    const header = { battleId, epoch, simId, tick: report.tick, digest };
    if (this.battle.finished) {
      if (this.#copies < RESULT_COPIES && now < this.#quietUntil) return;
      this.#copies--;
      this.#quietUntil = now + RESULT_REPEAT_MS;
      return { t: "b.result", ...header, result: report };
    }
    if (now < this.#quietUntil || report.tick <= this.#reported) return;
    this.#reported = report.tick;
    this.#quietUntil = now + reportEvery * 1000 - POLL_MS;
    return { t: "b.progress", ...header, ...report.counters };
  }

  /** @param {number} tick @returns {Promise<Wire.Evidence>} */
  async testify(tick) {
    const { battle } = this;
    this.suspend();
    battle.restart();
    battle.cutAt(tick);
    const state = await compress(battle.liveState());
    return { t: "b.evidence", battleId: this.start.battleId, tick, digest: battle.checkpoint.digest, state };
  }
}

/** Silence is no fault. @param {unknown} error */
const giveUp = (error) => console.warn("A battle is left to the referee:", error);

export class Reporter {
  /** @type {Map<string, Field>} */
  #fields = new Map();
  #handling = Promise.resolve();
  /** @type {ReturnType<typeof setTimeout> | undefined} */
  #timer;
  #kernels;
  #send;

  /** @param {Api} api @param {(report: Report) => void} send */
  constructor(api, send) {
    this.#kernels = new ServedKernels(api);
    this.#send = send;
  }

  /** Cues are handled in order, even while a kernel is fetched. @param {Cue} cue */
  follow(cue) {
    const arrived = performance.now();
    this.#handling = this.#handling
      .then(() => this.#handle(cue, arrived))
      .catch(giveUp)
      .then(() => this.#report());
  }

  /** @param {Cue} cue @param {number} arrived */
  async #handle(cue, arrived) {
    if (cue.t === "offline") return this.#fields.forEach((field) => field.suspend());
    if (cue.t === "welcome") {
      this.#kernels.forgetUnfinished();
      return void this.#kernels.get(cue.simId);
    }
    const field = this.#fields.get(cue.battleId);
    if (cue.t === "b.start") await this.#begin(cue, arrived);
    else if (cue.t === "b.end") field?.end(cue.tick);
    else if (cue.t === "b.verdict") this.#fields.delete(cue.battleId);
    else if (field) this.#send({ message: await field.testify(cue.tick), basis: field.basis });
  }

  /** @param {Wire.Start} start @param {number} arrived */
  async #begin(start, arrived) {
    const fields = this.#fields;
    const known = fields.get(start.battleId)?.start;
    if (start.authoritative && (known?.simId !== start.simId || known.state !== start.state)) {
      const kernel = await this.#kernel(start.simId);
      const basis = [bytesToHex(sha256(fromBase64(start.state))), ...kernel.files];
      fields.set(start.battleId, new Field(start, new Battle(kernel, await expand(start.state)), basis));
      for (const stale of [...fields.keys()].slice(0, -MOST_FIELDS)) fields.delete(stale);
    }
    fields.get(start.battleId)?.follow(start, arrived);
  }

  /** @param {string} simId */
  async #kernel(simId) {
    for (let tries = 1; ; tries++) {
      try {
        return await this.#kernels.get(simId);
      } catch (error) {
        if (tries === FETCH_TRIES || !(error instanceof ApiError && error.isPassing)) throw error;
        await new Promise((done) => setTimeout(done, FETCH_RETRY_MS));
      }
    }
  }

  #report() {
    for (const [battleId, field] of this.#fields) {
      try {
        const message = field.due(performance.now());
        if (message) this.#send({ message, basis: field.basis });
      } catch (error) {
        this.#fields.delete(battleId);
        giveUp(error);
      }
    }
    clearTimeout(this.#timer);
    if ([...this.#fields.values()].some((field) => field.isReporting)) {
      this.#timer = setTimeout(() => this.#report(), POLL_MS);
    }
  }
}

/** A `Reporter` in a worker, which unlike a page is not slowed in a background tab. */
export class WorkerReporter {
  #worker = new Worker(new URL("./worker.js", import.meta.url), { type: "module" });

  /** @param {Api} api @param {(report: Report) => void} send */
  constructor(api, send) {
    this.#worker.onmessage = ({ data }) => send(data);
    this.#worker.postMessage(api.addressOf(""));
  }

  /** @param {Cue} cue */
  follow(cue) {
    this.#worker.postMessage(cue);
  }
}
