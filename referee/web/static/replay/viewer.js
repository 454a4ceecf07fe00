// A finished battle's replay, beside the claims and evidence about it. It knows of no token and no address.
import { Playback } from "../battle/playback.js";
import { BattleView, UnitInspector } from "../battle/view.js";
import { Facts } from "../shared/ui.js";
import { html, useLayoutEffect, useMemo, useState } from "../vendor/preact.js";
import { ClaimsPlot, Evidence } from "./claims.js";
import { Controls, Transport } from "./transport.js";

/** @typedef {{ view: Wire.BattleView, playback: Playback }} OpenedBattle */
/** As an address holds it. @typedef {{ tick?: string | number, unit?: string | number | null }} Moment */

/** @param {Wire.BattleView} view @param {Parameters<typeof Playback.open>[0]} kernel @param {Wire.Pack} pack
 * @returns {Promise<OpenedBattle>} */
export async function openBattle(view, kernel, pack) {
  const playback = await Playback.open(kernel, view.state, view.spec, pack);
  playback.end = view.result.tick;
  return { view, playback };
}

/** Evidence names a unit as "archer (unit 3)". @param {string | null | undefined} unit */
function idOf(unit) {
  const found = /unit (\d+)\)?$/.exec(unit ?? "");
  return found && Number(found[1]);
}

/** @param {{ view: Wire.BattleView }} props */
function Outcome({ view: { battle, result: { counters }, simId, firstDivergence } }) {
  const boss = battle.kind === "boss" ? [["Leader damage", counters.bossDmg], ["Life lost", counters.lifeLost]] : [];
  return html`<div class="stack tight">
    <h3>How it ended</h3>
    <${Facts} rows=${[["Defeated", `${counters.killed}/${counters.total}`], ["Leaks", counters.leaks], ...boss]} />
    <p class="small muted">On the match's own kernel, <code>${simId.slice(0, 12)}</code></p>
    <p class="small muted replay-keys">
      <span><kbd>K</kbd> play or pause</span>${firstDivergence !== null && html`<span><kbd>D</kbd> divergence</span>`}
      <span><kbd>J</kbd> <kbd>L</kbd> step a second</span><span><kbd>,</kbd> <kbd>.</kbd> step a tick</span>
    </p>
  </div>`;
}

/** It goes to each new `moment`, or without a tick to the first divergence. `onMoment` is told where it rests,
 * and `linkTo` gives the whole address of a moment. Without `seats` it shows no claims and no evidence.
 * @param {OpenedBattle & { seats?: Wire.Seat[], moment: Moment, linkTo?: (moment: Moment) => string,
 *   onMoment?: (moment: Moment) => void }} props */
export function Viewer({ view, playback, seats, moment, linkTo, onMoment }) {
  const { battle, firstDivergence } = view;
  const transport = useMemo(() => new Transport(view.result.tick), [view]);
  const [selected, select] = useState(/** @type {number | null} */ (null));

  /** @param {number | null} unit @param {number} tick */
  function show(unit, tick) {
    transport.seek(tick);
    select(unit);
  }

  const caught = battle.verdicts.find(({ evidence }) => evidence.length);
  const diverge = firstDivergence === null
    ? undefined
    : () => show(idOf(caught?.evidence[0].unit), caught?.evidenceTick ?? firstDivergence);
  useLayoutEffect(() => {
    if (moment.tick === undefined) diverge?.();
    else show(/^\d+$/.test(String(moment.unit)) ? Number(moment.unit) : null, Number(moment.tick) || 0);
  }, [transport, moment]);
  return html`<section class="panel viewer" aria-label="Replay">
      <div><${BattleView} playback=${playback} clock=${transport.now} selected=${selected} onSelect=${select} /></div>
      <aside class="stack">
        ${selected === null
          ? html`<p class="muted">Select a unit on the map to inspect it.</p>`
          : html`<${UnitInspector} playback=${playback} id=${selected} />`}
        <${Outcome} view=${view} />
      </aside>
      <${Controls} transport=${transport} unit=${selected} onDivergence=${diverge} linkTo=${linkTo} onMoment=${onMoment} />
    </section>
    ${seats && html`<div class="replay-proof">
      <${ClaimsPlot} view=${view} transport=${transport} />
      <${Evidence} view=${view} seats=${seats} onUnit=${(/** @type {string} */ unit, /** @type {number} */ tick) => show(idOf(unit), tick)} />
    </div>`}`;
}
