// A replay's clock, and the controls that move it.
import { TICKS_PER_SECOND } from "../client/kernel.js";
import { minutes } from "../shared/format.js";
import { Icon, useTicking } from "../shared/ui.js";
import { html, useLayoutEffect } from "../vendor/preact.js";
import { CopyButton } from "./copy.js";

/** @import { Moment } from "./viewer.js" */

export const REDRAW_MS = 100;
const RESTING_MS = 350;
const SPEEDS = [0.25, 0.5, 1, 2, 4, 8];

export class Transport {
  speed = 2;
  #running = false;
  #position = 0;
  #since = 0;

  /** @param {number} end the last tick */
  constructor(end) {
    this.end = end;
  }

  /** In ticks, with a fraction while it plays. */
  now = () => {
    const seconds = this.#running ? (performance.now() - this.#since) / 1000 : 0;
    return Math.min(this.#position + seconds * TICKS_PER_SECOND * this.speed, this.end);
  };

  get tick() {
    return Math.ceil(this.now());
  }

  get playing() {
    return this.#running && this.now() < this.end;
  }

  /** Stops there. @param {number} tick */
  seek(tick) {
    this.#running = false;
    this.#position = Math.min(Math.max(Math.round(tick), 0), this.end);
  }

  toggle() {
    if (this.playing) this.seek(this.tick);
    else this.#runFrom(this.tick < this.end ? this.tick : 0);
  }

  /** @param {number} speed */
  setSpeed(speed) {
    if (this.playing) this.#runFrom(this.now());
    this.speed = speed;
  }

  /** @param {number} position */
  #runFrom(position) {
    [this.#position, this.#since, this.#running] = [position, performance.now(), true];
  }
}

/** @param {Transport} transport @param {(() => void) | undefined} onDivergence */
function useKeys(transport, onDivergence) {
  useLayoutEffect(() => {
    const step = (/** @type {number} */ ticks) => () => transport.seek(transport.tick + ticks);
    /** @type {Record<string, (() => void) | undefined>} */
    const actions = {
      k: () => transport.toggle(), j: step(-TICKS_PER_SECOND), l: step(TICKS_PER_SECOND),
      ",": step(-1), ".": step(1), d: onDivergence,
    };
    /** @param {KeyboardEvent} press */
    function act({ key, target, ctrlKey, metaKey, altKey }) {
      const isTyping = target instanceof Element && target.matches("textarea, select, input:not([type=range])");
      if (!(isTyping || ctrlKey || metaKey || altKey)) actions[key.toLowerCase()]?.();
    }
    addEventListener("keydown", act);
    return () => removeEventListener("keydown", act);
  }, [transport, onDivergence]);
}

/** @param {{ transport: Transport, unit: number | null, onDivergence?: () => void,
 *   linkTo?: (moment: Moment) => string, onMoment?: (moment: Moment) => void }} props */
export function Controls({ transport, unit, onDivergence, linkTo, onMoment }) {
  useTicking(REDRAW_MS);
  useKeys(transport, onDivergence);
  const { tick, end, playing } = transport;
  useLayoutEffect(() => {
    // Browsers limit how often the address may change. One that the user has changed meanwhile is theirs.
    const { href } = location;
    const timer = setTimeout(() => playing || location.href !== href || onMoment?.({ tick, unit }), RESTING_MS);
    return () => clearTimeout(timer);
  }, [playing || tick, unit]);
  return html`<div class="row replay-controls">
    <button class="primary" aria-label=${playing ? "Pause" : "Play"} onClick=${() => transport.toggle()}>
      <${Icon} name=${playing ? "pause" : "play"} />
    </button>
    <input type="range" aria-label="Tick" min="0" max=${end} value=${tick}
      onInput=${(/** @type {any} */ event) => transport.seek(event.target.valueAsNumber)} />
    <time>${minutes(Math.floor(tick / TICKS_PER_SECOND))} · tick ${tick} of ${end}</time>
    <select aria-label="Speed" onChange=${(/** @type {any} */ event) => transport.setSpeed(Number(event.target.value))}>
      ${SPEEDS.map((speed) => html`<option value=${speed} selected=${speed === transport.speed}>${speed}×</option>`)}
    </select>
    ${linkTo && html`<${CopyButton} label="Copy link" text=${() => linkTo({ tick: transport.tick, unit })} />`}
    ${onDivergence && html`<button class="danger" onClick=${onDivergence}>First divergence</button>`}
  </div>`;
}
