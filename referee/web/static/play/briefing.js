// What the match has in store, and the vote for another opening.
import { framed } from "../battle/ground.js";
import { MapFrame } from "../battle/view.js";
import { ENEMY_LOOKS } from "../shared/art.js";
import { EnemyIcon } from "../shared/ui.js";
import { html, useMemo } from "../vendor/preact.js";
import { EnemyCard } from "./details.js";
import { ReadyButton } from "./controls.js";
import { BondTags, switchedOff } from "./pieces.js";
import { namesOf } from "./team.js";
import { Caveats } from "./texts.js";

/** @typedef {{ game: import("./game.js").Game, match: Wire.PublicView }} Props */

/** @param {Props} props */
export function Opening({ game: { pack }, match }) {
  const stage = pack.stages[match.stageId];
  const devices = (stage.devices ?? []).filter(({ hidden }) => !hidden);
  const ground = useMemo(
    () => framed({ rows: stage.tiles, origin: [0, 0], devices }, pack.match.geometry.board),
    [stage],
  );
  const leader = (/** @type {string} */ id) =>
    html`<${EnemyCard} enemy=${pack.enemies[pack.leaders[id].enemy]} /><${Caveats} entry=${pack.leaders[id]} />`;
  const bonds = (/** @type {string} */ title, /** @type {string[]} */ ids) =>
    ids.length > 0 && html`<h3>${title}</h3><${BondTags} pack=${pack} ids=${ids} />`;
  return html`<div class="opening scrolls">
    <section class="panel stack tight wide"><h3>Stage: ${stage.name}</h3><div class="stage-map"><${MapFrame} ground=${ground} /></div></section>
    <section class="panel stack tight leaders">
      <h3>Leader, in round ${match.bossRound}</h3>${leader(match.bossId)}
      ${match.hiddenBossId && html`<h3>Hidden core, for the strongest teams</h3>${leader(match.hiddenBossId)}`}
    </section>
    <section class="panel stack tight"><h3>Expect</h3>
      <p class="row wrap types">${match.enemyTypes.map((type) => html`<span><${EnemyIcon} enemy=${{ type }} /> ${ENEMY_LOOKS[type].name}</span>`)}</p>
      ${match.bannedOperators.length > 0 && html`<p class="small muted">Not in the shop: ${match.bannedOperators.map((id) => pack.operators[id]?.name).join(", ")}</p>`}
    </section>
    <section class="panel stack tight">
      ${bonds("Bonds switched off", switchedOff(match))}${bonds("Bonds short of members", match.drawnDisabledBonds)}
      ${!match.disabledBonds.length && html`<h3>Bonds</h3><p class="muted">All are in play.</p>`}
    </section>
  </div>`;
}

/** @param {Props & { vote: Wire.VoteView }} props */
function Vote({ game, match, vote: { voteId, waiting } }) {
  const answer = (/** @type {boolean} */ agree) => game.ask({ t: "g.rerollVote", voteId, agree });
  if (!waiting.includes(game.playerId ?? "")) {
    return html`<span class="gold">Reroll: waiting for ${namesOf(match, waiting)}</span><button key="cancel" onClick=${() => answer(false)}>Cancel</button>`;
  }
  return html`<span class="gold">Draw another opening?</span>
    <button class="primary" onClick=${() => answer(true)}>Agree</button><button onClick=${() => answer(false)}>Refuse</button>`;
}

/** @param {Props} props */
export function Briefing({ game, match }) {
  const { me } = game.state;
  return html`<section class="sheet">
    <${Opening} game=${game} match=${match} />
    ${
      me &&
      html`<footer class="row wrap">
      <button onClick=${() => game.set({ dialog: "loadout" })}>Loadout</button>
      ${
        match.vote
          ? html`<${Vote} game=${game} match=${match} vote=${match.vote} />`
          : match.hostId === game.playerId &&
            html`<button onClick=${() => game.ask({ t: "g.reroll", revision: match.revision })}>Reroll the opening</button>`
      }
      <span class="grow" />
      <${ReadyButton} ready=${me.ready} disabled=${!!match.vote} onClick=${() => game.ask({ t: "g.infoReady", ready: !me.ready })} />
    </footer>`
    }
  </section>`;
}
