// Signals: leads for a moderator, and never verdicts.
import { html } from "../vendor/preact.js";

/** @type {Record<Wire.Signal, string>} */
export const SIGNALS = { linked: "Linked to a ban", leaving: "Leaves often", timing: "Inhuman timing", autoplay: "Mostly autoplay" };

/** @param {Wire.Signal[]} signals */
export const signalBadges = (signals) =>
  signals.length > 0 && html`<span class="row wrap">${signals.map((each) => html`<span class="badge gold">${SIGNALS[each]}</span>`)}</span>`;

/** @type {[signal: Wire.Signal, heading: string, unit: string, counts: (conduct: Wire.Conduct) => number[]][]} */
export const SHARES = [
  ["leaving", "Left", "matches with others", ({ left, shared }) => [left, shared]],
  ["timing", "Inhuman timing", "matches long enough to tell", ({ inhuman, timed }) => [inhuman, timed]],
  ["autoplay", "On autoplay", "rounds", ({ autoplayed, rounds }) => [autoplayed, rounds]],
];
