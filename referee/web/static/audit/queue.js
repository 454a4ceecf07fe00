// The dispute queue.
import { dateTime, words } from "../shared/format.js";
import { html } from "../vendor/preact.js";
import { Heading, Loaded, PAGE_SIZE, Pager, Status, Table } from "./parts.js";
import { linkTo } from "./place.js";

/** @import { Desk } from "./desk.js" */
/** @import { Place } from "./place.js" */

const TABS = ["open", "upheld", "rejected", "all"];

/** @param {Wire.Filing} filing */
export const subjectOf = ({ subject, round }) => `${words(subject)} of round ${round}`;

/** @param {{ cases: Wire.Case[] }} props */
export const Cases = ({ cases }) =>
  html`<${Table} headings=${["Dispute", "Player", "Filed", "Their note", "The replay", "Status"]}>
    ${cases.map(({ id, name, filed, filing, status }) => html`<tr>
      <td class="whole"><a href=${linkTo({ dispute: id })}>${subjectOf(filing)}</a></td>
      <td><bdi>${name}</bdi></td>
      <td class="whole">${dateTime(filed)}</td>
      <td><bdi class="excerpt">${filing.note}</bdi></td>
      <td><span class="excerpt small ${filing.examination.recordHolds ? "muted" : "bad"}">${filing.examination.summary}</span></td>
      <td><${Status} status=${status} /></td>
    </tr>`)}
  <//>`;

/** @param {{ desk: Desk, place: Place }} props */
export function Queue({ desk, place }) {
  const status = place.disputes === "all" ? "" : place.disputes;
  const offset = Number(place.offset) || 0;

  /** @param {Wire.Case[]} cases */
  const show = (cases) => html`
    ${cases.length
      ? html`<div class="panel"><${Cases} cases=${cases.slice(0, PAGE_SIZE)} /></div>`
      : html`<p class="empty">There are no ${offset ? "more " : ""}${status} disputes.</p>`}
    <${Pager} first=${offset > 0 && { ...place, offset: "" }} next=${cases.length > PAGE_SIZE && { ...place, offset: offset + PAGE_SIZE }} />`;

  return html`<${Heading} title="Disputes">
      <nav class="tabs grow" aria-label="Status">
        ${TABS.map((tab) => html`<a href=${linkTo({ disputes: tab })} aria-current=${tab === place.disputes}>${words(tab)}</a>`)}
      </nav>
      <span class="muted small">${status === "open" ? "Oldest" : "Newest"} first</span>
    <//>
    <${Loaded} load=${() => desk.disputes({ status, offset, limit: PAGE_SIZE + 1 })} keys=${[place]} show=${show} />`;
}
