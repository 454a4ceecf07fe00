// Who a figure of the scene is, and what ground a battle is fought on. Without a spec, both are plainer.
import { words } from "../shared/format.js";
import { framed } from "./ground.js";

/** @typedef {{ name: string, text?: string, role: string, tier: number, elite?: boolean,
 *   enemy?: Pick<Wire.Enemy, "type" | "rank">, skill?: string }} Identity */

/** @param {Wire.Pack | undefined} pack @param {string} key an operator, a custom slot, or who fights for one */
export const fighterOf = (pack, key) => pack?.operators[key] ?? pack?.standIns?.[key] ?? pack?.candidates?.[key];

/** @param {Wire.Pack | undefined} pack @param {string} key */
export const tierOf = (pack, key) => (pack?.operators[key] ?? pack?.customSlots?.[key])?.tier ?? 1;

/** @param {Wire.Figure} figure @param {Wire.Layout} layout @param {Wire.BattleSpec | null} spec
 * @param {Wire.Pack} [pack] @returns {Identity} */
export function identify(figure, layout, spec, pack) {
  const role = layout.enums.Role[figure.role];
  const placed = role === "placed" ? spec?.players[figure.player].units[figure.place] : undefined;
  const key = placed?.key ?? Object.keys(spec?.kits ?? {})[figure.kit];
  const unnamed = key ? words(key) : `Unit ${figure.id}`;
  if (role === "enemy") {
    const enemy = pack?.enemies[key];
    return { name: enemy?.name ?? unnamed, text: enemy?.text, role, tier: 1, enemy: enemy ?? {} };
  }
  const fighter = placed?.owner === undefined && role === "placed" ? fighterOf(pack, key) : undefined;
  if (fighter) return { name: fighter.name, role: fighter.role, tier: tierOf(pack, key), elite: placed?.elite };
  const summon = pack?.summons?.[key];
  return { name: summon?.name ?? unnamed, text: summon?.text, role: key ? "summon" : "person", tier: 1 };
}

/** Without crates, which are part of the scene. @param {Wire.BattleSpec} spec */
export function groundOfSpec(spec) {
  const stops = spec.routes.flatMap(({ start, end, steps = [] }) => [
    start,
    end,
    ...steps.flatMap(({ tile }) => (tile ? [tile] : [])),
  ]);
  const posts = spec.players.flatMap(({ units }) => units.map(({ tile }) => tile));
  const devices = (spec.devices ?? []).filter(({ kind }) => kind !== "crate");
  return framed({ rows: spec.tiles, origin: [0, 0], devices }, [...stops, ...posts]);
}

const MAP_COLUMNS = 21;

/** From the starting record, which knows only where one can walk and stand. @param {import("../client/kernel.js").Battle} battle */
export function groundOfRecord(battle) {
  /** @type {{ walkable: number, footing: number }[]} */
  const grounds = battle.fixed("grounds");
  const marks = grounds.map(({ walkable, footing }) => (walkable ? "_.." : "#=^")[footing]);
  const text = battle
    .fixed("tiles")
    .map((/** @type {number} */ kind) => marks[kind])
    .join("");
  const rows = text.match(new RegExp(`.{${MAP_COLUMNS}}`, "g")).reverse();
  const tiles = [...battle.fixed("routes"), ...battle.fixed("steps"), ...battle.fixed("placements")]
    .map((/** @type {{ start?: number, tile: number }} */ row) => row.start ?? row.tile)
    .filter((tile) => tile > 0);
  return framed(
    { rows, origin: [0, 0], devices: [] },
    tiles.map((tile) => [Math.floor(tile / MAP_COLUMNS), tile % MAP_COLUMNS]),
  );
}
