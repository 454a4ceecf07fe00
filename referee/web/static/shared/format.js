// Numbers, names and dates as people read them.

const SHORT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const LIST = new Intl.ListFormat("en-GB");
const DATE = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "short" });

/** 950, 9500, 12.3K. @param {number} amount */
export const compact = (amount) => (Math.abs(amount) < 10_000 ? String(amount) : SHORT.format(amount));

/** @param {number} ms since 1970 */
export const dateTime = (ms) => DATE.format(ms);

/** @param {number} seconds whole */
export const minutes = (seconds) => `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;

/** "out_of_bounds" becomes "Out of bounds". @param {string} key */
export const words = (key) => key.charAt(0).toUpperCase() + key.slice(1).toLowerCase().replaceAll("_", " ");

/** "coop-HARD" becomes "Co-op, hard". @param {string} mode */
export const modeName = (mode) => words(mode.replace("-", ", ").replace("coop", "co-op"));

/** @param {number} count @param {string} noun */
export const plural = (count, noun, nouns = `${noun}s`) => `${count} ${count === 1 ? noun : nouns}`;

/** "A, B and C", of those that are there. @param {unknown[]} parts */
export const listed = (parts) => LIST.format(parts.filter(Boolean).map(String));

/** So that no name can reorder the sentence around it. @param {string} name */
export const isolated = (name) => (/^[\u0020-\u058f]*$/.test(name) ? name : `\u2068${name}\u2069`);

/** @param {string} text */
export const sentence = (text) => text.charAt(0).toUpperCase() + text.slice(1) + (text.endsWith(".") ? "" : ".");
