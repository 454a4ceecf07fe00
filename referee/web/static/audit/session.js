// The token and the unsent drafts that a browser keeps. Signing out in one tab ends the session in all.

const TOKEN = "referee.auditor";
const SIGN_OUTS = "referee.auditor.signOuts"; // a count, so that a tab which slept through one still learns of it
const DRAFT = "referee.auditor.draft.";

/** @param {"localStorage" | "sessionStorage"} name where site data is blocked, it lasts as long as the page */
function storage(name) {
  try {
    return window[name];
  } catch {
    const items = new Map();
    return { getItem: items.get.bind(items), setItem: items.set.bind(items), removeItem: items.delete.bind(items) };
  }
}

const [lasting, ofTab] = [storage("localStorage"), storage("sessionStorage")];
const signOuts = (/** @type {typeof ofTab} */ store) => Number(store.getItem(SIGN_OUTS) ?? 0);

/** @returns {string | null} */
export function storedToken() {
  const own = signOuts(ofTab) === signOuts(lasting) && ofTab.getItem(TOKEN);
  return own || lasting.getItem(TOKEN) || null;
}

/** @param {string} token @param {boolean} stay for every tab, and after the browser is closed */
export function signIn(token, stay) {
  ofTab.setItem(TOKEN, token);
  ofTab.setItem(SIGN_OUTS, String(signOuts(lasting)));
  if (stay) lasting.setItem(TOKEN, token);
}

/** For a token that the server refused. Another tab's stays. @param {string} token */
export function forgetToken(token) {
  for (const store of [lasting, ofTab]) if (store.getItem(TOKEN) === token) store.removeItem(TOKEN);
}

export function signOut() {
  for (const store of [lasting, ofTab]) store.removeItem(TOKEN);
  for (const key of Object.keys(lasting)) if (key.startsWith(DRAFT)) lasting.removeItem(key);
  lasting.setItem(SIGN_OUTS, String(signOuts(lasting) + 1));
}

export const drafts = {
  /** @param {string} key @returns {string} */
  get: (key) => lasting.getItem(DRAFT + key) ?? "",
  /** @param {string} key @param {string} text */
  set: (key, text) => void (text ? lasting.setItem(DRAFT + key, text) : lasting.removeItem(DRAFT + key)),
};
