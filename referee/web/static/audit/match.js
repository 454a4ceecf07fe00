// One match: whether its record holds, who played, and how their life went.
import { dateTime, modeName, plural, sentence } from "../shared/format.js";
import { Icon } from "../shared/ui.js";
import { html } from "../vendor/preact.js";
import { Accusations } from "./battle.js";
import { Chart } from "./chart.js";
import { Failure, Heading, Loaded, LoadedMatch, Panel, Status, Table, VerdictCounts, useAction } from "./parts.js";
import { linkTo } from "./place.js";
import { Cases } from "./queue.js";
import { Timeline, roundEnds } from "./timeline.js";

/** @import { Desk } from "./desk.js" */
/** @import { Place } from "./place.js" */
/** @import { Series } from "./chart.js" */

const SEAT_COLOURS = ["var(--info)", "var(--gold)", "var(--good)", "#c79bff"];

/** @param {{ report: Wire.Report, match: string }} props */
function Audit({ report: { outcome, ok, rules, ending, key, coverage, notes, findings, unconfirmed }, match }) {
  const holds = ending ? "The record holds" : "The record holds so far";
  const fails = outcome === "incomplete" ? "Incomplete: not all of it could be derived again" : "The record does not hold";
  const tone = outcome === "incomplete" ? "gold" : "bad";
  return html`<p class="row finding ${ok ? "good" : tone}">
      <${Icon} name=${ok ? "check" : "close"} /><b>${ok ? holds : fails}</b>
    </p>
    ${[...findings, ...unconfirmed].map(({ check, seq, message, battleId }) => html`<p class=${tone}>
      <span class="badge">${check}${seq !== null && `, record ${seq}`}</span> ${sentence(message)} ${""}
      ${battleId && html`<a href=${linkTo({ match, battle: battleId })}>Replay</a>`}
    </p>`)}
    <p class="muted">
      Read ${plural(coverage.records, "record")}, replayed ${coverage.inputsReplayed} of ${plural(coverage.inputs, "input")},
      and re-ran ${coverage.battlesRerun} of ${plural(coverage.battles, "battle")}. ${rules && `It was played by ${rules} of the rules.`}
    </p>
    ${notes.map((note) => html`<p class="small muted">${sentence(note)}</p>`)}
    ${key && html`<p class="small muted">Sealed with the key <code>${key}</code></p>`}`;
}

/** @param {{ match: Wire.MatchView }} props */
function Seats({ match }) {
  const verdicts = match.battles.flatMap((battle) => battle.verdicts);
  return html`<${Table} headings=${["Player", "Verdicts"]}>${match.header.seats.map(({ player, name }, seat) => {
    /** @type {Record<string, number>} */
    const counts = {};
    for (const each of verdicts) if (each.seat === seat) counts[each.verdict] = (counts[each.verdict] ?? 0) + 1;
    return html`<tr>
      <td>${player ? html`<a href=${linkTo({ name, player })} title="Their matches"><bdi>${name}</bdi></a>` : html`<bdi>${name}</bdi>`}</td>
      <td>${player ? html`<${VerdictCounts} counts=${counts} />` : html`<span class="muted">A bot</span>`}</td>
    </tr>`;
  })}<//>`;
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

/** @param {{ desk: Desk, match: Wire.MatchView, place: Place }} props */
function Match({ desk, match, place }) {
  const { id, header, receipt } = match;
  const saving = useAction(() => desk.saveExport(id));
  const cases = (/** @type {Wire.Case[]} */ found) => found.length > 0 && html`<${Panel} label="Disputes"><${Cases} cases=${found} /><//>`;
  return html`<${Heading} title=${`Match in room ${header.room}`}>
      <${Status} status=${receipt?.statement.ending ?? "live"} />
      <span class="muted grow">${modeName(header.mode)} · ${dateTime(header.started)} · <code>${id}</code></span>
      <button disabled=${!receipt || saving.busy} title=${receipt ? undefined : "Once the match is over"} onClick=${saving.run}>
        <${Icon} name="download" />Export
      </button>
    <//>
    <${Failure} error=${saving.error} />
    <${Accusations} match=${match} battles=${match.battles} linked />
    <div class="thirds">
      <${Panel} label="Audit">
        <${Loaded} load=${() => desk.audit(id)} keys=${[id]} show=${(/** @type {Wire.Report} */ report) => html`<${Audit} report=${report} match=${id} />`} />
      <//>
      <${Panel} label="Players"><${Seats} match=${match} /><//>
      <${Panel} label="Life points"><${Life} match=${match} /><//>
    </div>
    <${Loaded} load=${() => desk.disputes({ match: id })} keys=${[id]} show=${cases} />
    <${Timeline} match=${match} opened=${Number(place.round)} />`;
}

/** @param {{ desk: Desk, place: Place & { match: string } }} props */
export const MatchScreen = ({ desk, place }) =>
  html`<${LoadedMatch} desk=${desk} id=${place.match}
    show=${(/** @type {Wire.MatchView} */ match) => html`<${Match} desk=${desk} match=${match} place=${place} />`} />`;
