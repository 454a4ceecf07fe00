// Invites, and who came by each.
import { addressOf } from "../shared/api.js";
import { html } from "../vendor/preact.js";
import { path } from "./api.js";
import { Choice, LENGTHS, Order, shownOnce } from "./forms.js";
import { Heading, Paged, badge, date, excerpt, table, useVersion } from "./parts.js";
import { linkTo } from "./place.js";

/** @import { Fields } from "./forms.js" */
/** @import { ScreenProps } from "./parts.js" */

/** With a `note`, what the moderator writes goes only to the log.
 * @param {{ api: ScreenProps["api"], title: string, note?: string, onDone: () => void }} props */
export function InviteOrder({ api, title, note, onDone }) {
  const send = (/** @type {Fields} */ { text, uses, seconds }) =>
    api.post("moderation/invites", { note: note ?? text, reason: text, uses: Number(uses), seconds: Number(seconds) || null });
  const done = (/** @type {Wire.NewInvite} */ { code }) => shownOnce("link", addressOf(`/#invite=${code}`));
  return html`<${Order} name="Invite" title=${title} label="Whom it is for" optional send=${send} done=${done} onDone=${onDone}>
    <div class="row">
      <label class="field grow">Uses <input name="uses" type="number" min="1" max="1000000" defaultValue="1" required /></label>
      <${Choice} label="Lasts" name="seconds" value=${LENGTHS[2][0]} options=${LENGTHS} />
    </div>
  <//>`;
}

/** @param {Wire.InviteLine} invite */
function stateOf({ usesLeft, expires, suspended }) {
  if (!usesLeft) return "used_up";
  return expires !== null && expires <= Date.now() ? "expired" : suspended ? "suspended" : "open";
}

/** @param {ScreenProps} props */
export function Invites({ api, place }) {
  const [version, onDone] = useVersion();
  const show = (/** @type {Wire.InviteLine[]} */ lines) =>
    table(lines, [
      ["Invite", ({ id }) => html`<code>${id}</code>`, "whole"],
      ["For", ({ note }) => excerpt(note)],
      ["Admitted", ({ id, admitted }) => admitted && html`<a href=${linkTo({ page: "players", invite: id })}>${admitted}</a>`],
      ["Uses left", ({ usesLeft }) => usesLeft],
      ["Expires", ({ expires }) => date(expires) || "Never"],
      ["State", (line) => badge(stateOf(line))],
      ["", ({ id }) => html`<${Order} name="Revoke" title=${`Revoke invite ${id}`} style="danger" onDone=${onDone}
        send=${(/** @type {Fields} */ { text }) => api.post(path`moderation/invites/${id}/revoke`, { reason: text })} />`, "orders"],
    ], "There are no invites.");
  return html`<${Heading} title="Invites"><span class="grow" /><${InviteOrder} api=${api} title="A new invite" onDone=${onDone} /><//>
    <${Paged} place=${place} version=${version} load=${(/** @type {Record<string, unknown>} */ paging) => api.get("moderation/invites", paging)} show=${show} />
    <p class="small muted">An invite is suspended for as long as a player who came by it is banned, since they still know its code.</p>`;
}
