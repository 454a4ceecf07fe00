// Paints what has just happened: numbers, rings and leaks. They age by the battle's clock, so they can be scrubbed.
import { enemyLook } from "../shared/art.js";
import { compact, words } from "../shared/format.js";
import { DAMAGE_COLOURS } from "./figures.js";
import { circle, outline, paintText } from "./paint.js";

/** @import { Happening, Playback } from "./playback.js" */
/** @typedef {{ ticks: number, colour: string, ring?: number, text?: string, size?: number }} Effect */

const MOST_NUMBERS = 24; // more would hide the battle
const SUM_TICKS = 18;

/** @param {Happening} happening @param {Playback["enums"]} enums @returns {Effect | undefined} */
function effectOf({ event: { kind, amount, detail }, at }, enums) {
  switch (enums.EventKind[kind]) {
    case "damage":
      return {
        ticks: 36,
        text: compact(amount),
        colour: at?.who.enemy ? DAMAGE_COLOURS[enums.DamageType[detail]] : "#ff8a90",
      };
    case "heal":
      return { ticks: 36, text: `+${compact(amount)}`, colour: DAMAGE_COLOURS.heal };
    case "dodge":
      return { ticks: 36, text: "miss", colour: "#9aabc2" };
    case "cancelled":
      return { ticks: 36, text: "resisted", colour: "#9aabc2" };
    case "deploy":
      return at?.who.enemy ? undefined : { ticks: 24, ring: 0.7, colour: "#5cb8ff" };
    case "skill":
      return { ticks: 26, ring: 0.75, colour: "#ffd27a" };
    case "burst":
      return { ticks: 50, ring: 0.8, text: words(enums.Element[detail]), colour: "#ff7fc0" };
    case "fall":
      return { ticks: 22, ring: 0.55, colour: at?.who.enemy ? enemyLook(at.who.enemy).colour : "#e8eef7" };
    case "leak":
      return { ticks: 60, ring: 1.3, text: "Leak!", size: 0.34, colour: "#ff5560" };
    case "phase":
      return { ticks: 60, ring: 2.5, text: `Phase ${amount}`, size: 0.4, colour: "#ff4d6d" };
    case "life":
      return { ticks: 60, text: `−${amount} life`, size: 0.34, colour: "#ffe0e2" };
    case "layers":
      return { ticks: 50, text: `+${amount} layers`, colour: "#7fe3f5" };
    case "coins":
      return { ticks: 60, text: `+${amount} funds`, size: 0.24, colour: "#f5b942" };
  }
}

/** A unit's damage, its healing and the life it takes each show as one growing number for each short span of time.
 * @param {Playback} playback @returns {Happening[]} newest first */
function summed({ happenings, enums }) {
  /** @type {Map<unknown, Happening>} */
  const shown = new Map();
  for (const happening of happenings) {
    const { kind, unit, tick, amount } = happening.event;
    const isSummed = ["damage", "heal", "life"].includes(enums.EventKind[kind]);
    if (isSummed && !amount) continue;
    const key = isSummed ? `${kind} ${unit} ${Math.floor(tick / SUM_TICKS)}` : happening;
    const first = shown.get(key);
    shown.set(key, first ? { ...first, event: { ...first.event, amount: first.event.amount + amount } } : happening);
  }
  return [...shown.values()].reverse();
}

/** @param {CanvasRenderingContext2D} context @param {Playback} playback */
export function paintEffects(context, playback) {
  let numbers = 0;
  for (const happening of summed(playback)) {
    const { at, event } = happening;
    const effect = effectOf(happening, playback.enums);
    if (!effect || !at) continue;
    const age = Math.max(playback.time - event.tick, 0) / effect.ticks;
    if (age >= 1) continue;
    context.globalAlpha = 1 - age ** 3;
    if (effect.ring) {
      circle(context, at.x, at.y, effect.ring * (0.35 + 0.65 * Math.sqrt(age)));
      outline(context, effect.colour, 0.09 * (1 - age));
    }
    if (effect.text && (effect.size || numbers++ < MOST_NUMBERS)) {
      const drift = effect.size ? 0 : ((event.tick % 5) - 2) * 0.06;
      paintText(context, effect.text, at.x + drift, at.y - 0.2 - 0.55 * age, effect.size ?? 0.18, effect.colour);
    }
  }
  context.globalAlpha = 1;
}
