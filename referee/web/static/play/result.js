// How a match ended, with its receipt.
import { download, json, save } from "../shared/api.js";
import { compact, plural, sentence, words } from "../shared/format.js";
import { Icon, VerdictBadge, useLoaded } from "../shared/ui.js";
import { html, useState } from "../vendor/preact.js";
import { DisputeDialog, Disputes, ownVerdicts } from "./dispute.js";
import { Token, lookOf } from "./pieces.js";

/** @import { Game } from "./game.js" */

/** @type {Record<Wire.PhasesEndReason, string>} */
const HEADLINES = {
  victory: "Victory",
  defeat: "Defeat",
  eliminated: "Overrun",
  abandoned: "Abandoned",
  error: "Stopped by a server error",
};

/** The server sends the last result again on every resume. @param {Wire.ResultView} result */
export const isUnseen = ({ matchId }) => localStorage.getItem("seenResult") !== matchId;

/** @param {{ pack: Wire.Pack, row: Wire.ResultRow, isOwn: boolean }} props */
const Standing = ({ pack, row, isOwn }) =>
  html`<tr class=${isOwn ? "own" : ""}>
    <td><b><bdi>${row.name}</bdi></b>
      <p class="small ${row.title ? "gold" : "muted"}" title=${row.title?.text}>
        ${[row.title?.name, row.left ? "Left" : row.eliminatedRound && `Fell in round ${row.eliminatedRound}`].filter(Boolean).join(" · ")}
      </p>
    </td>
    <td><div class="lineup">${row.lineup
      .filter(({ kind }) => kind === "operator")
      .map((piece) => {
        const look = lookOf(pack, piece, row.fighters?.[piece.id]);
        return html`<span title=${look.name}><${Token} look=${look} piece=${{ elite: piece.elite }} /></span>`;
      })}</div></td>
    ${[row.stats.damage, row.stats.kills, row.stats.leaks, row.activatedLayers, row.trophies, row.reward].map((amount) => html`<td>${compact(amount)}</td>`)}
  </tr>`;

/** @param {{ game: Game, result: Wire.ResultView }} props */
export function Outcome({ game: { pack, playerId }, result }) {
  const facts = [
    `${plural(result.roundsPassed, "round")} passed`,
    words(result.difficulty),
    pack.stages[result.stageId]?.name,
    plural(Math.ceil(result.durationMs / 60_000), "minute"),
    result.hiddenReached && `Hidden core ${result.hiddenCleared ? "cleared" : "reached"}`,
  ];
  return html`<header class="outcome">
      <h1 class=${result.victory ? "gold" : "bad"}><${Icon} name="keep" /> ${HEADLINES[result.reason]}</h1>
      <p class="muted">${facts.filter(Boolean).join(" · ")}</p>
    </header>
    <div class="panel standings"><table>
      <thead><tr>${["Player", "Squad", "Damage", "Kills", "Leaks", "Layers", "Trophies", "Reward"].map((name) => html`<th>${name}</th>`)}</tr></thead>
      <tbody>${result.players.map((row) => html`<${Standing} pack=${pack} row=${row} isOwn=${row.playerId === playerId} />`)}</tbody>
    </table></div>`;
}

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
  if (!receipt) return error ? html`<p class="muted">${sentence(error.message)}</p>` : null;
  return html`<section class="panel stack tight" aria-label="Receipt">
      <div class="row wrap">
        <b>Your battles</b>
        ${kinds.map((kind) => html`<${VerdictBadge} verdict=${kind} count=${verdicts.filter(({ verdict }) => verdict === kind).length} />`)}
        <span class="grow" />
        <button onClick=${() => save(JSON.stringify(receipt, null, 2), `${matchId}.receipt.json`)}><${Icon} name="download" />Receipt</button>
        <button onClick=${exportMatch}><${Icon} name="download" />Match file</button>
        <button onClick=${() => setDisputing(true)}>Dispute</button>
      </div>
      <details class="small muted"><summary>The referee has signed this match's ${receipt.statement.records} records</summary>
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

/** @param {{ game: Game, result: Wire.ResultView }} props */
export function ResultScreen({ game, result }) {
  function dismiss() {
    localStorage.setItem("seenResult", result.matchId);
    game.set({ result: null });
  }
  const played = result.players.some(({ playerId }) => playerId === game.playerId);
  return html`<main class="centred"><div class="stack result">
    <${Outcome} game=${game} result=${result} />
    ${played && html`<${Papers} game=${game} matchId=${result.matchId} seed=${result.seed} />`}
    <button class="primary" onClick=${dismiss}>${game.state.room ? "Back to the room" : "Continue"}</button>
  </div></main>`;
}
