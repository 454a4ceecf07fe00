// A pack's descriptions, with what they leave unsaid.
import { sentence } from "../shared/format.js";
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
    ${!!entry.differs?.length && html`<span class="small info caveat">Differs from the official game: ${entry.differs.map(sentence).join(" ")}</span>`}`;

/** Of each slot, the last whose potential is met; a module's come last. Then what else differs about the fighter.
 * @param {{ fighter?: Wire.Fighter, elite?: boolean, potential?: number | null, module?: Wire.Module }} props */
export function Talents({ fighter, elite, potential, module }) {
  const own = (elite && fighter?.eliteForm ? fighter.eliteForm : fighter)?.talents ?? [];
  const met = [...own, ...(module?.talents ?? [])].filter((each) => (each.potential ?? 1) <= (potential ?? Infinity));
  const bySlot = new Map(met.map((talent) => [talent.slot ?? 0, talent]));
  const shown = [fighter?.talent, ...bySlot.values()].filter((talent) => talent?.text && talent.text !== module?.text);
  const said = shown.flatMap((talent) => talent?.differs ?? []);
  const differs = fighter?.differs?.filter((line) => !said.includes(line));
  return html`${shown.map((talent) => passage("Talent", talent))}<${Caveats} entry=${{ differs }} />`;
}

/** A candidate's modules may depend on its slot's tier. @param {import("./pieces.js").Look} look */
export const modulesOf = ({ fighter, tier }) =>
  /** @type {Wire.Candidate | undefined} */ (fighter)?.slotModules?.[tier] ?? fighter?.modules ?? [];

/** @param {string} label @param {Described & { name?: string, text: string } | null | undefined} part */
export const passage = (label, part) =>
  part &&
  html`<p class="small"><b class="gold">${label}${part.name && `: ${part.name}`}.</b> <${Emphasis} text=${part.text} /><${Caveats} entry=${part} /></p>`;
