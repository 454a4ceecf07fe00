// The hand, the shop and the ready button.
import { tierColour } from "../shared/art.js";
import { plural, words } from "../shared/format.js";
import { Icon } from "../shared/ui.js";
import { html, useRef } from "../vendor/preact.js";
import { ReadyButton } from "./controls.js";
import { canAct, heldPiece, isSame, letGo, placeProps, pointing, select } from "./handling.js";
import { BondTags, Token, deployedCount, ownLook, ownPieces, switchedOff } from "./pieces.js";

/** @typedef {{ game: import("./game.js").Game, me: Wire.PrivateView }} Props */

/** @param {Props} props */
export function Hand({ game, me }) {
  const held = heldPiece(game);
  /** @param {Wire.PieceView | null} piece @param {import("./handling.js").Place} place */
  function slot(piece, place) {
    const look = piece && ownLook(game, piece);
    const wears = held?.kind === "item" && !held.ranges && piece?.kind === "operator";
    return html`<button class="slot ${wears ? "allowed" : ""}" aria-label=${look?.name ?? "Empty slot"}
      tabindex=${piece ? 0 : -1} ...${placeProps(game, place, piece)}>
      ${look && html`<${Token} look=${look} piece=${piece} /><span class="name">${look.name}</span>`}
    </button>`;
  }
  const overflow = me.temp.filter((piece) => piece !== null);
  return html`<div class="hand">
    <div class="slots" role="group" aria-label="Hand">${me.hand.map((piece, hand) => slot(piece, { hand }))}</div>
    ${
      overflow.length > 0 &&
      html`<div class="slots overflow" role="group" aria-label="Overflow" title="No room in your hand">
      ${overflow.map((piece) => slot(piece, {}))}
      ${me.waiting.length > 0 && html`<span class="small" title=${me.waiting.map((piece) => ownLook(game, piece).name).join(", ")}>+${me.waiting.length}</span>`}
    </div>`
    }
  </div>`;
}

/** @param {import("./game.js").Game} game @param {import("./state.js").Focus} focus a shop slot or a reward */
export async function take(game, { slot, offer }) {
  if (await game.ask(slot === undefined ? { t: "g.reward", idx: offer ?? 0 } : { t: "g.buy", slot })) letGo(game);
}

/** @param {import("./game.js").Game} game */
export function refresh(game) {
  if (game.state.selected?.slot !== undefined) letGo(game);
  return game.ask({ t: "g.refresh" }, { repeats: true });
}

/** The funds that the end of this prep would take. @param {import("./game.js").Game} game @param {Wire.PrivateView} me */
export const fundsAtStake = ({ pack }, me) => (pack.bands[me.bandId ?? ""]?.keepsFunds ? 0 : me.funds);

/** Asks first if Ready would waste a reward or a whole round. @param {import("./game.js").Game} game @param {Wire.PrivateView} me */
export async function toggleReady(game, me) {
  const funds = fundsAtStake(game, me);
  const dangers = [
    me.shop.rewardOffer && "You have not taken your free reward, and would lose it.",
    !deployedCount(me) && "Your board is empty, so every enemy would get through.",
  ].filter(Boolean);
  letGo(game);
  const isRefused = me.personalChoice || me.temp.some(Boolean); // and the server says why
  if (!me.ready && dangers.length && !isRefused) {
    const text = [...dangers, funds ? `You would also lose ${plural(funds, "unspent fund")}.` : ""].join(" ");
    if (!(await game.confirm({ title: "Ready already?", text, label: "Ready anyway", isOfPhase: true }))) return;
  }
  await game.ask({ t: "g.ready", ready: !me.ready });
}

/** A mouse or key buys at once, as it has shown the details already. A finger's first tap shows them.
 * @param {Props & { slot: Wire.SlotView | null, focus: import("./state.js").Focus }} props */
export function Ware({ game, me, slot, focus }) {
  const pointer = useRef("");
  if (!slot) return html`<div class="ware gone" />`;
  // Still a button, so that the keyboard's focus stays on it.
  if (slot.sold) return html`<button class="ware gone" aria-disabled="true">Sold</button>`;
  const look = ownLook(game, slot);
  const isSelected = isSame(game.state.selected, focus);
  const copies = ownPieces(me).filter(({ kind, id, elite }) => kind === slot.kind && id === slot.id && !elite).length;
  const isReward = focus.offer !== undefined;
  function click() {
    const looksFirst = pointer.current === "touch" && !isSelected;
    pointer.current = "";
    return looksFirst || !canAct(game) ? select(game, focus) : take(game, focus);
  }
  return html`<button class="ware ${slot.frozen ? "frozen" : ""} ${slot.price > me.funds ? "dear" : ""}"
    style=${{ "--tier": tierColour(look.tier) }} data-kind=${slot.kind} aria-pressed=${isSelected} data-repeats=${isSelected || undefined}
    aria-label=${isReward ? `Take ${look.name}` : `Buy ${look.name} for ${slot.price}`}
    ...${pointing(game, focus)} onPointerDown=${(/** @type {PointerEvent} */ press) => (pointer.current = press.pointerType)} onClick=${click}>
    <${Token} look=${look} piece=${{ kind: slot.kind }} />
    <span class="price">${isReward ? "Free" : html`<${Icon} name="coin" />${slot.price}`}</span>
    ${focus.slot !== undefined && focus.slot < 9 && html`<kbd class="key">${focus.slot + 1}</kbd>`}
    <b class="clip">${look.name}</b>
    <span class="kind clip">Tier ${look.tier} ${words(look.role).toLowerCase()}</span>
    <${BondTags} pack=${game.pack} ids=${look.bonds} owned=${me.bonds} out=${switchedOff(game.state.match)} />
    ${copies > 0 && html`<span class="copies">Have ${copies}</span>`}
  </button>`;
}

/** @param {Props} props */
export function Shop({ game, me }) {
  const { shop } = me;
  const isOpen = canAct(game);
  const isSelling = game.state.dragging && heldPiece(game)?.kind === "operator";
  const price = (/** @type {number} */ amount) => html`<span class="price"><${Icon} name="coin" />${amount}</span>`;
  return html`<section class="shop panel" aria-label="Shop" data-place=${JSON.stringify({ shop: true })}>
    <div class="counter">
      <button disabled=${!isOpen || shop.upgradePrice === null} onClick=${() => game.ask({ t: "g.levelUp" })} title="Level up (L)">
        <${Icon} name="up" />${shop.upgradePrice === null ? "Top level" : html`To level ${shop.level + 1}${price(shop.upgradePrice)}`}
      </button>
      <button disabled=${!isOpen} data-repeats onClick=${() => refresh(game)} title="Refresh (D)">
        <${Icon} name="refresh" />Refresh${shop.freeRefreshes ? html`<span class="price">${shop.freeRefreshes} free</span>` : price(shop.refreshPrice)}
      </button>
      <button disabled=${!isOpen} aria-pressed=${shop.frozen} onClick=${() => game.ask({ t: "g.freeze" })} title="Keep these for the next round (F)">
        <${Icon} name="freeze" />Freeze
      </button>
    </div>
    <div class="wares">${shop.slots.map((slot, index) => html`<${Ware} game=${game} me=${me} slot=${slot} focus=${{ slot: index }} />`)}</div>
    <div class="purse">
      <p class="funds gold" aria-label="Funds"><${Icon} name="coin" /><b>${me.funds}</b>
        ${me.pendingFunds > 0 && html`<span class="small" title="Paid next round">+${me.pendingFunds}</span>`}</p>
      <p class="small muted">
        ${fundsAtStake(game, me) > 0 && html`<span class="gold">Lost if unspent</span>`}
        <span>Placed ${deployedCount(me)} of ${me.deployCap}</span>
      </p>
      <${ReadyButton} ready=${me.ready} disabled=${game.state.match?.phase !== "PREP"} title="Ready (G)" onClick=${() => toggleReady(game, me)} />
    </div>
    ${isSelling && html`<p class="selling">Drop here to sell</p>`}
  </section>`;
}
