// One match: whether its record holds, who played, and how their life went.
import { Chart } from "../replay/chart.js";
import { dateTime, modeName } from "../shared/format.js";
import { Icon } from "../shared/ui.js";
import { html } from "../vendor/preact.js";
import { Accusations, LoadedMatch } from "./battle.js";
import { disputeTable } from "./disputes.js";
import { useAction } from "./forms.js";
import { matchTable } from "./matches.js";
import { Failure, Heading, Loaded, Panel, VerdictCounts, badge, playerLink, table } from "./parts.js";
import { AuditPanel } from "./report.js";
import { Timeline, roundEnds } from "./timeline.js";

/** @import { Series } from "../replay/chart.js" */
/** @import { ApiError } from "../shared/api.js" */
/** @import { ScreenProps } from "./parts.js" */

const SEAT_COLOURS = ["var(--info)", "var(--gold)", "var(--good)", "#c79bff"];

/** @param {{ match: Wire.MatchView }} props */
function Seats({ match }) {
  const verdicts = match.battles.flatMap((battle) => battle.verdicts);
  /** @param {number} seat */
  function countsOf(seat) {
    /** @type {Record<string, number>} */
    const counts = {};
    for (const each of verdicts) if (each.seat === seat) counts[each.verdict] = (counts[each.verdict] ?? 0) + 1;
    return html`<${VerdictCounts} counts=${counts} />`;
  }
  return table([...match.header.seats.entries()], [
    ["Player", ([, { player, name }]) => (player ? playerLink(player, name) : html`<bdi>${name}</bdi>`)],
    ["Verdicts", ([seat, { player }]) => (player ? countsOf(seat) : html`<span class="muted">A bot</span>`)],
  ]);
}

/** Life after each round, and at 0 as round 1 began. @param {{ match: Wire.MatchView }} props */
function Life({ match }) {
  const start = match.phases.find(({ round }) => round === 1);
  if (!start) return html`<p class="empty">No round has been played.</p>`;
  const ends = [{ ...start, round: 0 }, ...roundEnds(match).slice(1)];
  const [apart, merged] = [ends.filter(({ teamLp }) => teamLp === null), ends.filter(({ teamLp }) => teamLp !== null)];
  /** @type {Series[]} */
  const series = match.header.seats.map(({ name }, seat) => (
    { name, colour: SEAT_COLOURS[seat], style: "dots", points: apart.map(({ round, lp }) => [round, lp[seat]]) }
  ));
  const pooled = match.phases.find(({ teamLp }) => teamLp !== null);
  if (pooled) {
    const points = [{ ...pooled, round: pooled.round - 1 }, ...merged].map(({ round, teamLp }) => /** @type {[number, number]} */ ([round, teamLp]));
    series.push({ name: "Team, once pooled", colour: "var(--text)", style: "dots", points });
  }
  return html`<${Chart} label="Life points after each round" unit="round" series=${series} />`;
}

/** @param {{ api: ScreenProps["api"], id: string }} props */
const Disputes = ({ api, id }) =>
  html`<${Loaded} load=${() => api.get("audit/disputes", { match: id })} keys=${[id]}
    show=${(/** @type {Wire.DisputeLine[]} */ lines) => lines.length > 0 && html`<${Panel} label="Disputes">${disputeTable(lines, "")}<//>`} />`;

/** @param {ScreenProps & { match: Wire.MatchView }} props */
function Match({ api, match, place }) {
  const { id, header, receipt } = match;
  const saving = useAction(() => api.saveExport(id));
  return html`<${Heading} title=${`Match in room ${header.room}`}>
      ${badge(receipt?.statement.ending ?? "live")}
      <span class="muted grow">${modeName(header.mode)} · ${dateTime(header.started)} · <code>${id}</code></span>
      <button disabled=${!receipt || saving.busy} title=${receipt ? undefined : "Once the match is over"} onClick=${saving.run}>
        <${Icon} name="download" />Export
      </button>
    <//>
    <${Failure} error=${saving.error} />
    <${Accusations} match=${match} battles=${match.battles} linked />
    <div class="thirds">
      <${AuditPanel} api=${api} match=${id} />
      <${Panel} label="Players"><${Seats} match=${match} /><//>
      <${Panel} label="Life points"><${Life} match=${match} /><//>
    </div>
    <${Disputes} api=${api} id=${id} />
    <${Timeline} match=${match} opened=${Number(place.round)} />`;
}

/** For a match of whose log not even the header can be read. @param {{ api: ScreenProps["api"], id: string }} props */
const Unreadable = ({ api, id }) =>
  html`<${Heading} title="Match">${badge("damaged")}<code class="muted">${id}</code><//>
    <${AuditPanel} api=${api} match=${id} />
    <${Loaded} load=${() => api.get("audit/matches", { id: id.toLowerCase() })} keys=${[id]}
      show=${(/** @type {Wire.MatchLine[]} */ lines) => html`<${Panel} label="As the list of matches has it">${matchTable(lines, "It is not listed.")}<//>`} />
    <${Disputes} api=${api} id=${id} />`;

/** @param {ScreenProps} props */
export const MatchScreen = ({ api, place }) =>
  html`<${LoadedMatch} api=${api} id=${place.match}
    show=${(/** @type {Wire.MatchView} */ match) => html`<${Match} api=${api} match=${match} place=${place} />`}
    failed=${(/** @type {ApiError} */ error) => error.code === "DAMAGED" && html`<${Unreadable} api=${api} id=${place.match} />`} />`;
