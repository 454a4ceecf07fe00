// The moderation log: every act, by whom and why.
import { plainDetail } from "../replay/facts.js";
import { withFields } from "../shared/ui.js";
import { html } from "../vendor/preact.js";
import { Choice } from "./forms.js";
import { Heading, Paged, date, playerLink, table } from "./parts.js";
import { goTo, linkTo, placeOfId } from "./place.js";

/** @import { ScreenProps } from "./parts.js" */

/** @type {Record<Wire.Act, string>} */
const ACTS = {
  accusation: "Accused",
  ban: "Banned",
  unban: "Lifted a ban",
  hold: "Held a ban",
  "hold.dismiss": "Blamed the client",
  appeal: "Appealed",
  "appeal.uphold": "Upheld an appeal",
  "appeal.reject": "Rejected an appeal",
  dispute: "Disputed",
  "dispute.uphold": "Upheld a dispute",
  "dispute.reject": "Rejected a dispute",
  "audit.fail": "Failed a match's audit",
  rename: "Renamed",
  note: "Noted",
  erase: "Erased",
  invite: "Made an invite",
  "invite.revoke": "Revoked an invite",
  "room.close": "Closed a room",
  drain: "Drained a server",
  undrain: "Resumed a server",
  token: "Issued a token",
  "token.role": "Changed a role",
  "token.revoke": "Revoked a token",
  webhook: "Added a webhook",
  "webhook.remove": "Removed a webhook",
  "webhook.retry": "Retried a webhook",
  "key.rotate": "Replaced the signing key",
  prune: "Deleted matches",
};

/** @param {Wire.LogLine} line */
function whatOf({ act, subject, detail }) {
  const [words, place] = [ACTS[/** @type {Wire.Act} */ (act)] ?? act, placeOfId(subject ?? "")];
  return html`${place ? html`<a href=${linkTo(place)}>${words}</a>` : words} <span class="muted small" dir="auto">${detail}</span>`;
}

/** @param {Wire.LogLine[]} lines @param {string} empty */
export const logTable = (lines, empty) =>
  table(lines, [
    ["Date", ({ at }) => date(at)],
    ["By", ({ actor, role }) => (role === "player" ? "The player" : html`<bdi>${actor}</bdi> ${actor !== role && html`<span class="muted small">${role}</span>`}`), "whole"],
    ["Act", whatOf],
    ["To", ({ player, name, subject }) => (player ? playerLink(player, name) : subject && html`<bdi>${subject}</bdi>`)],
    ["Why", ({ role, reason }) => reason && html`<blockquote dir="auto">${role === "server" ? plainDetail(reason) : reason}</blockquote>`, "why"],
  ], empty);

/** @param {ScreenProps} props */
export function Log({ api, place }) {
  const { page, actor, act, player } = place;
  return html`<${Heading} title="Moderation log" />
    <form class="panel row wrap filters" role="search" key=${linkTo(place)} onSubmit=${withFields((fields) => goTo({ page, ...fields, actor: fields.actor.trim() }))}>
      <label class="field grow">By <input name="actor" type="search" placeholder="A token's name" defaultValue=${actor} /></label>
      <label class="field grow">To <input name="player" type="search" placeholder="A player's id" defaultValue=${player} /></label>
      <${Choice} label="Act" name="act" value=${act} options=${[["", "Any"], ...Object.entries(ACTS)]} />
      <button class="primary">Search</button>
      ${Object.keys(place).length > 1 && html`<a class="button" href=${linkTo({ page })}>Clear</a>`}
    </form>
    <${Paged} place=${place} by="before" load=${(/** @type {object} */ paging) => api.get("moderation/log", { actor, act, player, ...paging })}
      show=${(/** @type {Wire.LogLine[]} */ lines) => logTable(lines, "No act fits this search.")} />`;
}
