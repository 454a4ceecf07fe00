// The band draft and the card drafts.
import { tierColour } from "../shared/art.js";
import { words } from "../shared/format.js";
import { Emphasis, EnemyIcon, Icon } from "../shared/ui.js";
import { html } from "../vendor/preact.js";
import { BondTags, switchedOff } from "./pieces.js";
import { nameOf } from "./team.js";
import { Caveats } from "./texts.js";

/** @typedef {{ game: import("./game.js").Game, match: Wire.PublicView }} Props */

/** @param {Props & { order: string[], turn: string | null }} props */
const Order = ({ match, order, turn }) =>
  html`<ol class="row wrap small order" aria-label="Order of picking">
    ${order.map((id, index) => html`<li class="badge ${id === turn ? "gold" : "muted"}">${index + 1}. <bdi>${nameOf(match, id)}</bdi></li>`)}
  </ol>`;

/** @param {Props & { draft: Wire.BandDraftView }} props */
export function BandDraft({ game, match, draft }) {
  const { me } = game.state;
  const id = game.playerId ?? "";
  const focus = me?.bandFocus && draft.options.includes(me.bandFocus) ? me.bandFocus : null;
  const isTurn = draft.turn === id;
  const takers = new Map(Object.entries(draft.picks).map(([playerId, band]) => [band, playerId]));
  const bands = Object.entries(game.pack.bands).filter(([key]) => draft.options.includes(key) || takers.has(key));
  return html`<section class="sheet">
    <div class="cards scrolls" role="group" aria-label="Bands">
      ${bands.map(
        ([key, band]) => html`<button class="card" key=${key} aria-pressed=${key === focus || key === me?.bandId}
        disabled=${!me || !!me.bandId || !draft.options.includes(key)} onClick=${() => game.ask({ t: "g.bandFocus", bandId: key })}>
        <span class="row"><b class="grow">${band.name}</b><span class="life"><${Icon} name="heart" />${band.life}</span></span>
        <span class="small muted"><${Emphasis} text=${band.text} /></span>
        <${Caveats} entry=${band} />
        <${BondTags} pack=${game.pack} ids=${band.bonds ?? []} out=${switchedOff(match)} />
        ${band.bonds?.some((bond) => switchedOff(match).includes(bond)) && html`<span class="small bad">The struck bond is switched off in this match.</span>`}
        ${takers.has(key) && html`<bdi class="badge gold">${nameOf(match, takers.get(key) ?? null)}</bdi>`}
      </button>`,
      )}
    </div>
    <footer class="row wrap">
      <${Order} match=${match} ...${draft} /><span class="grow" />
      ${isTurn && draft.skipsLeft[id] > 0 && html`<button onClick=${() => game.ask({ t: "g.bandSkip" })}>Pick later</button>`}
      ${
        me &&
        !me.bandId &&
        html`<button class="primary" disabled=${!isTurn || !focus} onClick=${() => focus && game.ask({ t: "g.band", bandId: focus })}>
        ${focus ? `Take ${game.pack.bands[focus].name}` : "Select a band"}
      </button>`
      }
    </footer>
  </section>`;
}

/** @param {{ game: import("./game.js").Game, view: Wire.CardView, taker?: string, disabled?: boolean, onClick: () => void }} props */
export function CardButton({ game: { pack }, view: { card }, taker, disabled, onClick }) {
  const enemy = card.bounty && pack.enemies[card.bounty.enemy];
  const item = card.item ? pack.items?.[card.item] : undefined;
  return html`<button class="card ${taker ? "taken" : ""}" style=${{ "--tier": tierColour(card.tier ?? 1) }} disabled=${disabled} onClick=${onClick}>
    <span class="row"><b class="grow">${card.name}</b>${card.team && html`<span class="badge info">Team</span>`}</span>
    <span class="small"><${Emphasis} text=${card.text} /></span>
    <${Caveats} entry=${card} />
    ${item && item.text !== card.text && html`<span class="small muted"><${Emphasis} text=${item.text} /></span>`}
    ${item && html`<${Caveats} entry=${item} />`}
    ${enemy && html`<span class="small muted"><${EnemyIcon} enemy=${enemy} /> ${enemy.name}: <${Emphasis} text=${enemy.text} /></span>`}
    ${taker && html`<bdi class="badge gold">${taker}</bdi>`}
  </button>`;
}

/** @param {Props & { draft: Wire.CardDraftView }} props */
export function CardDraft({ game, match, draft }) {
  const takers = new Map(Object.entries(draft.picks).map(([playerId, idx]) => [idx, nameOf(match, playerId)]));
  return html`<details class="offer panel draft" open>
    <summary>${words(draft.family)} cards</summary>
    <${Order} match=${match} ...${draft} />
    <div class="cards" role="group" aria-label="Cards">
      ${draft.cards.map(
        (view) => html`<${CardButton} game=${game} view=${view} taker=${takers.get(view.idx)}
        disabled=${draft.turn !== game.playerId || takers.has(view.idx)} onClick=${() => game.ask({ t: "g.choice", idx: view.idx })} />`,
      )}
    </div>
  </details>`;
}
