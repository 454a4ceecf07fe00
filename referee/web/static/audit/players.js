// The list of players, filtered and sorted by their signals.
import { withFields } from "../shared/ui.js";
import { html } from "../vendor/preact.js";
import { Choice } from "./forms.js";
import { goToIdOr } from "./matches.js";
import { Heading, Paged, badge, date, playerLink, table } from "./parts.js";
import { linkTo } from "./place.js";
import { SHARES, SIGNALS, signalBadges } from "./signals.js";

/** @import { Column, ScreenProps } from "./parts.js" */

/** @type {Column<Wire.PlayerLine>[]} */
const COLUMNS = [
  ["Player", ({ id, name, ban }) => html`${playerLink(id, name)} ${ban && badge("banned")}`, "whole"],
  ["First seen", ({ created }) => date(created)],
  ["Faults", ({ faults }) => faults > 0 && html`<span class="bad">${faults}</span>`],
  ["Signals", ({ signals }) => signalBadges(signals)],
  ...SHARES.map(([, heading, unit, counts]) => /** @type {Column<Wire.PlayerLine>} */ ([heading, ({ conduct }) => {
    const [part, whole] = counts(conduct);
    return whole > 0 && html`<span class=${part ? "" : "muted"} title=${unit}>${part} of ${whole}</span>`;
  }, "whole"])),
  ["Invite", ({ invite }) => invite && html`<a href=${linkTo({ page: "players", invite })}><code>${invite}</code></a>`, "whole"],
];

/** @param {ScreenProps} props */
export function Players({ api, place }) {
  const { page, name, signal, sort, banned, invite, build } = place;
  const search = withFields((fields) => goToIdOr(api, fields.name, { page, invite, build, ...fields, name: fields.name.trim() }));
  const load = (/** @type {object} */ paging) => api.get("moderation/players", { name, signal, sort, banned, invite, build, ...paging });
  return html`<${Heading} title="Players">
      ${invite && html`<span class="muted">who came by the invite <code>${invite}</code></span>`}
      ${build && html`<span class="muted">whose client is <code dir="auto">${build}</code></span>`}
    <//>
    <form class="panel row wrap filters" role="search" key=${linkTo(place)} onSubmit=${search}>
      <label class="field grow">Player <input name="name" type="search" placeholder="Part of a name, or any id" defaultValue=${name} /></label>
      <${Choice} label="Signal" name="signal" value=${signal} options=${[["", "Any or none"], ...Object.entries(SIGNALS)]} />
      <${Choice} label="Ban" name="banned" value=${banned} options=${[["", "Any or none"], ["true", "In force"]]} />
      <${Choice} label="First" name="sort" value=${sort} options=${[["", "Newest"], ...Object.entries(SIGNALS)]} />
      <button class="primary">Search</button>
      ${Object.keys(place).length > 1 && html`<a class="button" href=${linkTo({ page })}>Clear</a>`}
    </form>
    <${Paged} place=${place} load=${load} show=${(/** @type {Wire.PlayerLine[]} */ lines) => table(lines, COLUMNS, "No player fits this search.")} />
    <p class="small muted">A signal is a lead, and proves nothing: a household shares an address, and a bad line looks like leaving.</p>`;
}
