// What this device's checks of the server found, and the receipts that back them.
import { isGenuine } from "../client/index.js";
import { addressOf, save } from "../shared/api.js";
import { plural } from "../shared/format.js";
import { Dialog, Icon } from "../shared/ui.js";
import { html, useMemo } from "../vendor/preact.js";

/** @import { Game } from "./game.js" */

/** @param {Game} game @param {string} matchId @param {Wire.Receipt} [seal] as the server gives it now */
export function saveReceipts(game, matchId, seal) {
  const { receipts } = game.client.proofs.kept.of(matchId);
  const isNew = seal && !receipts.some(({ signature }) => signature.value === seal.signature.value);
  save(JSON.stringify(isNew ? [...receipts, seal] : receipts, null, 2), `${matchId}.receipts.json`);
}

/** @param {{ game: Game }} props */
export function Failures({ game }) {
  const { failures } = game;
  const matchIds = new Set(failures.map(({ matchId }) => matchId).filter(Boolean));
  return html`<${Dialog} title="The server failed a check" onClose=${() => game.dismissFailures()}>
    ${failures.map(({ text }) => html`<p class="bad" role="alert">${text}</p>`)}
    <p>An honest server never does this. You can play on, but do not rely on its record. The receipts that it signed
      ${" "}are your evidence: anyone can <a href=${addressOf("/verify")} target="_blank">check them against the match's file</a>.</p>
    ${[...matchIds].map((id) => html`<button class="primary" onClick=${() => saveReceipts(game, id)}><${Icon} name="download" />Save the receipts of ${id}</button>`)}
  <//>`;
}

/** @param {{ game: Game, matchId: string, seal: Wire.Receipt }} props */
export function Checks({ game, matchId, seal }) {
  const { receipts, findings, isChecked } = game.client.proofs.kept.of(matchId);
  const isSigned = useMemo(() => isGenuine(seal) && seal.statement.match === matchId, [seal]);
  const { records, head } = seal.statement;
  const isContradicted = receipts.some(
    ({ statement }) =>
      statement.records > records ||
      ((statement.records === records || "ending" in statement) && statement.head !== head),
  );
  const failures = [
    !isSigned && "The server's signature on this match's seal is false.",
    isContradicted && "The seal that the server gives now contradicts a receipt that it signed before.",
    ...findings.filter(({ kind }) => kind === "failure").map(({ text }) => text),
  ].filter(Boolean);
  const passed = isChecked
    ? `This device checked the seed, the seal and ${plural(receipts.length - 1, "earlier receipt")}, and they hold.`
    : "The seal is signed. This device did not follow the match to its end, so it has not checked the seed.";
  return html`<div class="small" role="group" aria-label="Checks">
    ${failures.length ? failures.map((text) => html`<p class="bad" role="alert">${text}</p>`) : html`<p class=${isChecked ? "good" : "muted"}>${passed}</p>`}
    ${findings.map(({ kind, text }) => kind === "notice" && html`<p class="muted">${text}</p>`)}
  </div>`;
}

/** Also those of a match that the server no longer lists. @param {{ game: Game }} props */
export function KeptReceipts({ game }) {
  const { matchIds } = game.client.proofs.kept;
  if (!matchIds.length) return null;
  return html`<details class="small muted"><summary>This device keeps the receipts of ${plural(matchIds.length, "match", "matches")}</summary>
    ${matchIds.toReversed().map((id) => html`<button class="quiet info" onClick=${() => saveReceipts(game, id)}><${Icon} name="download" /><code>${id}</code></button>`)}
  </details>`;
}
