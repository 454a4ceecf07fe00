// What the player can keep, or dispute, of a finished match.
import { addressOf, download, json } from "../shared/api.js";
import { sentence } from "../shared/format.js";
import { Icon, Pending, VerdictBadge, useLoaded } from "../shared/ui.js";
import { html, useState } from "../vendor/preact.js";
import { Checks, saveReceipts } from "./checks.js";
import { DisputeDialog, Disputes, ownVerdicts } from "./dispute.js";

/** @import { Game } from "./game.js" */

/** @type {Partial<Record<Wire.VerdictKind, string>>} */
const MEANINGS = {
  unreported:
    "Unreported: this device was away or silent, so the referee ran the battle alone. It counts the same, and is no accusation.",
  mismatch: "Mismatch: a report differed from the referee's own run, which counted instead. You can dispute it.",
  out_of_bounds:
    "Out of bounds: a report was impossible, and the referee's own run counted instead. You can dispute it.",
};

/** What the referee holds on a finished match of this player's.
 * @param {{ game: Game, matchId: string, seed?: string }} props */
export function Papers({ game, matchId, seed }) {
  const [disputing, setDisputing] = useState(false);
  const path = `/api/me/matches/${matchId}`;
  const { value: receipt, error } = useLoaded(
    () => /** @type {Promise<Wire.Receipt>} */ (json(`${path}/receipt`, game.token)),
    [path],
  );
  // A last verdict can come after the result.
  const { value: verdicts = [] } = useLoaded(() => ownVerdicts(game, matchId), [path, game.state.verdicts.length]);
  const kinds = [...new Set(verdicts.map(({ verdict }) => verdict))];
  const exportMatch = () =>
    download(`${path}/export`, game.token).catch(({ message }) =>
      game.notify({ kind: "toast", tone: "bad", text: sentence(message) }),
    );
  if (!receipt) return html`<${Pending} error=${error} />`;
  return html`<section class="panel stack tight" aria-label="Receipt">
      <div class="row wrap">
        <b>Your battles</b>
        ${kinds.map((kind) => html`<${VerdictBadge} verdict=${kind} count=${verdicts.filter(({ verdict }) => verdict === kind).length} />`)}
        <span class="grow" />
        <a class="button" href="#match=${matchId}"><${Icon} name="play" />Watch again</a>
        <button onClick=${() => saveReceipts(game, matchId, receipt)}><${Icon} name="download" />Receipts</button>
        <button onClick=${exportMatch}><${Icon} name="download" />Match file</button>
        <button onClick=${() => setDisputing(true)}>Dispute</button>
      </div>
      ${kinds.map((kind) => MEANINGS[kind] && html`<p class="small muted">${MEANINGS[kind]}</p>`)}
      <${Checks} game=${game} matchId=${matchId} seal=${receipt} />
      <p class="small muted">Anyone can <a href=${addressOf("/verify")} target="_blank">check the match file against the receipts</a>, with no account.</p>
      <details class="small muted"><summary>The seal of this match's ${receipt.statement.records} records</summary>
        ${[
          ["Match", matchId],
          ["Log", receipt.statement.head],
          ["Key", receipt.signature.key],
          ["Seed", seed],
        ].map(([label, value]) => value && html`<p>${label} <code>${value}</code></p>`)}
      </details>
    </section>
    <${Disputes} game=${game} matchId=${matchId} />
    ${disputing && html`<${DisputeDialog} game=${game} matchId=${matchId} rounds=${Math.max(receipt.statement.rounds, verdicts.at(-1)?.round ?? 1)} onClose=${() => setDisputing(false)} />`}`;
}
