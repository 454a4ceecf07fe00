// A fresh audit of one match: what it found, and which parts rest only on the operator's word.
import { plainDetail } from "../replay/facts.js";
import { listed, plural, sentence } from "../shared/format.js";
import { Icon } from "../shared/ui.js";
import { html } from "../vendor/preact.js";
import { path } from "./api.js";
import { Loaded, Panel, playerLink } from "./parts.js";
import { linkTo } from "./place.js";

const WORD = "the operator's word";

/** @param {Wire.Report} report @returns {[label: string, text: unknown][]} */
function proofOf({ seats, pack, seed, signed, publicLog, accusations }) {
  const nameOf = (/** @type {number | null} */ seat) => html`<bdi>${seats[seat ?? -1]?.name}</bdi>`;
  const numbers = (/** @type {number[]} */ some) => listed(some.map((seat) => `seat ${seat + 1}`));
  const leftOut = seed?.leftOut.length ? `; the share of ${numbers(seed.leftOut)} was left out` : "";
  /** @type {[string, unknown][]} */
  const rows = [
    ["Pack", pack && html`<code>${pack.hash.slice(0, 12)}</code>, ${pack.bundled ? "the bundled one" : "not the bundled one"}`],
    ["Seed", seed && (seed.nonces.length ? `Drawn with ${numbers(seed.nonces)}${leftOut}` : `No player had a part in it: ${WORD}${leftOut}`)],
    ["Public log", publicLog?.included ? `Entered${publicLog.late ? " after the fact" : ""}, at size ${publicLog.size}` : "Not all of it is under a checkpoint"],
  ];
  for (const each of signed.filter(({ seat }) => seats[seat]?.player)) {
    rows.push(["Intents", html`${nameOf(each.seat)}: ${each.key ? `${each.signed} of ${each.intents} signed` : `no key, so ${WORD}`}`]);
  }
  for (const { seat, round, proven } of accusations) {
    rows.push(["Accusation", html`${nameOf(seat)}, round ${round}: ${proven ? "proven by their own signature" : WORD}`]);
  }
  return rows.filter(([, text]) => text);
}

/** @param {{ report: Wire.Report }} props */
function Report({ report }) {
  const { match, seats, outcome, ok, rules, ending, key, coverage, notes, findings, unconfirmed } = report;
  const holds = ending ? "The record holds" : "The record holds so far";
  const hasLiesOnly = findings.length > 0 && findings.every(({ check }) => check === "lie");
  const fault = hasLiesOnly ? "A false report was believed" : "The record does not hold";
  const fails = outcome === "incomplete" ? "Incomplete: not all of it could be derived again" : fault;
  const tone = outcome === "incomplete" ? "gold" : "bad";
  return html`<p class="row finding ${ok ? "good" : tone}">
      <${Icon} name=${ok ? "check" : "close"} /><b>${ok ? holds : fails}</b>
    </p>
    ${[...findings, ...unconfirmed].map(({ check, seq, seat, message, battleId }) => {
      const { player, name } = seats[seat ?? -1] ?? {};
      return html`<p class=${tone}>
        <span class="badge">${check}${seq !== null && `, record ${seq}`}</span> ${player && html`${playerLink(player, name)}: `}
        ${sentence(plainDetail(message))} ${battleId && html`<a href=${linkTo({ match, battle: battleId })}>Replay</a>`}
      </p>`;
    })}
    <p class="muted">
      Read ${plural(coverage.records, "record")}, replayed ${coverage.inputsReplayed} of ${plural(coverage.inputs, "input")},
      and re-ran ${coverage.battlesRerun} of ${plural(coverage.battles, "battle")}. ${rules && `It was played by ${rules} of the rules.`}
    </p>
    ${!findings.length && html`<dl class="pairs small">${proofOf(report).map(([label, text]) => html`<dt>${label}</dt><dd>${text}</dd>`)}</dl>`}
    ${notes.map((note) => html`<p class="small muted">${sentence(note)}</p>`)}
    ${key && html`<p class="small muted">Sealed with the key <code>${key}</code></p>`}`;
}

/** @param {{ api: import("./api.js").ConsoleApi, match: string }} props */
export const AuditPanel = ({ api, match }) =>
  html`<${Panel} label="Audit">
    <${Loaded} load=${() => api.get(path`audit/matches/${match}/audit`)} keys=${[match]}
      show=${(/** @type {Wire.Report} */ report) => html`<${Report} report=${report} />`} />
  <//>`;
