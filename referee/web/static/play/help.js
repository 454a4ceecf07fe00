// How to play, with the figures of the pack in use.
import { framed } from "../battle/ground.js";
import { MapFrame } from "../battle/view.js";
import { Dialog } from "../shared/ui.js";
import { html } from "../vendor/preact.js";

/** @param {Wire.Pack} pack */
const steps = ({ match: { economy, limits } }) => [
  [
    "Recruit",
    "Buy operators in the shop; a higher level offers higher tiers. Funds that you do not spend are lost when the battle begins.",
  ],
  [
    "Merge",
    `${economy.mergeCount} copies of an operator merge into an elite, whose figures are in brackets, and earn a free reward. ${economy.itemMergeCount} copies of an item merge too.`,
  ],
  [
    "Place",
    "Drag an operator onto the board, or tap it and then a tile. Turn it so that its range covers the lanes. To give it an item, drop the item on it.",
  ],
  [
    "Bond",
    "Enough operators who share a bond make it active. Layers make a bond stronger and last all match, but most are gained only while the bond is active.",
  ],
  [
    "Hold",
    `Battles play by themselves. Each enemy that gets through, or still stands at 0:00, costs 1 life, up to ${limits.lifeLossPerRound} a round, unless teammates stop it in a unite battle.`,
  ],
  [
    "Win",
    "In the last round the team pools its life, and must bring down the leader before leaks, its abilities and overtime drain it.",
  ],
];

/** By the stage legend's mark, or the device's kind. @param {Wire.Pack} pack @returns {[string, string, string][]} */
const terrain = ({ battle }) => [
  ["S", "Gate", "Enemies come from here."],
  ["E", "Stronghold", "They must not reach it."],
  [".", "Road", "Operators here block walkers."],
  ["^", "High ground", "For ranged operators. Nobody walks here."],
  ["=", "Fenced ground", "For operators. Nobody walks here."],
  ["_", "Floor", "Enemies cross it, and nobody can stand on it."],
  ["m", "Mire", `${battle.mireSlow}% slower, and ${battle.mireAttackSpeed} less attack speed.`],
  ["w", "Deep water", `${battle.waterSlow}% slower, and ${battle.waterDamage} damage a second.`],
  ["i", "Infection", `${battle.infectionDamage} damage a second, and ${battle.infectionAttack}% more attack.`],
  ["s", "Smog", "Only what an operator blocks can aim at it."],
  ["I", "Teleport", "Enemies vanish here, and come out at its exit."],
  ["crate", "Crate", "Walkers go round it, or break it if they must."],
  ["blower", "Blower", `${battle.windAttack}% more attack facing with its wind, and less against it.`],
];

const KEYS = [
  ["1–9", "Buy"],
  ["D", "Refresh the shop"],
  ["F", "Freeze the shop"],
  ["L", "Level up"],
  ["R", "Turn the selected piece"],
  ["C", "Cast the aimed art"],
  ["Delete", "Sell or destroy it"],
  ["Esc", "Let go, and close details"],
  ["G", "Ready"],
  ["Tab, arrows, Enter", "Move about and select"],
];

/** @param {string} key */
function sample(key) {
  const devices = key.length > 1 ? [/** @type {Wire.Device} */ ({ kind: key, tile: [0, 0] })] : [];
  return framed({ rows: [devices.length ? "." : key], origin: [0, 0], devices }, [[0, 0]]);
}

/** @param {{ game: import("./game.js").Game, onClose: () => void }} props */
export const Help = ({ game: { pack }, onClose }) =>
  html`<${Dialog} title="How to play" onClose=${onClose} wide>
    <ol class="steps">${steps(pack).map(([title, text], index) => html`<li><h2 class="gold">${index + 1}. ${title}</h2><p>${text}</p></li>`)}</ol>
    <ul class="terrain small" aria-label="Terrain">${terrain(pack).map(
      ([key, name, text]) =>
        html`<li class="row"><div class="sample"><${MapFrame} ground=${sample(key)} /></div><p><b>${name}.</b> ${text}</p></li>`,
    )}</ul>
    <p class="row wrap small keys">${KEYS.map(([key, does]) => html`<span><kbd>${key}</kbd> ${does}</span>`)}</p>
  <//>`;
