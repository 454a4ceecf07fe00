// Names and looks of pieces, from the pack.
import { fighterOf, tierOf } from "../battle/cast.js";
import { ROLE_COLOURS, tierColour } from "../shared/art.js";
import { words } from "../shared/format.js";
import { Icon } from "../shared/ui.js";
import { html } from "../vendor/preact.js";

/** @typedef {{ name: string, role: string, icon?: string, tier: number, bonds: string[], fighter?: Wire.Fighter }} Look */

/** Equipment is drawn by the first stat that it changes. @type {Record<string, string>} */
const STAT_ICONS = {
  attack: "guard",
  damage_dealt: "guard",
  defence: "defender",
  resist: "defender",
  health: "heart",
  regeneration: "heart",
  attack_speed: "clock",
  redeploy: "refresh",
  charge_rate: "caster",
};

/** Who fights for an operator or custom slot under a loadout. @param {Wire.Pack} pack @param {Wire.Loadout} loadout @param {string} id */
export const fighterKey = (pack, loadout, id) =>
  loadout.picks?.[id]?.candidate ?? ((loadout.notOwned?.includes(id) && pack.operators[id]?.standIn) || id);

/** @param {Wire.Pack} pack @param {{ kind: Wire.PieceKind, id: string }} piece @param {string} [key] who fights for it @returns {Look} */
export function lookOf(pack, { kind, id }, key = id) {
  if (kind === "item") {
    const item = pack.items?.[id];
    const icon = item?.kind ? undefined : STAT_ICONS[item?.abilities?.[0]?.stat ?? ""];
    return {
      name: item?.name ?? words(id),
      role: item?.kind ?? "equipment",
      icon,
      tier: item?.tier ?? 1,
      bonds: item?.bond ? [item.bond] : [],
    };
  }
  if (kind === "summon") return { name: pack.summons?.[id]?.name ?? words(id), role: "summon", tier: 1, bonds: [] };
  const fighter = fighterOf(pack, key);
  const bonds = (pack.operators[id] ?? pack.candidates?.[key])?.bonds ?? [];
  return {
    name: fighter?.name ?? "Custom operator",
    role: fighter?.role ?? "person",
    tier: tierOf(pack, id),
    bonds,
    fighter,
  };
}

/** @param {import("./game.js").Game} game @param {{ kind: Wire.PieceKind, id: string }} piece one of the player's own */
export const ownLook = ({ pack, state }, piece) => lookOf(pack, piece, fighterKey(pack, state.loadout, piece.id));

/** @param {Wire.PrivateView} me */
export const ownPieces = (me) => [...me.board, ...me.hand, ...me.temp, ...me.waiting].filter((piece) => piece !== null);

/** @param {Wire.PrivateView} me */
export const deployedCount = (me) => me.board.filter(({ kind }) => kind === "operator").length;

/** @param {{ look: Pick<Look, "role" | "icon" | "tier">, piece?: Partial<Wire.PieceView> }} props */
export function Token({ look, piece = {} }) {
  const { kind, elite, facing, count = 1, items = [] } = piece;
  return html`<span class="token ${kind ?? ""} ${elite ? "elite" : ""}" style=${{ color: ROLE_COLOURS[look.role], "--tier": tierColour(look.tier) }}>
    ${facing && html`<i class="nose ${facing}" />`}
    <${Icon} name=${look.icon ?? look.role} />
    ${elite && html`<b class="star">★</b>`}
    ${count > 1 && html`<b class="count">${count}</b>`}
    <span class="worn">${items.map((item) => html`<i class=${item.elite ? "elite" : ""} />`)}</span>
  </span>`;
}

/** The bonds that can never be active. A drawn one only loses members. @param {Wire.PublicView | null} match */
export const switchedOff = (match) => match?.disabledBonds.filter((id) => !match.drawnDisabledBonds.includes(id)) ?? [];

/** @param {{ pack: Wire.Pack, ids: string[], owned?: Wire.BondView[], out?: string[] }} props */
export function BondTags({ pack, ids, owned = [], out = [] }) {
  /** @param {string} id */
  function tag(id) {
    const name = pack.bonds[id]?.name ?? id;
    if (out.includes(id)) return html`<span title="Switched off in this match"><s>${name}</s></span>`;
    return html`<span class=${owned.some((bond) => bond.id === id && bond.count) ? "shared" : ""}>${name}</span>`;
  }
  return html`<span class="tags">${ids.map(tag)}</span>`;
}
