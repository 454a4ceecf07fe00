// A board between battles: the player's own, or a teammate's.
import { MARGIN, framed, sizeOf, tileName } from "../battle/ground.js";
import { MapFrame } from "../battle/view.js";
import { EnemyIcon, Icon } from "../shared/ui.js";
import { html, useMemo, useState } from "../vendor/preact.js";
import { heldPiece, ownPiece, placeProps, turn } from "./handling.js";
import { Token, lookOf, ownLook } from "./pieces.js";

/** @import { Game } from "./game.js" */
/** @import { Bounds } from "../battle/ground.js" */
/** @typedef {[number, number]} Tile */

/** @type {Wire.Facing[]} */
const FACINGS = ["up", "right", "down", "left"];

/** @param {Tile | null | undefined} one @param {Tile} other */
const isAt = (one, [row, column]) => one?.[0] === row && one[1] === column;

/** @param {{ lanes: Wire.LaneView[], bounds: Bounds }} props */
function Lanes({ lanes, bounds }) {
  const { columns, rows } = sizeOf(bounds);
  const trace = (/** @type {Tile[]} */ tiles) =>
    tiles
      .map(([row, column], index) => {
        const before = tiles[index - 1];
        const isStep = before && Math.abs(before[0] - row) <= 1 && Math.abs(before[1] - column) <= 1;
        return `${isStep ? "L" : "M"}${column} ${-row}`;
      })
      .join("");
  const box = [bounds.left - 0.5 - MARGIN, -bounds.top - 0.5 - MARGIN, columns + 2 * MARGIN, rows + 2 * MARGIN];
  const path = (/** @type {boolean} */ air) =>
    lanes
      .filter(({ flying }) => flying === air)
      .map(({ tiles }) => trace(tiles))
      .join("");
  return html`<svg class="lanes" viewBox=${box.join(" ")} aria-hidden="true">
    <path d=${path(false)} /><path class="air" d=${path(true)} />
  </svg>`;
}

/** The gates of the next wave that lie on this board are lettered. @param {Wire.Pack} pack @param {Wire.BriefView} brief */
export function letteredGates(pack, { nextEnemies, entrances }) {
  const [, [, right]] = pack.match.geometry.board;
  const gates = (nextEnemies?.gates ?? []).map(({ entries }, index) => ({ entries, tile: entrances[index] }));
  const near = gates.filter(({ tile }) => tile[1] <= right);
  return {
    near: near.map((gate, index) => ({ ...gate, letter: String.fromCharCode("A".charCodeAt(0) + index) })),
    far: gates.filter((gate) => !near.includes(gate)).flatMap(({ entries }) => entries),
  };
}

/** Around a tile, for a mouse. A finger would hit them in place of the next tile, and has `TurnButtons`.
 * @param {{ game: Game, tile: Tile, facing: Wire.Facing, bounds: Bounds, onPreview: (facing: Wire.Facing | null) => void }} props */
const FacingPad = ({ game, tile: [row, column], facing, bounds, onPreview }) =>
  html`<div class="facing-pad" style=${{ "--row": bounds.top - row, "--column": column - bounds.left }} onPointerLeave=${() => onPreview(null)}>
    ${FACINGS.map(
      (way) => html`<button class=${way} aria-label="Face ${way}" aria-pressed=${way === facing}
      onPointerEnter=${() => onPreview(way)} onClick=${() => (onPreview(null), turn(game, way))}><${Icon} name=${way} /></button>`,
    )}
  </div>`;

/** @param {{ game: Game, facing: Wire.Facing }} props */
export const TurnButtons = ({ game, facing }) =>
  html`<div class="segments turns" role="group" aria-label="Facing">
    ${FACINGS.map(
      (way) =>
        html`<button data-repeats aria-label="Face ${way}" aria-pressed=${way === facing} onClick=${() => turn(game, way)}><${Icon} name=${way} /></button>`,
    )}
  </div>`;

/** The tiles in range of what is held or pointed at.
 * @param {Game} game @param {Wire.PieceView[]} pieces @param {Tile | null} over @param {Wire.Facing | null} tried @returns {Tile[]} */
function coveredTiles(game, pieces, over, tried) {
  const { selected, hovered, stats, aim, dragging } = game.state;
  const held = heldPiece(game);
  const piece = held ?? pieces.find(({ uid }) => uid === (hovered ?? selected)?.uid);
  const from = aim?.tile ?? (held && over && (dragging || !held.tile) ? over : piece?.tile);
  const ranges = piece?.ranges ?? stats?.units.find(({ uid }) => uid === piece?.uid)?.ranges;
  if (!piece || !from || !ranges) return [];
  return ranges[tried ?? aim?.facing ?? piece.facing ?? "right"].map(([rows, columns]) => [
    from[0] + rows,
    from[1] + columns,
  ]);
}

/** @param {KeyboardEvent} press @param {number} columns */
function moveFocus(press, columns) {
  const step = { ArrowLeft: -1, ArrowRight: 1, ArrowUp: -columns, ArrowDown: columns }[press.key];
  if (!step) return;
  press.preventDefault();
  const cells = /** @type {HTMLElement[]} */ ([.../** @type {Element} */ (press.currentTarget).children]);
  cells[cells.indexOf(/** @type {HTMLElement} */ (press.target)) + step]?.focus();
}

/** @param {{ game: Game, terrain: Wire.TerrainView, pieces: Wire.PieceView[], brief?: Wire.BriefView, fighters?: Record<string, string> }} props */
export function Board({ game, terrain, pieces, brief, fighters }) {
  const [over, setOver] = useState(/** @type {Tile | null} */ (null));
  const [tried, setTried] = useState(/** @type {Wire.Facing | null} */ (null));
  const ground = useMemo(() => framed(terrain, game.pack.match.geometry.board), [JSON.stringify(terrain)]);
  const { bounds } = ground;
  const { columns, rows } = sizeOf(bounds);
  const { aim, dragging } = game.state;
  const held = heldPiece(game);
  const allowed = held?.tiles ?? (held?.placement ? terrain.tiles[held.placement] : []);
  const gates = brief ? letteredGates(game.pack, brief).near : [];
  const covered = coveredTiles(game, pieces, over, tried);
  const turning = aim ?? (held?.tile && { tile: held.tile, facing: held.facing });

  /** @param {Tile} tile @param {boolean} isFirst */
  function cell(tile, isFirst) {
    const piece = pieces.find((each) => isAt(each.tile, tile));
    const look = piece && (fighters ? lookOf(game.pack, piece, fighters[piece.id]) : ownLook(game, piece));
    const wears = held?.kind === "item" && !held.ranges && ownPiece(game, piece?.uid)?.kind === "operator";
    const gate = gates.find((each) => isAt(each.tile, tile));
    const comer = gate && (gate.entries.find(({ boss }) => boss) ?? gate.entries[0]);
    const marks = [
      (wears || allowed.some((each) => isAt(each, tile))) && "allowed",
      isAt(aim?.tile, tile) && "aimed",
      covered.some((each) => isAt(each, tile)) && "covered",
    ];
    const where = `${tileName(ground, ...tile)}, row ${bounds.top - tile[0] + 1}, column ${tile[1] - bounds.left + 1}`;
    return html`<button class="cell ${marks.filter(Boolean).join(" ")}" tabindex=${isFirst || piece ? 0 : -1}
      aria-label=${look ? `${look.name}, facing ${piece?.facing}, on ${where}` : where} title=${look ? undefined : tileName(ground, ...tile)}
      ...${placeProps(game, { tile }, piece)} onPointerOver=${() => setOver(tile)} onFocusIn=${() => setOver(tile)}>
      ${comer && html`<span class="entrance ${comer.boss ? "leader" : ""}"><b>${gate.letter}</b><${EnemyIcon} enemy=${game.pack.enemies[comer.enemy]} /></span>`}
      ${look && html`<${Token} look=${look} piece=${piece} /><span class="name">${look.name}</span>`}
    </button>`;
  }

  const tiles = Array.from({ length: rows * columns }, (_, index) =>
    cell([bounds.top - Math.floor(index / columns), bounds.left + (index % columns)], index === 0),
  );
  return html`<${MapFrame} ground=${ground}>
    <${Lanes} lanes=${brief?.lanes ?? []} bounds=${bounds} />
    <div class="cells ${held?.tile && !dragging ? "settled" : ""}" role="group" aria-label="Board" onPointerLeave=${() => setOver(null)}
      onKeyDown=${(/** @type {KeyboardEvent} */ press) => moveFocus(press, columns)}>${tiles}</div>
    ${turning && !dragging && html`<${FacingPad} game=${game} ...${turning} bounds=${bounds} onPreview=${setTried} />`}
  <//>`;
}
