// The lines under the top bar that stay for as long as they matter, and the log of them.
import { Dialog } from "../shared/ui.js";
import { html } from "../vendor/preact.js";
import { letGo } from "./handling.js";
import { LossLine, Losses, teamLossText } from "./life.js";

/** @typedef {{ game: import("./game.js").Game, match: Wire.PublicView }} Props */

/** @param {Props} props */
function Goal({ game: { pack, state }, match }) {
  const isHidden = match.round > match.bossRound;
  const { name } = pack.enemies[pack.leaders[(isHidden && match.hiddenBossId) || match.bossId].enemy];
  const life = match.players.length > 1 ? "the team's pooled life" : "your life";
  return html`<p class="goal"><b class="gold">${isHidden ? "Hidden core" : "New goal"}: bring down ${name}</b> before ${life} runs out.
    ${" "}Leaks, its abilities and overtime all drain it, with no cap.
    ${state.brief?.terrain.side === "bossRight" && !state.scouting && " Your board will be the right half, mirrored."}</p>`;
}

/** @param {Props} props */
export function Notes({ game, match }) {
  const { me, brief, scouting } = game.state;
  const loss = brief?.losses.at(-1);
  const { teamLoss } = match;
  const isBossPrep = match.round >= match.bossRound && !match.fields.length;
  const isRecent = loss && (!me?.alive || loss.round >= match.round - (match.fields.length ? 0 : 1));
  const waiting =
    match.phase === "PREP" && !scouting && (me?.personalChoice ? "card" : me?.shop.rewardOffer && "reward");
  function showOffer() {
    letGo(game);
    document.querySelector(".offer")?.setAttribute("open", "");
  }
  return html`<div class="notes" role="status">
    ${isRecent && html`<button class=${loss.lost ? "loss" : "spared"} title="What has happened" onClick=${() => game.set({ dialog: "log" })}><span><${LossLine} pack=${game.pack} loss=${loss} /></span></button>`}
    ${teamLoss && html`<p class="loss">${teamLoss.toEnemies + teamLoss.toOvertime ? teamLossText(teamLoss) : "Leaks, the leader's abilities and overtime after 0:00 drain the team's life."}</p>`}
    ${isBossPrep && html`<${Goal} game=${game} match=${match} />`}
    ${waiting && html`<button class="waiting" onClick=${showOffer}>A free ${waiting} is waiting</button>`}
  </div>`;
}

/** @param {{ game: import("./game.js").Game, onClose: () => void }} props */
export function Log({ game: { pack, state }, onClose }) {
  const losses = state.brief?.losses ?? [];
  return html`<${Dialog} title="What has happened" onClose=${onClose}>
    ${state.me && html`<h3>Your life</h3>${losses.length ? html`<${Losses} pack=${pack} losses=${losses} />` : html`<p class="muted">You have lost none.</p>`}`}
    <h3>In the room</h3>
    <ul class="stack tight">${state.news.length ? state.news.map((line) => html`<li>${line}</li>`) : html`<li class="muted">Nothing yet.</li>`}</ul>
  <//>`;
}
