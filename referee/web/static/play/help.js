import { Dialog } from "../shared/ui.js";
import { html } from "../vendor/preact.js";

const STEPS = [
  [
    "Recruit",
    "Buy operators in the shop; a higher level offers higher tiers. Copies of one merge into an elite, whose figures are in brackets.",
  ],
  ["Place", "Drag an operator onto the board, or tap it and then a tile. Turn it so that its range covers the lanes."],
  ["Bond", "Operators who share a bond strengthen each other. To give one an item, drop the item on it."],
  [
    "Hold",
    "Battles play by themselves. Enemies that get through cost life, unless teammates stop them in a unite battle.",
  ],
  ["Win", "In the last round, the team takes on the leader together."],
];
const KEYS = [
  ["1–9", "Buy"],
  ["D", "Refresh the shop"],
  ["F", "Freeze the shop"],
  ["L", "Level up"],
  ["R", "Turn the selected piece"],
  ["Delete", "Sell or destroy it"],
  ["Esc", "Let go of it"],
  ["G", "Ready"],
  ["Tab, arrows, Enter", "Move about and select"],
];

/** @param {{ onClose: () => void }} props */
export const Help = ({ onClose }) =>
  html`<${Dialog} title="How to play" onClose=${onClose} wide>
    <ol class="steps">${STEPS.map(([title, text], index) => html`<li><h2 class="gold">${index + 1}. ${title}</h2><p>${text}</p></li>`)}</ol>
    <p class="row wrap small keys">${KEYS.map(([key, does]) => html`<span><kbd>${key}</kbd> ${does}</span>`)}</p>
  <//>`;
