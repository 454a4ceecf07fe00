// Small pieces that several of the console's screens show.
import { sentence, words } from "../shared/format.js";
import { Icon, Pending, VerdictBadge, useLoaded } from "../shared/ui.js";
import { html, useLayoutEffect, useState } from "../vendor/preact.js";
import { linkTo } from "./place.js";

export const PAGE_SIZE = 25;

/** @param {{ error?: Error }} props */
export const Failure = ({ error }) => error && html`<p class="bad" role="alert">${sentence(error.message)}</p>`;

/** Shows what `load` gives, or why it failed. @template T
 * @param {{ load: () => Promise<T>, keys: unknown[], show: (value: T) => unknown }} props */
export function Loaded({ load, keys, show }) {
  const [attempt, setAttempt] = useState(0);
  const { value, error } = useLoaded(load, [...keys, attempt]);
  if (value !== undefined) return show(value);
  if (!error) return html`<${Pending} />`;
  return html`<div class="row"><${Failure} error=${error} /><button onClick=${() => setAttempt(attempt + 1)}>Try again</button></div>`;
}

/** @typedef {{ desk: import("./desk.js").Desk, id: string, show: (match: Wire.MatchView) => any }} MatchProps */

/** Shows a match's outline, and then the whole of it. @param {MatchProps} props */
export const LoadedMatch = ({ desk, id, show }) =>
  html`<${Loaded} load=${() => desk.outline(id)} keys=${[id]}
    show=${(/** @type {Wire.MatchView} */ outline) => html`<${FilledIn} desk=${desk} id=${id} show=${show} outline=${outline} />`} />`;

/** @param {MatchProps & { outline: Wire.MatchView }} props */
const FilledIn = ({ desk, id, show, outline }) => show(useLoaded(() => desk.match(id), [id]).value ?? outline);

/** Something that the auditor sets off. @template {unknown[]} A @param {(...given: A) => Promise<unknown>} act */
export function useAction(act) {
  const [state, setState] = useState(/** @type {{ busy?: boolean, error?: Error }} */ ({}));
  /** @param {A} given */
  function run(...given) {
    setState({ busy: true });
    act(...given).then(() => setState({}), (error) => setState({ error }));
  }
  return { ...state, run };
}

/** A screen's heading, which also names the tab. @param {{ title: string, children?: unknown }} props */
export function Heading({ title, children }) {
  useLayoutEffect(() => void (document.title = `${title} · Referee console`), [title]);
  return html`<header class="row wrap heading"><h1>${title}</h1>${children}</header>`;
}

/** @param {{ label: string, children?: unknown }} props */
export const Panel = ({ label, children }) =>
  html`<section class="panel stack" aria-label=${label}><h2>${label}</h2>${children}</section>`;

/** @param {{ headings: unknown[], children?: unknown }} props */
export const Table = ({ headings, children }) =>
  html`<div class="scrolls"><table>
    <thead><tr>${headings.map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${children}</tbody>
  </table></div>`;

/** @param {{ first?: object, next?: object }} props the places of those pages, if there are any */
export const Pager = ({ first, next }) =>
  html`<nav class="row" aria-label="Pages">
    ${first && html`<a class="button" href=${linkTo({ ...first })}><${Icon} name="left" />First page</a>`}
    ${next && html`<a class="button" href=${linkTo({ ...next })}>Next page<${Icon} name="right" /></a>`}
  </nav>`;

/** @param {{ counts: Record<string, number> }} props */
export const VerdictCounts = ({ counts }) =>
  html`<span class="row wrap">
    ${Object.entries(counts).map(([verdict, count]) => html`<${VerdictBadge} verdict=${verdict} count=${count} />`)}
  </span>`;

/** @type {Record<string, string>} */
const TONES = { live: "gold", open: "gold", victory: "good", upheld: "good", rejected: "bad" };

/** A match's ending, or a dispute's status. @param {{ status: string }} props */
export const Status = ({ status }) => html`<span class="badge ${TONES[status] ?? "muted"}">${words(status)}</span>`;

/** @param {Wire.BattleLine} battle */
export const fieldName = ({ kind }) => (kind === "unite" || kind === "boss" ? `${words(kind)} field` : "Battle");

/** Only an accusation names a tick. @param {Wire.Verdict} verdict */
export const accuses = (verdict) => verdict.tick !== null;

/** @param {{ rows: Wire.Discrepancy[], onUnit?: (unit: string) => void }} props */
export function Differences({ rows, onUnit }) {
  const hasUnits = rows.some(({ unit }) => unit);
  return html`<${Table} headings=${[...(hasUnits ? ["Unit"] : []), "Value", "Actual", "Claimed"]}>
    ${rows.map(({ unit, field, actual, claimed }) => html`<tr>
      ${hasUnits && html`<td>${unit && onUnit ? html`<button class="link" onClick=${() => onUnit(unit)}>${unit}</button>` : unit}</td>`}
      <td class=${hasUnits ? "" : "whole"}><code>${field}</code></td>
      <td class="figure">${actual ?? "–"}</td>
      <td class="figure ${(claimed ?? actual) === actual ? "muted" : "bad"}"><span dir="auto">${claimed ?? "–"}</span></td>
    </tr>`)}
  <//>`;
}
