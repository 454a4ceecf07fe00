// A battle's replay, beside the claims and evidence about it.
import { BattleView, UnitInspector } from "../battle/view.js";
import { sentence } from "../shared/format.js";
import { Facts, Icon, Names, VerdictBadge } from "../shared/ui.js";
import { html, useLayoutEffect, useMemo, useState } from "../vendor/preact.js";
import { ClaimsPlot, Evidence } from "./claims.js";
import { Heading, Loaded, LoadedMatch, accuses, fieldName } from "./parts.js";
import { linkTo } from "./place.js";
import { Controls, Transport } from "./transport.js";

/** @import { Desk } from "./desk.js" */
/** @import { Place } from "./place.js" */
/** @typedef {Awaited<ReturnType<Desk["battle"]>>} Opened */

/** Evidence names a unit as "archer (unit 3)". @param {string | null | undefined} unit */
function idOf(unit) {
  const found = /unit (\d+)\)?$/.exec(unit ?? "");
  return found && Number(found[1]);
}

/** @param {{ match: Wire.MatchView, battles: Wire.BattleLine[], linked?: boolean }} props */
export const Accusations = ({ match, battles, linked }) =>
  battles.flatMap(({ verdicts }) => verdicts.filter(accuses)).map(({ seat, verdict, round, detail, battleId }) =>
    html`<p class="panel row accusation" role="note">
      <${VerdictBadge} verdict=${verdict} />
      <span class="grow"><b><bdi>${match.header.seats[seat ?? -1]?.name}</bdi>, round ${round}.</b> ${sentence(detail)}</span>
      ${linked && html`<a href=${linkTo({ match: match.id, battle: battleId })}>See the evidence</a>`}
    </p>`);

/** @param {{ view: Wire.BattleView }} props */
function Outcome({ view: { battle, result: { counters }, simId } }) {
  const boss = battle.kind === "boss" ? [["Leader damage", counters.bossDmg], ["Life lost", counters.lifeLost]] : [];
  return html`<div class="stack tight">
    <h3>How it ended</h3>
    <${Facts} rows=${[["Defeated", `${counters.killed}/${counters.total}`], ["Leaks", counters.leaks], ...boss]} />
    <p class="small muted">On the match's own kernel, <code>${simId.slice(0, 12)}</code></p>
    <p class="small muted keys">
      <span><kbd>K</kbd> play or pause</span><span><kbd>D</kbd> divergence</span>
      <span><kbd>J</kbd> <kbd>L</kbd> step a second</span><span><kbd>,</kbd> <kbd>.</kbd> step a tick</span>
    </p>
  </div>`;
}

/** Opens at `tick`, or else at the first divergence. @param {Opened & { match: Wire.MatchView, tick?: string }} props */
function Viewer({ match, view, playback, tick }) {
  const { battle, firstDivergence } = view;
  const transport = useMemo(() => new Transport(view.result.tick), [view]);
  const [selected, select] = useState(/** @type {number | null} */ (null));

  /** @param {string | null | undefined} unit @param {number} at */
  function show(unit, at) {
    transport.seek(at);
    select(idOf(unit));
  }

  const suspect = battle.verdicts.flatMap(({ evidence }) => evidence)[0]?.unit;
  const diverge = firstDivergence === null ? undefined : () => show(suspect, firstDivergence);
  useLayoutEffect(() => (tick ? transport.seek(Number(tick) || 0) : diverge?.()), [transport, tick]);
  const linkAt = (/** @type {number} */ tick) => linkTo({ match: match.id, battle: battle.battleId, tick });
  return html`<section class="panel viewer" aria-label="Replay">
      <div class="stage"><${BattleView} playback=${playback} clock=${transport.now} selected=${selected} onSelect=${select} /></div>
      <aside class="stack">
        ${selected === null
          ? html`<p class="muted">Select a unit on the map to inspect it.</p>`
          : html`<${UnitInspector} playback=${playback} id=${selected} />`}
        <${Outcome} view=${view} />
      </aside>
      <${Controls} transport=${transport} onDivergence=${diverge} linkAt=${linkAt} />
    </section>
    <div class="halves">
      <${ClaimsPlot} view=${view} transport=${transport} />
      <${Evidence} view=${view} seats=${match.header.seats} onUnit=${show} />
    </div>`;
}

/** @param {{ desk: Desk, match: Wire.MatchView, id: string, tick?: string }} props */
export const Replay = ({ desk, match, id, tick }) =>
  html`<${Accusations} match=${match} battles=${match.battles.filter(({ battleId }) => battleId === id)} />
    <${Loaded} load=${() => desk.battle(match.id, id)} keys=${[match.id, id]}
      show=${(/** @type {Opened} */ opened) => html`<${Viewer} ...${opened} match=${match} tick=${tick} />`} />`;

/** @param {{ desk: Desk, place: Place & { match: string, battle: string } }} props */
export function BattleScreen({ desk, place }) {
  /** @param {Wire.MatchView} match */
  function show(match) {
    const battle = match.battles.find(({ battleId }) => battleId === place.battle);
    return html`<${Heading} title=${battle ? `${fieldName(battle)} of round ${battle.round}` : "Battle"}>
        <span class="muted"><${Names} seats=${battle?.seats.map((seat) => match.header.seats[seat]) ?? []} /></span>
        <span class="row grow">${battle?.verdicts.map((each) => !accuses(each) && html`<${VerdictBadge} verdict=${each.verdict} />`)}</span>
        <a class="button" href=${linkTo({ match: match.id })}><${Icon} name="left" />The match</a>
      <//>
      <${Replay} desk=${desk} match=${match} id=${place.battle} tick=${place.tick} />`;
  }
  return html`<${LoadedMatch} desk=${desk} id=${place.match} show=${show} />`;
}
