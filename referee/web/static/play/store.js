// What the browser remembers. Where site storage is blocked or full, the tab's history entry stands in for it,
// which outlives a reload but not the tab.

/** These are kept as they are, and all else as JSON. */
const PLAIN_TEXT = ["token", "name", "seenResult"];

/** What storage would not take. Null is a deletion. @type {Record<string, string | null>} */
const spare = { ...history.state?.spare };

/** @param {string} key @param {string | null} text */
function write(key, text) {
  try {
    if (text === null) localStorage.removeItem(key);
    else localStorage.setItem(key, text);
    if (!(key in spare)) return;
    delete spare[key];
  } catch {
    spare[key] = text;
  }
  showAddress(location.href);
}

/** Changes the address bar, and keeps what the history entry holds. @param {string} address */
export function showAddress(address) {
  try {
    history.replaceState({ spare }, "", address);
  } catch {
    // Browsers limit how often. The next write carries this one too.
  }
}

export const store = {
  /** @param {string} key @returns {any} undefined if there is nothing readable */
  get(key) {
    try {
      const text = key in spare ? spare[key] : localStorage.getItem(key);
      return (text === null || PLAIN_TEXT.includes(key) ? text : JSON.parse(text)) ?? undefined;
    } catch {
      return undefined;
    }
  },
  /** @param {string} key @param {any} value */
  set: (key, value) => write(key, PLAIN_TEXT.includes(key) ? value : JSON.stringify(value)),
  /** @param {string} key */
  delete: (key) => write(key, null),
  /** Whether the player will still be known once this tab is closed. */
  get isLasting() {
    return !spare.token;
  },
};
