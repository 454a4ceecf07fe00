// What a moderator can do to a player from their page.
import { isolated, plural } from "../shared/format.js";
import { html } from "../vendor/preact.js";
import { path } from "./api.js";
import { Choice, LENGTHS, Order } from "./forms.js";
import { InviteOrder } from "./invites.js";

/** @import { Fields } from "./forms.js" */

const SHOWN = "Reason, which the player will read";

/** @param {Wire.Erased} outcome */
const erased = ({ kept }) =>
  html`<p>Erased. Backups and exports made before now are as they were.</p>
    ${kept.length > 0 && html`<p class="gold">A name stays in ${plural(kept.length, "match", "matches")} whose log has it signed in.
      The operator can delete those with <code>referee players erase --prune</code>.</p>`}`;

/** @param {import("./player.js").FileProps} props */
export function PlayerOrders({ api, history: { playerId: id, name, ban }, file: { openFaults }, onDone }) {
  const who = `${isolated(name)} (${id})`;
  const post = (/** @type {string} */ act, /** @type {object} */ body) => api.post(path`moderation/players/${id}/${act}`, body);
  const giveBan = (/** @type {Fields} */ { text, seconds, forFaults }) =>
    post("ban", { reason: text, seconds: Number(seconds) || null, forFaults: Boolean(forFaults) });
  return html`<div class="row wrap">
    <${Order} name=${ban ? "Change ban" : "Ban"} title=${`Ban ${who}`} style="danger" label=${SHOWN} send=${giveBan} onDone=${onDone}>
      <${Choice} label="Length" name="seconds" value=${LENGTHS[2][0]} options=${LENGTHS} />
      ${openFaults > 0 && html`<label class="row"><input type="checkbox" name="forFaults" defaultChecked />
        It rests on their ${plural(openFaults, "fault")}, and ends if disputes leave none standing</label>`}
    <//>
    ${ban && html`<${Order} name="Unban" title=${`Unban ${who}`} style="good" label=${SHOWN} onDone=${onDone}
      send=${(/** @type {Fields} */ { text }) => post("unban", { reason: text })} />`}
    <${Order} name="Rename" title=${`Rename ${who}`} label=${SHOWN} onDone=${onDone}
      send=${(/** @type {Fields} */ fields) => post("rename", { name: fields.name, reason: fields.text })}>
      <label class="field">New name <input name="name" required autocomplete="off" /></label>
      <p class="small muted">It shows from their next room on. They cannot take the old name again.</p>
    <//>
    <${InviteOrder} api=${api} title=${`Invite a friend of ${who}`} note=${`friends of ${id}`} onDone=${onDone} />
    ${api.may("admin") && html`<${Order} name="Erase" title=${`Erase player ${id}`} style="danger" done=${erased} onDone=${onDone}
      send=${(/** @type {Fields} */ { text }) => api.post(path`admin/players/${id}/erase`, { reason: text })}>
      <p>This erases the names, notes, appeals and addresses of <bdi>${name}</bdi>, and cannot be undone. Their matches still audit, and a ban still holds.</p>
    <//>`}
  </div>`;
}
