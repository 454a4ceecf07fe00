// The queue of appeals against bans. Each is ruled on at its player's page, beside the evidence.
import { dateTime } from "../shared/format.js";
import { html, useState } from "../vendor/preact.js";
import { path } from "./api.js";
import { WrittenForm } from "./forms.js";
import { Failure, Heading, Paged, QueueTabs, badge, date, excerpt, playerLink, table } from "./parts.js";

/** @import { ScreenProps } from "./parts.js" */

/** @param {{ api: ScreenProps["api"], appeal: Wire.Appeal, onDone: () => void }} props */
export function AppealCard({ api, appeal: { id, filed, text, status, moderator, ruled, note }, onDone }) {
  const [conflict, setConflict] = useState(/** @type {Error | undefined} */ (undefined));
  const rule = (/** @type {Record<string, string>} */ fields) =>
    api.post(path`moderation/appeals/${id}/ruling`, { decision: fields.choice, note: fields.text })
      .catch((error) => (error.code === "STALE" ? setConflict(error) : Promise.reject(error)))
      .then(onDone);
  return html`<article class="halves ruling">
    <div class="stack tight">
      <p class="row wrap">${badge(status)}<span class="muted small">Filed ${dateTime(filed)}</span></p>
      <blockquote dir="auto">${text}</blockquote>
    </div>
    ${status === "open"
      ? html`<${WrittenForm} draft=${`appeal ${id}`} label="Reasons, which the player will read" send=${rule} hint="Upholding lifts the ban."
          buttons=${[["Uphold", "good", "upheld"], ["Reject", "danger", "rejected"]]} />`
      : html`<div class="stack tight">
          <${Failure} error=${conflict} />
          <p class="small muted">${moderator ? html`<bdi>${moderator}</bdi>` : "Its ban was lifted or replaced"}, ${dateTime(ruled ?? filed)}</p>
          ${note && html`<blockquote dir="auto">${note}</blockquote>`}
        </div>`}
  </article>`;
}

/** @param {ScreenProps} props */
export function Appeals({ api, place }) {
  const tab = place.status ?? "open";
  const status = tab === "all" ? "" : tab;
  const show = (/** @type {Wire.AppealLine[]} */ lines) =>
    table(lines, [
      ["Player", ({ player, name }) => playerLink(player, name)],
      ["Filed", ({ filed }) => date(filed)],
      ["Banned for", ({ reason }) => excerpt(reason)],
      ["They say", ({ text }) => excerpt(text)],
      ["Status", (line) => badge(line.status)],
    ], `There are no ${place.offset ? "more " : ""}${status} appeals.`);
  return html`<${Heading} title="Appeals">
      <${QueueTabs} tabs=${["open", "upheld", "rejected", "all"]} current=${tab} placeOf=${(/** @type {string} */ each) => ({ page: "appeals", status: each })} />
    <//>
    <${Paged} place=${place} load=${(/** @type {object} */ paging) => api.get("moderation/appeals", { status, ...paging })} show=${show} />`;
}
