// For admins: who has a token, and how the webhooks fare.
import { isolated, words } from "../shared/format.js";
import { html } from "../vendor/preact.js";
import { Choice, Order, shownOnce } from "./forms.js";
import { Heading, Loaded, Panel, date, excerpt, table, useVersion } from "./parts.js";
import { linkTo } from "./place.js";

/** @import { Fields } from "./forms.js" */
/** @import { ScreenProps } from "./parts.js" */

const ROLES = [
  ["auditor", "Auditor: reads matches, rules on disputes"],
  ["moderator", "Moderator: also players, appeals, invites, rooms"],
  ["admin", "Admin: also erases, drains, issues tokens"],
];

/** @param {Wire.WebhookLine[]} webhooks */
const webhookTable = (webhooks) =>
  table(webhooks, [
    ["Webhook", ({ id }) => html`<code>${id}</code>`, "whole"],
    ["Host", ({ host }) => host],
    ["Waiting", ({ waiting }) => waiting],
    ["Given up", ({ failed }) => failed],
    ["Last error", ({ error }) => error && html`<span class="bad">${excerpt(error)}</span>`],
  ], "There is none.");

/** @param {ScreenProps} props */
export function Staff({ api, place }) {
  const [version, onDone] = useVersion();

  /** @param {Wire.Auditor} member */
  const orders = ({ name, role, revoked }) =>
    revoked === null && html`<div class="row">
      <${Order} name="Change role" title=${`Change the role of ${isolated(name)}`} onDone=${onDone}
        send=${(/** @type {Fields} */ fields) => api.post("admin/staff/role", { name, role: fields.role, reason: fields.text })}>
        <${Choice} label="Role" name="role" value=${role} options=${ROLES} />
      <//>
      <${Order} name="Revoke" title=${`Revoke the token of ${isolated(name)}`} style="danger" onDone=${onDone}
        send=${(/** @type {Fields} */ { text }) => api.post("admin/staff/revoke", { name, reason: text })} />
    </div>`;

  const show = (/** @type {[Wire.Auditor[], Wire.WebhookLine[]]} */ [staff, webhooks]) =>
    html`<div class="panel">${table(staff, [
        ["Name", ({ name }) => html`<a href=${linkTo({ page: "log", actor: name })} title="Their acts"><bdi>${name}</bdi></a>`],
        ["Role", ({ role }) => words(role)],
        ["Issued", ({ created }) => date(created)],
        ["Revoked", ({ revoked }) => date(revoked)],
        ["", orders, "orders"],
      ])}</div>
      <${Panel} label="Webhooks" aside=${html`<span class="small muted">The operator changes them with <code>referee webhooks</code></span>`}>${webhookTable(webhooks)}<//>`;

  return html`<${Heading} title="Staff">
      <span class="grow" />
      <${Order} name="Issue a token" title="A new token" optional onDone=${onDone} done=${(/** @type {string} */ token) => shownOnce("token", token)}
        send=${(/** @type {Fields} */ { name, role, text }) => api.post("admin/staff", { name: name.trim(), role, reason: text })}>
        <label class="field">Name <input name="name" required maxlength="64" autocomplete="off" /></label>
        <${Choice} label="Role" name="role" options=${ROLES} />
      <//>
    <//>
    <${Loaded} load=${() => Promise.all([api.get("admin/staff"), api.get("admin/webhooks")])} keys=${[place]} version=${version} show=${show} />`;
}
