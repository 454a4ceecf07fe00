// A replay's preparation: each seat's board, and one seat's shop move by move.
import { framed, sizeOf } from "../../battle/ground.js";
import { MapFrame } from "../../battle/view.js";
import { sentence } from "../../shared/format.js";
import { Icon } from "../../shared/ui.js";
import { html, useMemo } from "../../vendor/preact.js";
import { Token, lookOf } from "../pieces.js";

/** @param {{ pack: Wire.Pack, board: Wire.ReplayBoard, pieces?: Wire.PieceView[] }} props */
export function StillBoard({ pack, board: { terrain, units, fighters }, pieces = units }) {
  const ground = useMemo(() => framed(terrain, pack.match.geometry.board), [terrain]);
  const { top, left } = ground.bounds;
  const { rows, columns } = sizeOf(ground.bounds);
  /** @param {Wire.PieceView} piece */
  function cell(piece) {
    const [look, [row, column]] = [lookOf(pack, piece, fighters[piece.id]), piece.tile ?? [top, left]];
    return html`<li class="cell" style=${{ gridArea: `${top - row + 1} / ${column - left + 1}` }} title=${look.name}>
      <${Token} look=${look} piece=${piece} /><span class="name">${look.name}</span>
    </li>`;
  }
  return html`<div class="still-board" style=${{ aspectRatio: `${columns + 1} / ${rows + 1}` }}>
    <${MapFrame} ground=${ground}><ul class="cells" aria-label="Board">${pieces.map(cell)}</ul><//>
  </div>`;
}

/** The operators with what they wear, which a phone's tiles are too small to name. @param {Wire.Pack} pack @param {Wire.ReplayBoard} board */
export const lineupText = (pack, { units, fighters }) =>
  units.filter(({ kind }) => kind === "operator").map((unit) => {
    const worn = (unit.items ?? []).map((item) => lookOf(pack, item).name).join(", ");
    return `${lookOf(pack, unit, fighters[unit.id]).name}${unit.elite ? " ★" : ""}${worn && ` (${worn})`}`;
  }).join(" · ") || "An empty board";

/** @param {{ pack: Wire.Pack, label: string, pieces: (Wire.SlotView | Wire.PieceView | null)[], fighters?: Record<string, string> }} props */
function Shelf({ pack, label, pieces, fighters = {} }) {
  /** @param {Wire.SlotView | Wire.PieceView} piece */
  function card(piece) {
    const look = lookOf(pack, piece, fighters[piece.id]);
    const slot = "price" in piece ? piece : null;
    return html`<li class="row ${slot?.sold ? "sold" : ""}"><${Token} look=${look} piece=${piece} /><span class="clip">${look.name}</span>
      ${slot && html`<span class="price">${slot.sold ? "Bought" : html`${slot.frozen && html`<${Icon} name="freeze" />`}<${Icon} name="coin" />${slot.price}`}</span>`}
    </li>`;
  }
  const shown = pieces.filter((piece) => piece !== null);
  return shown.length > 0 && html`<h3>${label}</h3><ul class="shelf" aria-label=${label}>${shown.map(card)}</ul>`;
}

/** @param {Wire.ShopStep} step */
export const stepText = ({ text }, /** @type {number} */ index) => (text ? sentence(text) : index ? "A move." : "Preparation begins.");

/** @param {{ pack: Wire.Pack, steps: Wire.ShopStep[], board?: Wire.ReplayBoard, index: number, onStep: (index: number) => void }} props */
export function ShopSteps({ pack, steps, board, index, onStep }) {
  const step = steps[index];
  const shelf = { pack, fighters: board?.fighters };
  return html`<section class="panel stack" aria-label="Shop steps">
    <div class="row">
      <button aria-label="Earlier move" data-repeats disabled=${!index} onClick=${() => onStep(index - 1)}><${Icon} name="left" /></button>
      <input class="grow" type="range" aria-label="Move" min="0" max=${steps.length - 1} value=${index}
        onInput=${(/** @type {any} */ event) => onStep(event.target.valueAsNumber)} />
      <button aria-label="Later move" data-repeats disabled=${index === steps.length - 1} onClick=${() => onStep(index + 1)}><${Icon} name="right" /></button>
    </div>
    <p class="row"><span class="grow" role="status"><span class="muted">${index} of ${steps.length - 1}</span> ${stepText(step, index)}</span>
      <span class="price" title="Funds"><${Icon} name="coin" />${step.funds}</span></p>
    <div class="preparation">
      <div class="stack tight">
        <${Shelf} ...${shelf} label="Shop, level ${step.level}" pieces=${step.slots} />
        <${Shelf} ...${shelf} label="Reward on offer" pieces=${step.offer} />
        <${Shelf} ...${shelf} label="Hand" pieces=${step.hand} />
      </div>
      ${board && html`<${StillBoard} pack=${pack} board=${board} pieces=${step.board} />`}
    </div>
  </section>`;
}
