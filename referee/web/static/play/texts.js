// A pack's descriptions, with what they leave unsaid.
import { Emphasis } from "../shared/ui.js";
import { html } from "../vendor/preact.js";

/** @typedef {{ differs?: string[], effects?: Wire.EffectUse[], abilities?: Wire.Ability[], grants?: Wire.Grant[] }} Described */

/** @param {Described} entry */
function needsActiveBond({ effects = [], abilities = [], grants = [] }) {
  const inBattle = [...abilities, ...grants.flatMap((grant) => grant.abilities ?? [])];
  return (
    effects.some(
      ({ key, params }) => key === "layers" && !params?.inactive && !String(params?.bond).includes("active"),
    ) || inBattle.some(({ effect }) => effect === "layers")
  );
}

/** @param {{ entry?: Described }} props */
export const Caveats = ({ entry = {} }) =>
  html`${needsActiveBond(entry) && html`<span class="small info caveat">Unless it says otherwise, a bond gains layers only while it is active.</span>`}
    ${!!entry.differs?.length && html`<span class="small info caveat">Differs from the official game: ${entry.differs.join("; ")}</span>`}`;

/** Of each slot, the last whose potential is met. @param {Wire.Fighter | undefined} fighter
 * @param {{ elite?: boolean, potential?: number | null }} form */
export function talentPassages(fighter, { elite, potential }) {
  const listed = (elite && fighter?.eliteForm ? fighter.eliteForm : fighter)?.talents ?? [];
  const met = listed.filter((talent) => (talent.potential ?? 1) <= (potential ?? Infinity));
  const bySlot = new Map(met.map((talent) => [talent.slot ?? 0, talent]));
  return [fighter?.talent, ...bySlot.values()].map((talent) => passage("Talent", talent?.text ? talent : null));
}

/** A candidate's modules may depend on its slot's tier. @param {import("./pieces.js").Look} look */
export const modulesOf = ({ fighter, tier }) =>
  /** @type {Wire.Candidate | undefined} */ (fighter)?.slotModules?.[tier] ?? fighter?.modules ?? [];

/** @param {string} label @param {Described & { name?: string, text: string } | null | undefined} part */
export const passage = (label, part) =>
  part &&
  html`<p class="small"><b class="gold">${label}${part.name && `: ${part.name}`}.</b> <${Emphasis} text=${part.text} /><${Caveats} entry=${part} /></p>`;
