// A match round by round: life, battles and verdicts, and on request what everyone did.
import { minutes, words } from "../shared/format.js";
import { Icon, Names, VerdictBadge } from "../shared/ui.js";
import { html, useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { accuses } from "./parts.js";
import { linkTo } from "./place.js";

/** Where `words` would not do. @type {Record<string, string>} */
const PHASE_NAMES = { INFO_CHECK: "Briefing", SP_DRAFT: "Card draft", PREP: "Preparation", SETTLE: "Settlement" };

/** @param {string} phase */
export const phaseName = (phase) => PHASE_NAMES[phase] ?? words(phase);

/** The last state of each round, from round 0, the opening. @param {Wire.MatchView} match */
export const roundEnds = ({ phases }) => phases.filter(({ round }, index) => phases[index + 1]?.round !== round);

/** @param {{ match: Wire.MatchView, battle: Wire.BattleLine, seat?: number }} props `seat` has a column of its own */
function BattleLink({ match, battle, seat }) {
  const { outcome, verdicts } = battle;
  if (!outcome) return html`<span class="muted">Not finished</span>`;
  const seats = battle.seats.flatMap((each) => match.header.seats[each] ?? []);
  const summary = `${outcome.killed} of ${outcome.total} defeated, ${outcome.leaks} leaked`;
  return html`<a class="battle-link ${seat === undefined && "shared"} ${verdicts.some(accuses) && "accused"}" title=${summary}
    href=${linkTo({ match: match.id, battle: battle.battleId })}>
    <${Icon} name="play" />
    ${seat === undefined && html`<span>${words(battle.kind ?? "battle")}: <${Names} seats=${seats} /></span>`}
    ${verdicts.map(({ verdict }) => html`<${VerdictBadge} verdict=${verdict} />`)}
  </a>`;
}

/** @param {{ match: Wire.MatchView, round: number, seat: string }} props */
function Log({ match, round, seat }) {
  const inputs = match.inputs.filter(({ input }) => !seat || input.seat === Number(seat));
  const lines = [...match.phases, ...inputs].filter((line) => line.round === round).sort((a, b) => a.seq - b.seq);
  return html`<ol class="log" aria-label="Round ${round}">${lines.map((line) => {
    const time = html`<time title="Record ${line.seq}">${minutes(Math.floor(line.at / 1000))}</time>`;
    if ("phase" in line) return html`<li class="phase">${time}<span>${phaseName(line.phase)}</span></li>`;
    const who = match.header.seats[line.input.seat];
    const what = line.text ?? html`<code>${JSON.stringify(line.input.intent ?? line.input)}</code>`;
    return html`<li>${time}<span class=${who ? "" : "muted"}>${who && html`<b><bdi>${who.name}</bdi></b> `}${what}</span></li>`;
  })}</ol>`;
}

/** @param {{ match: Wire.MatchView, end: Wire.PhaseLine, before?: Wire.PhaseLine, seat: string, linked: boolean }} props */
function Round({ match, end: { round, lp, teamLp }, before, seat, linked }) {
  const [isOpen, setOpen] = useState(linked);
  const row = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    if (!linked) return;
    setOpen(true);
    row.current?.scrollIntoView();
  }, [linked]);
  const battles = match.battles.filter((battle) => battle.round === round);
  const isOwn = (/** @type {Wire.BattleLine} */ { kind, seats }) => kind === "normal" && seats.length === 1;
  const showsLife = round > 0 && teamLp === null;
  return html`<tr ref=${row}>
      <td class="whole"><button class="quiet" aria-expanded=${isOpen} onClick=${() => setOpen(!isOpen)}>
        <${Icon} name=${isOpen ? "down" : "right"} />${round ? `Round ${round}` : "Opening"}
      </button></td>
      ${lp.map((life, each) => html`<td data-label=${round > 0 && match.header.seats[each]?.name}><div class="row">
        ${showsLife && html`<span class="life ${life < (before?.lp[each] ?? 0) ? "bad" : "muted"}"><${Icon} name="heart" /> ${life}</span>`}
        ${battles.filter((battle) => isOwn(battle) && battle.seats[0] === each)
          .map((battle) => html`<${BattleLink} match=${match} battle=${battle} seat=${each} />`)}
      </div></td>`)}
      <td data-label="Team"><div class="row wrap">
        ${teamLp !== null && html`<span class="life"><${Icon} name="heart" /> ${teamLp}</span>`}
        ${battles.filter((battle) => !isOwn(battle)).map((battle) => html`<${BattleLink} match=${match} battle=${battle} />`)}
      </div></td>
    </tr>
    ${isOpen && html`<tr><td colspan=${lp.length + 2}><${Log} match=${match} round=${round} seat=${seat} /></td></tr>`}`;
}

/** @param {{ match: Wire.MatchView, opened: number }} props */
export function Timeline({ match, opened }) {
  const [seat, setSeat] = useState("");
  const names = match.header.seats.map(({ name }) => name);
  const ends = roundEnds(match);
  return html`<section class="panel stack timeline" aria-label="Timeline">
    <header class="row wrap">
      <h2>Timeline</h2>
      <span class="muted small grow">Open a round for its intents, or a battle for its replay.</span>
      <label class="row muted">Intents of <select onChange=${(/** @type {any} */ event) => setSeat(event.target.value)}>
        <option value="">Everyone</option>
        ${names.map((name, each) => html`<option value=${each}>${name}</option>`)}
      </select></label>
    </header>
    <div class="scrolls"><table class="cards">
      <thead><tr>${["Round", ...names, "Team"].map((name) => html`<th scope="col"><bdi>${name}</bdi></th>`)}</tr></thead>
      <tbody>
        ${ends.map((end, index) => html`<${Round} match=${match} end=${end} before=${ends[index - 1]} seat=${seat} linked=${end.round === opened} />`)}
      </tbody>
    </table></div>
  </section>`;
}
