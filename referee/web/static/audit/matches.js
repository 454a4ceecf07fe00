// Finding matches.
import { dateTime, modeName } from "../shared/format.js";
import { VERDICT_TONES, withFields } from "../shared/ui.js";
import { html } from "../vendor/preact.js";
import { Choice } from "./forms.js";
import { Heading, Loaded, Paged, VerdictCounts, badge, date, playerLink, table } from "./parts.js";
import { goTo, linkTo, placeOfId } from "./place.js";

/** @import { ScreenProps } from "./parts.js" */

/** Local midnight, `later` days after a date. @param {string | undefined} day */
function midnight(day, later = 0) {
  const start = new Date(`${day}T00:00`);
  return day && Math.max(start.setDate(start.getDate() + later), 0);
}

/** Goes to what a pasted id names, or else to the place of the search.
 * @param {ScreenProps["api"]} api @param {string} text @param {object} search */
export async function goToIdOr(api, text, search) {
  const player = text.trim().toLowerCase();
  /** @type {Wire.FoundPlayer[]} */
  const found = /^p\w+\d\w*$/.test(player) ? await api.get("audit/players", { name: player }).catch(() => []) : [];
  goTo(placeOfId(text) ?? (found.some(({ id }) => id === player) ? { player } : { ...search }));
}

/** @param {Wire.MatchLine} line */
const seatsOf = ({ seats, liars }) =>
  html`<span class="row wrap">${seats.map(({ player, name }) => html`<span class="whole">
    ${player ? playerLink(player, name) : html`<bdi class="muted">${name}</bdi>`}
    ${player && liars.includes(player) && html` <span class="badge bad">Lied</span>`}
  </span>`)}</span>`;

/** @param {Wire.MatchLine[]} lines @param {string} empty */
export const matchTable = (lines, empty) =>
  table(lines, [
    ["Started", (line) => html`<a href=${linkTo({ match: line.id })}>${dateTime(line.started)}</a>`, "whole"],
    ["Players", seatsOf],
    ["Mode", (line) => modeName(line.mode), "whole"],
    ["Ending", (line) => badge(line.ending ?? "live")],
    ["Rounds", (line) => line.rounds],
    ["Audit", (line) => line.ending && html`<span title=${line.finding}>${badge(line.audit ?? "pending")}</span>`],
    ["Verdicts", (line) => Object.keys(line.verdicts).length > 0 && html`<${VerdictCounts} counts=${line.verdicts} />`],
  ], empty);

/** @param {ScreenProps} props */
function Filters({ api, place }) {
  const search = withFields((fields) => {
    const name = fields.name.trim();
    return goToIdOr(api, name, { ...fields, name, player: name === place.name ? place.player : "" });
  });
  return html`<form class="panel row wrap filters" role="search" onSubmit=${search}>
    <label class="field grow">Player <input name="name" type="search" placeholder="Part of a name, or any id" defaultValue=${place.name} /></label>
    <label class="field">From <input name="from" type="date" defaultValue=${place.from} /></label>
    <label class="field">To <input name="to" type="date" defaultValue=${place.to} /></label>
    <${Choice} label="Verdict" name="verdict" value=${place.verdict} options=${[["", "Any"], ...Object.keys(VERDICT_TONES)]} />
    <${Choice} label="Audit" name="audit" value=${place.audit} options=${[["", "Any"], "verified", "fault", "incomplete", "pending"]} />
    <button class="primary">Search</button>
    ${Object.keys(place).length > 0 && html`<a class="button" href="#">Clear</a>`}
  </form>`;
}

/** @param {ScreenProps & { player?: string }} props */
function Found({ api, place, player }) {
  const query = { player, verdict: place.verdict, audit: place.audit, since: midnight(place.from), until: midnight(place.to, 1) };
  const empty = Object.keys(place).length ? "No match fits this search." : "No match has been played yet.";
  return html`<${Paged} place=${place} by="before" load=${(/** @type {object} */ paging) => api.get("audit/matches", { ...query, ...paging })}
    show=${(/** @type {Wire.MatchLine[]} */ lines) => matchTable(lines, empty)} />`;
}

/** Names are not unique, so unless one player fits, the user is asked which. @param {ScreenProps} props */
export function Matches({ api, place }) {
  /** @param {Wire.FoundPlayer[]} players */
  function choose(players) {
    if (players.length === 1) return html`<${Found} api=${api} place=${place} player=${players[0].id} />`;
    return html`${players.length > 0 && html`<p>Several players fit. Which one?</p>`}
      <div class="panel">${table(players, [
        ["Player", ({ id, name }) => html`<a href=${linkTo({ ...place, name, player: id })}><bdi>${name}</bdi></a>`],
        ["First seen", ({ created }) => date(created)],
        ["Id", ({ id }) => html`<code>${id}</code>`],
      ], "No player has such a name or id.")}</div>`;
  }
  return html`<${Heading} title="Matches" />
    <${Filters} key=${linkTo(place)} api=${api} place=${place} />
    ${place.name && !place.player
      ? html`<${Loaded} load=${() => api.get("audit/players", { name: place.name })} keys=${[place]} show=${choose} />`
      : html`<${Found} api=${api} place=${place} player=${place.player} />`}`;
}
