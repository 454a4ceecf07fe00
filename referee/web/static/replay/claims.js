// What clients claimed of a battle, against what the referee's re-run gives.
import { useTicking } from "../shared/ui.js";
import { html, useState } from "../vendor/preact.js";
import { Chart } from "./chart.js";
import { Differences } from "./facts.js";
import { REDRAW_MS } from "./transport.js";

/** @import { Rule, Series } from "./chart.js" */
/** @import { Transport } from "./transport.js" */
/** @typedef {"killed" | "leaks" | "bossDmg" | "lifeLost"} Counter */

/** @type {[Counter, string][]} */
const COUNTERS = [["killed", "Defeated"], ["leaks", "Leaks"], ["bossDmg", "Leader damage"], ["lifeLost", "Life lost"]];

/** @param {Wire.ClaimedPoint} claim */
const isFalse = ({ failed, differences }) => failed || differences.length > 0;

/** The counters of this kind of field, and the first that was misreported. @param {Wire.BattleView} view */
function countersOf({ battle, claimed }) {
  const offered = battle.kind === "boss" ? COUNTERS : COUNTERS.slice(0, 2);
  const wrong = claimed.flatMap(({ differences }) => differences.map(({ field }) => field));
  return { offered, telling: offered.find(([key]) => wrong.includes(key))?.[0] };
}

/** @param {{ view: Wire.BattleView, transport: Transport }} props */
export function ClaimsPlot({ view, transport }) {
  useTicking(REDRAW_MS);
  const { offered, telling } = countersOf(view);
  const [counter, setCounter] = useState(telling ?? (view.battle.kind === "boss" ? "bossDmg" : "killed"));
  /** @param {Wire.Point[]} points @returns {Series["points"]} */
  const plotted = (points) => points.map(({ tick, counters }) => [tick, counters[counter]]);
  /** @type {Series[]} */
  const series = [
    { name: "Referee", colour: "var(--info)", style: "steps", points: [[0, 0], ...plotted(view.actual)] },
    { name: "Claimed, true", colour: "var(--good)", style: "rings", points: plotted(view.claimed.filter((each) => !isFalse(each))) },
    { name: "Claimed, at fault", colour: "var(--bad)", style: "rings", points: plotted(view.claimed.filter(isFalse)) },
  ];
  /** @type {Rule[]} */
  const rules = [{ x: transport.tick, tone: "gold" }];
  if (view.firstDivergence !== null) rules.push({ x: view.firstDivergence, tone: "bad", label: `First divergence, tick ${view.firstDivergence}` });
  return html`<section class="panel stack tight" aria-label="Claimed against actual">
    <header class="row wrap">
      <h2 class="grow">Claimed against actual</h2>
      ${offered.map(([key, label]) => html`<button aria-pressed=${key === counter} onClick=${() => setCounter(key)}>${label}</button>`)}
    </header>
    <${Chart} label="Claimed and actual counts, by tick" unit="tick" rules=${rules}
      series=${series.filter(({ points }) => points.length)} onPick=${(/** @type {number} */ tick) => transport.seek(tick)} />
  </section>`;
}

/** @param {{ view: Wire.BattleView, seats: Wire.Seat[], onUnit: (unit: string, tick: number) => void }} props */
export function Evidence({ view: { battle, claimed }, seats, onUnit }) {
  const states = battle.verdicts.map(({ seat, evidenceTick, evidence }) => ({ what: "Battle state", seat, tick: evidenceTick, rows: evidence }));
  const firstLies = claimed.filter((claim) => claim === claimed.find((each) => each.seat === claim.seat && each.differences.length));
  const reports = firstLies.map(({ seat, tick, differences }) => ({ what: "Report", seat, tick, rows: differences }));
  const exhibits = [...states, ...reports].filter(({ rows }) => rows.length);
  const nothing = claimed.length ? "Every logged report equals the re-run." : "No client's report was logged for this battle.";
  return html`<section class="panel stack" aria-label="Evidence"><h2>Evidence</h2><div class="stack exhibits">
    ${exhibits.map(({ what, seat, tick, rows }) => html`<div>
      <p class="small muted">${what} from <bdi>${seats[seat ?? -1]?.name}</bdi>, at tick ${tick}</p>
      <${Differences} rows=${rows} onUnit=${(/** @type {string} */ unit) => onUnit(unit, tick ?? 0)} />
    </div>`)}
    ${!exhibits.length && html`<p class="muted">${nothing}</p>`}
  </div></section>`;
}
