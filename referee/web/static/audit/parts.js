// Small pieces that several of the console's screens show.
import { dateTime, sentence, words } from "../shared/format.js";
import { Icon, Pending, VerdictBadge, useLoaded } from "../shared/ui.js";
import { html, useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { linkTo } from "./place.js";

/** @import { Place } from "./place.js" */
/** What every screen is given. @typedef {{ api: import("./api.js").ConsoleApi, place: Place }} ScreenProps */
/** @template T @typedef {[heading: unknown, cell: (row: T) => unknown, style?: string]} Column */

export const PAGE_SIZE = 25;

/** @param {{ error?: Error }} props */
export const Failure = ({ error }) => error && html`<p class="bad" role="alert">${sentence(error.message)}</p>`;

/** Shows what `load` gives, or why it failed. While only `version` has changed, the last value stays. @template T
 * @param {{ load: () => Promise<T>, keys: unknown[], version?: unknown, show: (value: T) => unknown,
 *   failed?: (error: Error) => unknown }} props */
export function Loaded({ load, keys, version, show, failed }) {
  const [attempt, setAttempt] = useState(0);
  const { value, error } = useLoaded(load, [...keys, version, attempt]);
  const last = useRef({ keys, value });
  if (value !== undefined || keys.some((key, index) => key !== last.current.keys[index])) last.current = { keys, value };
  const failure = error && html`<div class="row"><${Failure} error=${error} /><button onClick=${() => setAttempt(attempt + 1)}>Try again</button></div>`;
  if (last.current.value !== undefined) return html`${failure}${show(last.current.value)}`;
  return error ? failed?.(error) || failure : html`<${Pending} />`;
}

/** A number that `Loaded` can follow, and the function that raises it. @returns {[number, () => void]} */
export function useVersion() {
  const [version, setVersion] = useState(0);
  return [version, () => setVersion((now) => now + 1)];
}

/** A screen's heading, which also names the tab. @param {{ title: string, children?: unknown }} props */
export function Heading({ title, children }) {
  useLayoutEffect(() => void (document.title = `${title} · Referee console`), [title]);
  return html`<header class="row wrap heading"><h1 dir="auto">${title}</h1>${children}</header>`;
}

/** @param {{ label: string, aside?: unknown, children?: unknown }} props */
export const Panel = ({ label, aside, children }) =>
  html`<section class="panel stack" aria-label=${label}><header class="row wrap"><h2 class="grow">${label}</h2>${aside}</header>${children}</section>`;

/** On a narrow screen each row becomes a card. @template T @param {T[]} rows @param {Column<T>[]} columns @param {string} empty */
export function table(rows, columns, empty = "") {
  if (!rows.length) return html`<p class="empty">${empty}</p>`;
  return html`<div class="scrolls"><table class="cards">
    <thead><tr>${columns.map(([heading]) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${rows.map((row) => html`<tr>${columns.map(([heading, cell, style]) => {
      const content = cell(row);
      return html`<td class=${style} data-label=${heading}>${(content || content === 0) && html`<div>${content}</div>`}</td>`;
    })}</tr>`)}</tbody>
  </table></div>`;
}

/** One page of a list. Pages follow on by offset, or by the last id. @template {{ id: unknown }} T
 * @param {{ place: Place, by?: "offset" | "before", version?: unknown, load: (paging: object) => Promise<T[]>,
 *   show: (rows: T[]) => unknown }} props */
export function Paged({ place, by = "offset", version, load, show }) {
  /** @param {T[]} found */
  function page(found) {
    const rows = found.slice(0, PAGE_SIZE);
    const next = by === "offset" ? (Number(place.offset) || 0) + PAGE_SIZE : rows.at(-1)?.id;
    return html`<div class="panel">${show(rows)}</div>
      <nav class="row" aria-label="Pages">
        ${place[by] && html`<a class="button" href=${linkTo({ ...place, [by]: "" })}><${Icon} name="left" />First page</a>`}
        ${found.length > PAGE_SIZE && html`<a class="button" href=${linkTo({ ...place, [by]: next })}>Next page<${Icon} name="right" /></a>`}
      </nav>`;
  }
  return html`<${Loaded} load=${() => load({ [by]: place[by], limit: PAGE_SIZE + 1 })} keys=${[place]} version=${version} show=${page} />`;
}

/** The tabs of a queue. @param {{ tabs: string[], current: string, placeOf: (tab: string) => Place }} props */
export const QueueTabs = ({ tabs, current, placeOf }) =>
  html`<nav class="tabs grow" aria-label="Status">
      ${tabs.map((tab) => html`<a href=${linkTo(placeOf(tab))} aria-current=${tab === current}>${words(tab)}</a>`)}
    </nav>
    <span class="muted small">${current === "open" ? "Oldest" : "Newest"} first</span>`;

/** @param {{ counts: Record<string, number> }} props */
export const VerdictCounts = ({ counts }) =>
  html`<span class="row wrap">
    ${Object.entries(counts).map(([verdict, count]) => html`<${VerdictBadge} verdict=${verdict} count=${count} />`)}
  </span>`;

/** @type {Record<string, string>} */
const TONES = {
  live: "gold", open: "gold", incomplete: "gold", suspended: "gold", draining: "gold",
  victory: "good", upheld: "good", verified: "good", serving: "good",
  rejected: "bad", fault: "bad", damaged: "bad", banned: "bad",
};

/** @param {string} status such as a match's ending */
export const badge = (status) => html`<span class="badge ${TONES[status] ?? "muted"}">${words(status)}</span>`;

/** @param {string} player @param {string | null | undefined} name */
export const playerLink = (player, name) => html`<a href=${linkTo({ player })}><bdi>${name || player}</bdi></a>`;

/** @param {number | null} ms */
export const date = (ms) => ms !== null && html`<span class="whole">${dateTime(ms)}</span>`;

/** What someone wrote, cut to two lines. @param {string | null} text */
export const excerpt = (text) => text && html`<bdi class="excerpt" title=${text}>${text}</bdi>`;

/** @param {string} build */
export const buildName = (build) => (build ? html`<code dir="auto">${build}</code>` : html`<span class="muted whole">Not named</span>`);

/** @param {Wire.BattleLine} battle */
export const fieldName = ({ kind }) => (kind === "unite" || kind === "boss" ? `${words(kind)} field` : "Battle");

/** Only an accusation names a tick. @param {Wire.Verdict} verdict */
export const accuses = (verdict) => verdict.tick !== null;
