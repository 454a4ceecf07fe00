// A worker that fights this player's battles and says what to report. Unlike the page, it is not slowed in a
// background tab. See docs/reports.md.
import { Battle, ServedKernels, TICKS_PER_SECOND, compress, expand } from "../battle/kernel.js";

const POLL_MS = 100;
const RESULT_REPEAT_MS = 1000;
const RESULT_COPIES = 15;
const MOST_FIELDS = 32; // that await their verdicts; a match has fewer

/** @typedef {Wire.Welcome | Wire.Start | Wire.End | Wire.Challenge | Wire.Verdict} Cue */

class Field {
  /** @type {number | null} */
  #cut = null;
  #arrived = 0;
  #quietUntil = 0;
  #reported = 0;
  #copies = 0;

  /** @param {Wire.Start} start @param {Battle} battle */
  constructor(start, battle) {
    this.start = start;
    this.battle = battle;
  }

  /** Takes the clock, the epoch and the role. @param {Wire.Start} start @param {number} arrived */
  follow(start, arrived) {
    if (this.#cut !== null) this.battle.restart(); // an end that still stands is sent again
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
    if (!this.#copies) return;
    const { battleId, epoch, simId, elapsed, speed, reportEvery } = this.start;
    const clock = Math.floor(TICKS_PER_SECOND * (elapsed + (speed * (now - this.#arrived)) / 1000));
    if (this.#cut === null) this.battle.runTo(clock);
    const { digest, report } = this.battle.checkpoint;
    // A pause or a restart can set the clock back behind the battle, and an early report is a fault.
    if (report.tick > clock && this.#cut === null) return;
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

const kernels = new ServedKernels();
/** @type {Map<string, Field>} */
const fields = new Map();

/** @param {Wire.Start} start @param {number} arrived */
async function begin(start, arrived) {
  if (start.authoritative && fields.get(start.battleId)?.start.simId !== start.simId) {
    const battle = new Battle(await kernels.get(start.simId), await expand(start.state));
    fields.set(start.battleId, new Field(start, battle));
    for (const stale of [...fields.keys()].slice(0, -MOST_FIELDS)) fields.delete(stale);
  }
  fields.get(start.battleId)?.follow(start, arrived);
}

/** @param {Cue} cue @param {number} arrived */
async function follow(cue, arrived) {
  if (cue.t === "welcome") {
    for (const field of fields.values()) field.suspend();
    return void (await kernels.get(cue.simId));
  }
  const field = fields.get(cue.battleId);
  if (cue.t === "b.start") await begin(cue, arrived);
  else if (cue.t === "b.end") field?.end(cue.tick);
  else if (cue.t === "b.verdict") fields.delete(cue.battleId);
  else if (field) postMessage(await field.testify(cue.tick));
}

function report() {
  for (const [battleId, field] of fields) {
    try {
      const claim = field.due(performance.now());
      if (claim) postMessage(claim);
    } catch (error) {
      fields.delete(battleId);
      giveUp(error);
    }
  }
}

/** Silence is no fault. @param {unknown} error */
const giveUp = (error) => console.warn("A battle is left to the referee:", error);

// Cues are handled in order, even while a kernel is fetched.
let handling = Promise.resolve();
onmessage = ({ data }) => {
  const arrived = performance.now();
  handling = handling.then(() => follow(data, arrived)).then(report, giveUp);
};
setInterval(report, POLL_MS);
