// Finding matches.
import { dateTime, modeName, words } from "../shared/format.js";
import { Names, VERDICT_TONES, withFields } from "../shared/ui.js";
import { html } from "../vendor/preact.js";
import { Heading, Loaded, PAGE_SIZE, Pager, Status, Table, VerdictCounts } from "./parts.js";
import { goTo, linkTo } from "./place.js";

/** @import { Desk } from "./desk.js" */
/** @import { Place } from "./place.js" */
/** @typedef {{ lines: Wire.MatchLine[] } | { players: Awaited<ReturnType<Desk["players"]>> }} Found */

/** Local midnight, `later` days after a date. @param {string | undefined} day */
function midnight(day, later = 0) {
  const date = new Date(`${day}T00:00`);
  return day && Math.max(date.setDate(date.getDate() + later), 0);
}

/** Names are not unique, so unless one player fits, the auditor is asked which.
 * @param {Desk} desk @param {Place} place @returns {Promise<Found>} */
async function find(desk, { name, player, verdict, from, to, before }) {
  if (name && !player) {
    const players = await desk.players(name);
    if (players.length !== 1) return { players };
    player = players[0].id;
  }
  const [since, until] = [midnight(from), midnight(to, 1)];
  return { lines: await desk.matches({ player, verdict, since, until, before, limit: PAGE_SIZE + 1 }) };
}

/** @param {{ place: Place }} props */
function Filters({ place }) {
  const search = withFields((fields) => {
    const name = fields.name.trim();
    goTo({ ...fields, name, player: name === place.name ? place.player : "" });
  });
  return html`<form class="panel row wrap filters" role="search" onSubmit=${search}>
    <label class="field grow">Player <input name="name" type="search" placeholder="Part of a name" defaultValue=${place.name} /></label>
    <label class="field">From <input name="from" type="date" defaultValue=${place.from} /></label>
    <label class="field">To <input name="to" type="date" defaultValue=${place.to} /></label>
    <label class="field">Verdict <select name="verdict">
      <option value="">Any</option>
      ${Object.keys(VERDICT_TONES).map((kind) => html`<option value=${kind} selected=${kind === place.verdict}>${words(kind)}</option>`)}
    </select></label>
    <button class="primary">Search</button>
    ${Object.keys(place).length > 0 && html`<a class="button" href="#">Clear</a>`}
  </form>`;
}

/** @param {{ found: Found, place: Place }} props */
function Results({ found, place }) {
  if ("players" in found) {
    if (!found.players.length) return html`<p class="empty">No player has such a name.</p>`;
    return html`<p>Several players fit. Which one?</p>
      <div class="panel"><${Table} headings=${["Player", "First seen", "Id"]}>
        ${found.players.map(({ id, name, created }) => html`<tr>
          <td><a href=${linkTo({ ...place, name, player: id })}><bdi>${name}</bdi></a></td>
          <td>${dateTime(created)}</td><td><code>${id}</code></td>
        </tr>`)}
      <//></div>`;
  }
  const lines = found.lines.slice(0, PAGE_SIZE);
  if (!lines.length) {
    return html`<p class="empty">${Object.keys(place).length ? "No match fits this search." : "No match has been played yet."}</p>`;
  }
  return html`<div class="panel"><${Table} headings=${["Started", "Players", "Mode", "Ending", "Rounds", "Verdicts"]}>
      ${lines.map((line) => html`<tr>
        <td class="whole"><a href=${linkTo({ match: line.id })}>${dateTime(line.started)}</a></td>
        <td><${Names} seats=${line.seats} /></td>
        <td class="whole">${modeName(line.mode)}</td>
        <td><${Status} status=${line.ending ?? "live"} /></td>
        <td>${line.rounds}</td>
        <td><${VerdictCounts} counts=${line.verdicts} /></td>
      </tr>`)}
    <//></div>
    <${Pager} first=${place.before && { ...place, before: "" }}
      next=${found.lines.length > PAGE_SIZE && { ...place, before: lines.at(-1)?.id }} />`;
}

/** @param {{ desk: Desk, place: Place }} props */
export const Search = ({ desk, place }) =>
  html`<${Heading} title="Matches" />
    <${Filters} key=${linkTo(place)} place=${place} />
    <${Loaded} load=${() => find(desk, place)} keys=${[place]}
      show=${(/** @type {Found} */ found) => html`<${Results} found=${found} place=${place} />`} />`;
