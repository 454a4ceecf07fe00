// What the referee and a client disagree on, in plain words.
import { html } from "../vendor/preact.js";

/** @type {Record<string, string>} */
const NAMES = {
  lpBefore: "Life before",
  lpAfter: "Life afterwards",
  fundsAfter: "Funds afterwards",
  pendingFundsBefore: "Funds due before",
  pendingFundsAfter: "Funds due afterwards",
  killed: "Enemies defeated",
  total: "Enemies in all",
  bossDmg: "Leader damage",
  tick: "Length in ticks",
  digest: "Hash of the state",
};

/** "stats.attack_speed" becomes "Attack speed". @param {string} field */
export function factName(field) {
  const name = field.replace(/^(stats|counters)\./, "");
  const parts = name.replace(/([a-z])([A-Z0-9])/g, "$1 $2").split(/[^A-Za-z0-9]+/).join(" ").trim().toLowerCase();
  return Object.hasOwn(NAMES, name) ? NAMES[name] : parts.charAt(0).toUpperCase() + parts.slice(1);
}

/** A verdict's detail. Release 0.1.0 wrote "486 here, 1459 there". @param {string} detail */
export const plainDetail = (detail) =>
  detail
    .replace(/(\S+) here, (\S+) there/, "referee $1, client $2")
    .replace(/([\w.[\]]+)(?=: referee )/, (field) => factName(field).toLowerCase());

/** @param {{ rows: Wire.Discrepancy[], claimant?: string, onUnit?: (unit: string) => void }} props */
export function Differences({ rows, claimant = "Client", onUnit }) {
  const hasUnits = rows.some(({ unit }) => unit);
  return html`<table class="differences">
    <thead><tr>${[...(hasUnits ? ["Unit"] : []), "Value", "Referee", claimant].map((heading) => html`<th scope="col">${heading}</th>`)}</tr></thead>
    <tbody>${rows.map(({ unit, field, actual, claimed }) => html`<tr>
      ${hasUnits && html`<td>${unit && onUnit ? html`<button class="link" onClick=${() => onUnit(unit)}>${unit}</button>` : unit}</td>`}
      <td title=${field}>${factName(field)}</td>
      <td>${actual ?? "–"}</td>
      <td class=${(claimed ?? actual) === actual ? "muted" : "bad"}><span dir="auto">${claimed ?? "–"}</span></td>
    </tr>`)}</tbody>
  </table>`;
}
