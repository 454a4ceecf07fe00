// Between battles: the board, the coming wave, and the choices that interrupt.
import { Dialog, Emphasis, EnemyIcon, Icon, Pending } from "../shared/ui.js";
import { html, useEffect } from "../vendor/preact.js";
import { Board, letteredGates } from "./board.js";
import { detailsOf, itemText } from "./details.js";
import { CardButton, CardDraft } from "./drafts.js";
import { equip, heldPiece, inspectable, letGo, ownPiece, scoutedId, select, shownFocus } from "./handling.js";
import { ownLook } from "./pieces.js";
import { Hand, Shop, Ware } from "./shop.js";

/** @import { Game } from "./game.js" */

const SCOUT_MS = 1500;
const STATS_DELAY_MS = 60;

/** Keeps the scouted board and the stat sheets fresh, as the server sends them only when asked.
 * @param {Game} game @param {string | undefined} playerId */
function useLookups(game, playerId) {
  const { me, scouted, selected, hovered } = game.state;
  useEffect(() => {
    if (!playerId) return;
    const scout = () => game.client.send({ t: "g.watch", fieldId: `n:${playerId}` });
    scout();
    const timer = setInterval(scout, SCOUT_MS);
    return () => clearInterval(timer);
  }, [playerId]);
  const isLooking = !!(selected ?? hovered);
  useEffect(() => {
    if (!isLooking) return;
    const timer = setTimeout(() => game.client.send({ t: "g.unitStats", playerId }), STATS_DELAY_MS);
    return () => clearTimeout(timer);
  }, [playerId ? scouted : me, isLooking]);
}

/** @param {{ game: Game, brief: Wire.BriefView }} props */
function Wave({ game, brief }) {
  const { near, far } = letteredGates(game.pack, brief);
  const groups = near.map(({ letter, entries }) => ({ name: `Gate ${letter}`, entries }));
  if (far.length) groups.push({ name: "On the far side", entries: far });
  return html`<h2>Next wave <span class="muted small">${brief.nextEnemies?.total} enemies</span></h2>
    <button class="quiet info enlarge" onClick=${() => select(game, { wave: true })}>Show all</button>
    ${groups.map(
      ({ name, entries }) => html`<div class="gate-list"><h3>${name}</h3>
      <ul>${entries.map(
        ({ enemy, count, delay, bounty }) => html`<li>
        <button class="foe" onClick=${inspectable(game, { enemy }).onClick} title=${game.pack.enemies[enemy].text?.replaceAll("**", "")}>
          <${EnemyIcon} enemy=${game.pack.enemies[enemy]} />
          <span class="clip grow">${game.pack.enemies[enemy].name}</span>
          ${bounty && html`<span class="gold" title="Bounty"><${Icon} name="coin" /></span>`}
          <span class="small muted" title="Game seconds until they come">${Math.round(delay)} s</span><b>×${count}</b>
        </button>
      </li>`,
      )}</ul></div>`,
    )}
    <p class="small muted legend"><i /> walkers' lane <i class="air" /> flyers' lane</p>`;
}

/** @param {{ game: Game, item: number, target: number }} props */
function Replacing({ game, item, target }) {
  const [coming, wearer] = [ownPiece(game, item), ownPiece(game, target)];
  if (!coming || !wearer) return null;
  return html`<${Dialog} title="${ownLook(game, wearer).name} has no free slot" onClose=${() => letGo(game)}>
    <p>Which item should ${ownLook(game, coming).name} replace? That one is destroyed.</p>
    ${wearer.items?.map(
      (worn) => html`<button class="card" onClick=${() => equip(game, item, target, worn.uid)}>
      <b>Replace ${ownLook(game, worn).name}${worn.elite && " ★"}</b><span class="small muted"><${Emphasis} text=${itemText(game.pack, worn)} /></span>
    </button>`,
    )}
  <//>`;
}

/** A private choice or a reward, over the board. It folds away, and makes way for a held piece: `Notes` then leads back to it.
 * @param {{ game: Game, me: Wire.PrivateView }} props */
function Offers({ game, me }) {
  const {
    personalChoice: choice,
    shop: { rewardOffer: offer },
  } = me;
  if (choice) {
    return html`<details class="offer panel" open key=${choice.id}><summary>Choose a card</summary>
      <div class="cards">${choice.cards.map(
        (view) =>
          html`<${CardButton} game=${game} view=${view} onClick=${() => game.ask({ t: "g.choice", idx: view.idx, choiceId: choice.id })} />`,
      )}</div>
    </details>`;
  }
  return (
    offer &&
    html`<details class="offer panel" open>
    <summary>${offer.label}: take one${offer.queued > 0 && ` (${offer.queued} more to come)`}</summary>
    <div class="wares">${offer.slots.map((slot, index) => html`<${Ware} game=${game} me=${me} slot=${slot} focus=${{ offer: index }} />`)}</div>
  </details>`
  );
}

/** @param {{ game: Game, match: Wire.PublicView }} props */
export function Prep({ game, match }) {
  const { me, brief, scouted, replacing, selected, dragging } = game.state;
  const other = scoutedId(game, match);
  useLookups(game, other);
  const details = detailsOf(game);
  const kind = shownFocus(game)?.slot === undefined ? "piece" : "ware";
  const shown = selected?.wave ? "wave" : details && selected && !dragging ? kind : undefined;
  const board = other
    ? scouted?.fieldId === `n:${other}` &&
      html`<${Board} game=${game} terrain=${scouted.terrain} pieces=${scouted.units} fighters=${scouted.fighters} />`
    : me && brief && html`<${Board} game=${game} terrain=${brief.terrain} pieces=${me.board} brief=${brief} />`;
  return html`<section class="stage">
      ${board || html`<${Pending} />`}
      ${me?.alive && other && html`<button class="primary return" onClick=${() => game.set({ scouting: null, selected: null })}>Back to my board</button>`}
    </section>
    ${me && !other && match.phase === "PREP" && !heldPiece(game) && html`<${Offers} game=${game} me=${me} />`}
    ${match.sp && html`<${CardDraft} game=${game} match=${match} draft=${match.sp} />`}
    <aside class="details panel stack tight" aria-label="Details" data-of=${shown}>
      ${shown && html`<button class="quiet corner" aria-label="Close details" onClick=${() => letGo(game)}><${Icon} name="close" /></button>`}
      ${details && html`<div class="stack tight explained">${details}</div>`}
      ${
        brief?.nextEnemies && !other
          ? html`<div class="wave"><${Wave} game=${game} brief=${brief} /></div>`
          : !details && html`<p class="muted">Select an operator or a bond to read about it.</p>`
      }
    </aside>
    ${me?.alive && html`<${Hand} game=${game} me=${me} /><${Shop} game=${game} me=${me} />`}
    ${replacing && html`<${Replacing} game=${game} ...${replacing} />`}`;
}
