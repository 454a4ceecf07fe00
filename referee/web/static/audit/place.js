// Where the auditor is. All of it is in the address's fragment, so every screen can be linked to.

/** @typedef {Partial<Record<string, string>>} Place */

/** Empty values are left out. @param {Record<string, unknown>} values */
export function queryOf(values) {
  const given = Object.entries(values).filter(([, value]) => (value ?? "") !== "");
  return String(new URLSearchParams(given.map(([key, value]) => [key, String(value)])));
}

/** @param {Record<string, unknown>} place */
export const linkTo = (place) => `#${queryOf(place)}`;

/** @param {Record<string, unknown>} place */
export const goTo = (place) => location.assign(linkTo(place));

/** A token in the address is taken out of it, so that it is not bookmarked or passed on.
 * @returns {{ place: Place, token?: string }} */
export function readAddress() {
  const { token, ...place } = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  if (token) history.replaceState(null, "", linkTo(place));
  return { place, token };
}

/** Where a pasted id of a match, battle or dispute leads. @param {string} text @returns {Place | undefined} */
export function placeOfId(text) {
  const id = text.trim().toLowerCase();
  const [, match, rest] = /^([0-9a-f]{19})(-\S+)?$/.exec(id) ?? [];
  if (!match) return undefined;
  if (!rest) return { match };
  return /^-\d+$/.test(rest) ? { dispute: id } : { match, battle: id };
}
