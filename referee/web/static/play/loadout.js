// Skills, modules, growth, stand-ins and custom slots, and their files.
import { save } from "../shared/api.js";
import { plural, sentence } from "../shared/format.js";
import { Dialog, Emphasis, Icon } from "../shared/ui.js";
import { html, useEffect, useState } from "../vendor/preact.js";
import { Heading, SheetFacts } from "./details.js";
import { fileText } from "./loadouts.js";
import { BondTags, Token, ownLook } from "./pieces.js";
import { Caveats, Talents, modulesOf, passage } from "./texts.js";

/** @import { Game } from "./game.js" */
/** @typedef {{ game: Game, id: string, edit: (change: import("./loadouts.js").Change) => void }} Props */

const LARGEST_FILE = 30_000; // bytes; with its quotes escaped, it must fit in a frame

/** @template T @param {string} label @param {[T, { name: string, text?: string }][]} options @param {T} chosen @param {(value: T) => void} choose */
const choices = (label, options, chosen, choose) =>
  html`<h3>${label}</h3><div class="choices" role="group" aria-label=${label}>
    ${options.map(
      ([value, option]) => html`<button class="card" aria-pressed=${value === chosen} onClick=${() => choose(value)}>
      <b>${option.name}</b>${option.text && html`<span class="small muted"><${Emphasis} text=${option.text} /></span>`}
      <${Caveats} entry=${option} />
    </button>`,
    )}
  </div>`;

/** @param {string} label @param {string[]} options @param {number} chosen @param {(index: number) => void} choose */
const menu = (label, options, chosen, choose) =>
  options.length > 0 &&
  html`<label class="field grow">${label}
    <select value=${chosen} onChange=${(/** @type {any} */ event) => choose(Number(event.target.value))}>
      ${options.map((text, index) => html`<option value=${index}>${text}</option>`)}
    </select>
  </label>`;

/** @param {Props & { fighter: Wire.Fighter }} props */
function Training({ game, id, edit, fighter }) {
  const { trainings = [] } = game.pack;
  const potentials = (fighter.potentials?.length ? fighter : game.pack).potentials ?? [];
  const { entries = {}, ops = {}, picks = {} } = game.state.loadout;
  const pick = picks[id];
  const { skill = 0, module = 0 } = pick ?? entries[id] ?? {};
  const setEntry = (/** @type {Wire.Entry} */ change) =>
    edit({ [pick ? "picks" : "entries"]: { [id]: { ...change } } });
  const grower = pick?.candidate ?? id;
  const grow = (/** @type {Wire.Growth} */ change) => edit({ ops: { [grower]: { ...change } } });
  /** @type {[number | "none", { name: string, text?: string }][]} */
  const modules = [...modulesOf(ownLook(game, { kind: "operator", id })).entries(), ["none", { name: "No module" }]];
  return html`${choices("Skill", [...fighter.skills.entries()], skill, (skill) => setEntry({ skill }))}
    ${modules.length > 1 && choices("Module, as an elite", modules, module, (module) => setEntry({ module }))}
    <div class="row">
      ${menu(
        "Potential",
        potentials.map(({ text }, index) => [index + 1, text].filter(Boolean).join(": ")),
        (ops[grower]?.potential ?? potentials.length) - 1,
        (index) => grow({ potential: index + 1 }),
      )}
      ${menu(
        "Training",
        trainings.map(({ name }) => name),
        ops[grower]?.training ?? trainings.length - 1,
        (training) => grow({ training }),
      )}
    </div>`;
}

/** @param {Props} props */
function Filling({ game, id, edit }) {
  const pick = game.state.loadout.picks?.[id];
  const candidates = Object.entries(game.pack.candidates ?? {});
  const names = ["Empty", ...candidates.map(([, { name, role }]) => `${name}, ${role}`)];
  return html`<div class="row">${menu(
    "Who fills this slot",
    names,
    1 + candidates.findIndex(([key]) => key === pick?.candidate),
    (index) => edit({ picks: { [id]: index ? { candidate: candidates[index - 1][0], skill: null, module: null } : null } }),
  )}</div>`;
}

/** @param {Props} props */
function Editor(props) {
  const { game, id, edit } = props;
  const {
    pack,
    state: { loadout, sheets },
  } = game;
  const { notOwned = [], picks = {} } = loadout;
  const look = ownLook(game, { kind: "operator", id });
  const operator = pack.operators[id];
  useEffect(() => void (look.fighter && game.client.send({ t: "room.sheet", operator: id })), [id, loadout]);
  const forms = look.fighter && sheets?.operator === id ? sheets.forms : [];
  const isStoodIn = notOwned.includes(id);
  const isFixed = isStoodIn || pack.candidates?.[picks[id]?.candidate]?.prototype;
  const toggleOwned = () => edit({ notOwned: { [id]: !isStoodIn } });
  return html`<section class="stack tight scrolls editor">
    <${Heading} look=${look} sheet=${forms[0]} />
    <${BondTags} pack=${pack} ids=${look.bonds} />
    ${!operator && html`<${Filling} ...${props} />`}
    <div class="forms">${forms.map((sheet) => html`<div><h3>${sheet.elite ? "Elite" : "Normal"}</h3><${SheetFacts} sheet=${sheet} /></div>`)}</div>
    <${Talents} fighter=${look.fighter} potential=${loadout.ops?.[picks[id]?.candidate ?? id]?.potential} />
    ${passage("Trait", operator?.trait)}
    ${isFixed ? passage("Skill", look.fighter?.skills[0]) : look.fighter && html`<${Training} ...${props} fighter=${look.fighter} />`}
    ${
      operator?.standIn &&
      html`<label class="row"><input type="checkbox" checked=${isStoodIn} onChange=${toggleOwned} />
      Field the stand-in, ${pack.standIns?.[operator.standIn].name}, in place of ${operator.name}</label>`
    }
  </section>`;
}

/** @param {{ game: Game, onClose: () => void }} props */
export function LoadoutDialog({ game, onClose }) {
  const { pack, state } = game;
  const ids = [
    ...Object.keys(pack.operators).filter((id) => !pack.operators[id].hidden),
    ...Object.keys(pack.customSlots ?? {}),
  ];
  const roster = ids
    .map((id) => ({ id, look: ownLook(game, { kind: "operator", id }) }))
    .sort((one, other) => one.look.tier - other.look.tier);
  const [id, setId] = useState(roster[0].id);
  const [search, setSearch] = useState("");
  // A new object each time, so that a control that was refused is drawn again as the server has it.
  const [{ error = "", news = "" }, setOutcome] = useState(/** @type {{ error?: string, news?: string }} */ ({}));
  const edit = async (/** @type {import("./loadouts.js").Change} */ change) =>
    setOutcome({ error: (await game.loadouts.edit(change))?.msg });
  const found = roster.filter(({ look }) =>
    [look.name, look.role, ...look.bonds.map((bond) => pack.bonds[bond].name)].some((text) =>
      text.toLowerCase().includes(search.trim().toLowerCase()),
    ),
  );

  /** @param {{ target: HTMLInputElement }} event */
  async function importFile({ target }) {
    const file = target.files?.[0];
    if (!file) return;
    const refusal =
      file.size > LARGEST_FILE
        ? { msg: "that file is too large to be a loadout" }
        : await game.loadouts.import(await file.text());
    const { kept = 0, dropped = [] } = game.state.imported ?? {};
    const news = `Imported ${plural(kept ?? 0, "setting")}. ${dropped.length ? `Left out: ${dropped.join("; ")}.` : ""}`;
    setOutcome({ error: refusal?.msg, news });
    target.value = "";
  }
  async function reset() {
    const text = "Every skill, module, potential, training, stand-in and custom slot goes back to how it came.";
    if (await game.confirm({ title: "Reset the loadout?", text, label: "Reset everything" }))
      setOutcome({ error: (await game.loadouts.import(fileText({})))?.msg });
  }

  return html`<${Dialog} title="Loadout" onClose=${onClose} wide>
    <div class="loadout">
      <div class="stack tight">
        <input type="search" aria-label="Search" placeholder="Name, class or bond" onInput=${(/** @type {any} */ event) => setSearch(event.target.value)} />
        <div class="roster scrolls">${found.map(
          (each) => html`<button key=${each.id} aria-pressed=${each.id === id} onClick=${() => setId(each.id)}>
          <${Token} look=${each.look} /><span class="clip">${each.look.name}</span>
        </button>`,
        )}</div>
      </div>
      <${Editor} game=${game} id=${id} edit=${edit} />
    </div>
    ${
      error
        ? html`<p class="bad" role="alert">${sentence(error)}</p>`
        : news && html`<p class="small" role="status">${news}</p>`
    }
    <footer class="row wrap">
      <label class="button">Import<input class="unseen" type="file" accept=".json,application/json" onChange=${importFile} /></label>
      <button onClick=${() => save(fileText(state.loadout), "stronghold.loadout.json")}><${Icon} name="download" />Export</button>
      <button class="danger" onClick=${reset}>Reset</button>
      <span class="grow" /><button class="primary" onClick=${onClose}>Done</button>
    </footer>
  <//>`;
}
