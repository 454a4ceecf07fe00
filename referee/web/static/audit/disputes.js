// The dispute queue.
import { sentence, words } from "../shared/format.js";
import { html } from "../vendor/preact.js";
import { Heading, Paged, QueueTabs, badge, date, excerpt, playerLink, table } from "./parts.js";
import { linkTo } from "./place.js";

/** @import { ScreenProps } from "./parts.js" */

/** @param {Wire.Filing} filing */
export const subjectOf = ({ subject, round }) => `${words(subject)} of round ${round}`;

/** @param {Wire.DisputeLine} line */
function replayOf({ filing, damaged }) {
  const summary = filing ? filing.examination.summary : sentence(damaged ?? "");
  return html`<span class="excerpt small ${filing?.examination.recordHolds ? "muted" : "bad"}" title=${summary}>${summary}</span>`;
}

/** @param {Wire.DisputeLine[]} lines @param {string} empty */
export const disputeTable = (lines, empty) =>
  table(lines, [
    ["Dispute", ({ id, match, filing }) => html`<a href=${linkTo(filing ? { dispute: id } : { match })}>${filing ? subjectOf(filing) : "See its match"}</a>`, "whole"],
    ["Player", ({ player, name }) => playerLink(player, name)],
    ["Filed", ({ filed }) => date(filed)],
    ["Their note", ({ filing }) => filing && excerpt(filing.note)],
    ["The replay", replayOf],
    ["Status", ({ status, damaged }) => badge(damaged ? "damaged" : status)],
  ], empty);

/** @param {ScreenProps} props */
export function Disputes({ api, place }) {
  const status = place.disputes === "all" ? "" : place.disputes;
  return html`<${Heading} title="Disputes">
      <${QueueTabs} tabs=${["open", "upheld", "rejected", "all"]} current=${place.disputes} placeOf=${(/** @type {string} */ disputes) => ({ disputes })} />
    <//>
    <${Paged} place=${place} load=${(/** @type {object} */ paging) => api.get("audit/disputes", { status, ...paging })}
      show=${(/** @type {Wire.DisputeLine[]} */ lines) => disputeTable(lines, `There are no ${place.offset ? "more " : ""}${status} disputes.`)} />`;
}
