// Paints a stretch of the map: tiles, gates and devices. The context's unit is one tile, with y growing down.
import { ICONS } from "../shared/art.js";
import { paintIcon, roundBox } from "./paint.js";

/** @typedef {{ bottom: number, top: number, left: number, right: number }} Bounds inclusive tiles */
/** @typedef {{ rows: string[], origin: [number, number], devices: Wire.Device[], bounds: Bounds }} Ground */

const WALL = "#";
/** By the stage legend. @type {Record<string, { name: string, fill: string, side?: string, mark?: string, ink?: string }>} */
const TILES = {
  "#": { name: "wall", fill: "#0f1621" },
  ".": { name: "road", fill: "#2b384c" },
  _: { name: "floor", fill: "#1d2736", mark: "M7 17L17 7M7 11l4-4M13 17l4-4", ink: "#2b384c" },
  "^": { name: "high ground", fill: "#566b88", side: "#33435a", mark: "M7 14l5-5 5 5", ink: "#6c83a3" },
  "=": { name: "fenced ground", fill: "#3a4a4c", mark: "M7 7v10M12 7v10M17 7v10M5 10h14M5 14h14", ink: "#4f6566" },
  S: { name: "gate", fill: "#4d1f2a", mark: "M5 21V11a7 7 0 0114 0v10zM10 5v16M14 5v16M5 14h14", ink: "#ff7078" },
  E: { name: "stronghold", fill: "#173f63", mark: ICONS.keep, ink: "#7cc7ff" },
  I: {
    name: "teleport entrance",
    fill: "#33245a",
    mark: "M12 4a8 8 0 100 16 8 8 0 000-16zM8 11l4 4 4-4",
    ink: "#b99aff",
  },
  O: { name: "teleport exit", fill: "#33245a", mark: "M12 4a8 8 0 100 16 8 8 0 000-16zM8 14l4-4 4 4", ink: "#b99aff" },
  m: { name: "mire", fill: "#453c26", mark: "M7 17v-6M12 18V7M17 17v-5", ink: "#7a6d3d" },
  s: { name: "smog", fill: "#474558", mark: "M4 9h11M8 13h12M5 17h10", ink: "#7b7794" },
  w: { name: "deep water", fill: "#143a5c", mark: "M4 9q2-3 4 0t4 0 4 0 4 0M4 16q2-3 4 0t4 0 4 0 4 0", ink: "#2f77ad" },
  i: { name: "infection", fill: "#4d2a44", mark: "M8 6l2 4-2 4-2-4zM16 10l2 4-2 4-2-4z", ink: "#b3598f" },
};
/** @type {Record<Wire.DeviceKind, { fill: string, side?: string, mark: string, ink: string }>} */
const DEVICES = {
  crate: { fill: "#6b4f31", side: "#46321d", mark: "M4 4h16v16H4zM4 4l16 16M20 4L4 20", ink: "#9c7a4d" },
  platform: { fill: "#64799a", side: "#3a4a63", mark: "M7 14l5-5 5 5", ink: "#8fa5c6" },
  mound: { fill: "#4b4438", side: "#2f2a22", mark: "M3 18l6-10 4 6 3-3 5 7z", ink: "#857a64" },
  raft: { fill: "#6d5734", mark: "M3 7h18M3 12h18M3 17h18", ink: "#96794a" },
  blower: { fill: "#1d4447", mark: "M6 6l6 6-6 6M13 6l6 6-6 6", ink: "#6fe0d5" },
  storm: { fill: "#54482c", mark: "M6 6l6 6-6 6M13 6l6 6-6 6", ink: "#d9c27a" },
  bush: { fill: "#2c4a2e", mark: "M12 20v-7M12 13a4 4 0 10-5-4 4 4 0 1010 0 4 4 0 00-5 4", ink: "#6aa86e" },
  seal: { fill: "#3b3340", mark: "M12 5a7 7 0 100 14 7 7 0 000-14zM7 7l10 10", ink: "#8b7a96" },
  turret: { fill: "#3c4656", side: "#272e39", mark: "M6 19h12M8 19v-5h8v5M12 14V6", ink: "#9fb2cc" },
};
export const FACING_ANGLES = { right: 0, up: -Math.PI / 2, left: Math.PI, down: Math.PI / 2 };

/** @param {Pick<Ground, "rows" | "origin">} ground @param {number} row @param {number} column */
const markAt = ({ rows, origin }, row, column) =>
  rows[rows.length - 1 - (row - origin[0])]?.[column - origin[1]] ?? WALL;

/** @param {Ground} ground @param {number} row @param {number} column */
export function tileName(ground, row, column) {
  const device = ground.devices.find(({ tile }) => tile[0] === row && tile[1] === column);
  return device?.kind ?? (TILES[markAt(ground, row, column)] ?? TILES[WALL]).name;
}

/** Frames `tiles`, and the rows above and below them up to a solid wall.
 * @param {Omit<Ground, "bounds">} map @param {[number, number][]} tiles @returns {Ground} */
export function framed(map, tiles) {
  const [rows, columns] = [tiles.map(([row]) => row), tiles.map(([, column]) => column)];
  const [left, right] = [Math.min(...columns), Math.max(...columns)];
  const span = Array.from({ length: right - left + 1 }, (_, index) => left + index);
  const isOpen = (/** @type {number} */ row) => span.some((column) => markAt(map, row, column) !== WALL);
  let [bottom, top] = [Math.min(...rows), Math.max(...rows)];
  while (isOpen(bottom - 1)) bottom--;
  while (isOpen(top + 1)) top++;
  return { ...map, bounds: { bottom, top, left, right } };
}

/** @param {Bounds} bounds */
export const sizeOf = ({ bottom, top, left, right }) => ({ columns: right - left + 1, rows: top - bottom + 1 });

/** Around the bounds, in tiles, for blowers and for what sticks out of a tile. */
export const MARGIN = 0.3;

/** Sizes a canvas to its box, clears it, and puts the middle of tile (row, column) at x = column, y = -row.
 * @param {HTMLCanvasElement} canvas @param {Bounds} bounds */
export function mapContext(canvas, bounds) {
  const pixels = (/** @type {number} */ length) => Math.max(1, Math.round(length * Math.min(devicePixelRatio, 2)));
  const [width, height] = [pixels(canvas.clientWidth), pixels(canvas.clientHeight)];
  if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  const scale = width / (sizeOf(bounds).columns + 2 * MARGIN);
  context.resetTransform();
  context.clearRect(0, 0, width, height);
  context.setTransform(scale, 0, 0, scale, (MARGIN + 0.5 - bounds.left) * scale, (MARGIN + 0.5 + bounds.top) * scale);
  context.lineCap = context.lineJoin = "round";
  return context;
}

/** @param {CanvasRenderingContext2D} context @param {number} x @param {number} y
 * @param {{ fill: string, side?: string, mark?: string, ink?: string }} look @param {number} size */
function paintSlab(context, x, y, { fill, side, mark, ink = fill }, size, angle = 0) {
  const lift = side ? 0.09 : 0;
  if (side) roundBox(context, x - size / 2, y - size / 2, size, size, 0.08, side);
  roundBox(context, x - size / 2, y - size / 2, size, size - lift, 0.08, fill);
  if (mark) paintIcon(context, mark, x, y - lift / 2, size * 0.62, ink, angle);
}

/** @param {CanvasRenderingContext2D} context @param {Wire.Device} device */
export function paintDevice(context, { kind, tile: [row, column], facing = "right" }, size = 0.82) {
  paintSlab(
    context,
    column,
    -row,
    DEVICES[kind],
    size,
    kind === "blower" || kind === "storm" ? FACING_ANGLES[facing] : 0,
  );
}

/** @param {CanvasRenderingContext2D} context @param {Ground} ground */
export function paintGround(context, ground) {
  const { bottom, top, left, right } = ground.bounds;
  for (let row = bottom; row <= top; row++) {
    for (let column = left; column <= right; column++) {
      paintSlab(context, column, -row, TILES[markAt(ground, row, column)] ?? TILES[WALL], 0.95);
    }
  }
  const within = (/** @type {number} */ place, /** @type {number} */ low, /** @type {number} */ high) =>
    Math.min(Math.max(place, low - 0.65), high + 0.65);
  for (const device of ground.devices) {
    const [row, column] = device.tile;
    if (row < bottom - 1 || row > top + 1 || column < left || column > right) continue;
    // One that stands just off the field is drawn small, in the margin.
    const shownRow = within(row, bottom, top);
    paintDevice(context, { ...device, tile: [shownRow, column] }, shownRow === row ? 0.82 : 0.3);
  }
}
