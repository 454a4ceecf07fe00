// Paints operators, summons, enemies, shots and crates.
import { ENEMY_EYES, ICONS, ROLE_COLOURS, enemyLook, tierColour } from "../shared/art.js";
import { FACING_ANGLES, paintDevice } from "./ground.js";
import { circle, inBox, outline, paintBar, paintIcon, paintText, pathOf, roundBox } from "./paint.js";
import { MILLI } from "./playback.js";

/** @import { Actor, Playback } from "./playback.js" */

/** @type {Record<string, string>} */
export const DAMAGE_COLOURS = {
  physical: "#ffe9c2",
  arts: "#d2a6ff",
  true: "#ffffff",
  elemental: "#ff7fc0",
  heal: "#6ef0a8",
  none: "#9aabc2",
};
/** @type {Record<string, string>} */
const STATUS_COLOURS = {
  stun: "#ffe14d",
  cold: "#a5dcff",
  freeze: "#5cb8ff",
  sleep: "#b9a8f5",
  slow: "#c2a878",
  bind: "#e09a52",
  fragile: "#ff7fc0",
  silence: "#9aabc2",
  disarm: "#ff9d7a",
  poison: "#a3d94f",
  invulnerable: "#ffffff",
  sluggish: "#8a7448",
  levitate: "#c9f0e4",
  fear: "#8d5cf0",
  tremble: "#d96a5a",
  paralysis: "#f2f08a",
  undying: "#ff5560",
  guarded: "#7fe3f5",
};
const LUNGE_TICKS = 10;
const NAMED_FROM = 80; // pixels in a tile

/** @param {Actor} actor */
export function sizeOfActor({ figure, who }) {
  if (figure.huge) return 2.3;
  if (!who.enemy) return who.role === "summon" ? 0.56 : 0.72;
  return { normal: 0.5, elite: 0.66, part: 0.7, leader: 1.05 }[who.enemy.rank ?? "normal"];
}

/** @param {CanvasRenderingContext2D} context @param {Actor} actor @param {Playback} playback */
function paintDefender(context, actor, playback) {
  const { x, y, figure, who } = actor;
  const size = sizeOfActor(actor);
  const edge = tierColour(who.tier);
  const isDown = playback.enums.Presence[figure.presence] !== "standing";
  if (figure.skillRunning) {
    const glow = size + 0.16 + 0.04 * Math.sin(playback.time / 6);
    roundBox(context, x - glow / 2, y - glow / 2, glow, glow, 0.22, "#ff9f1c77");
    outline(context, "#ffd27a", 0.02);
  }
  context.globalAlpha *= isDown ? 0.35 : 1;
  const facing = /** @type {Wire.Facing} */ (playback.enums.Facing[figure.facing]);
  inBox(context, x, y, size, FACING_ANGLES[facing], () => {
    context.fillStyle = edge;
    context.fill(pathOf("M24 7.5l5 4.5-5 4.5z"));
  });
  roundBox(context, x - size / 2, y - size / 2, size, size, 0.15, who.elite ? "#3a2f14" : "#111a28");
  outline(context, edge, 0.045);
  paintIcon(context, ICONS[who.role], x, y - 0.03, size * 0.58, ROLE_COLOURS[who.role] ?? edge);
  if (context.getTransform().a > NAMED_FROM * devicePixelRatio)
    paintText(context, who.name, x, y - size / 2 - 0.02, 0.115, "#e8eef7");
  if (who.elite) paintText(context, "★", x - size / 2 + 0.04, y - size / 2 + 0.16, 0.22, "#ffd27a");
  context.globalAlpha = 1;
  if (isDown) return paintBar(context, x, y + size / 2 - 0.06, size, figure.comeback / MILLI, "#9aabc2");
  paintHealth(context, figure, x, y + size / 2 - 0.08, size, "#5ad597");
  if (figure.charge) {
    paintBar(
      context,
      x,
      y + size / 2 + 0.01,
      size,
      figure.charge / MILLI,
      figure.skillRunning ? "#ffb347" : "#5cb8ff",
      0.04,
    );
  }
}

/** @param {CanvasRenderingContext2D} context @param {Wire.Figure} figure @param {number} x @param {number} y
 * @param {number} width @param {string} colour */
function paintHealth(context, { health, maxHealth, shield }, x, y, width, colour) {
  paintBar(context, x, y, width, health / maxHealth, colour);
  if (shield)
    roundBox(context, x - width / 2, y - 0.02, width * Math.min(shield / maxHealth, 1), 0.04, 0.02, "#e8eef7");
}

/** @param {CanvasRenderingContext2D} context @param {Actor} actor @param {Playback} playback */
function paintEnemy(context, actor, playback) {
  const { x, figure, who } = actor;
  const size = sizeOfActor(actor);
  const stride = Math.sin(playback.time / 5 + figure.id);
  const y = actor.y - (figure.flying ? 0.2 + 0.03 * stride : 0);
  const { body, colour } = enemyLook(who.enemy);
  context.beginPath();
  context.ellipse(x, actor.y + size * 0.46, size * 0.4, size * 0.12, 0, 0, 2 * Math.PI);
  context.fillStyle = "#0006";
  context.fill();
  if (playback.enums.Presence[figure.presence] === "reviving") context.globalAlpha = 0.3;
  inBox(context, x, y, size, figure.blocker < 0 && !figure.huge ? 0.08 * stride : 0, () => {
    Object.assign(context, {
      fillStyle: colour,
      lineWidth: Math.min(1.6, 1.1 / size),
      strokeStyle: who.enemy?.rank ? "#fff" : "#1a0d12",
    });
    context.fill(pathOf(body));
    context.stroke(pathOf(body));
    context.fillStyle = "#1a0d12";
    context.fill(pathOf(ENEMY_EYES));
  });
  context.globalAlpha = 1;
  if (figure.health < figure.maxHealth || figure.shield) {
    paintHealth(context, figure, x, y - size / 2 - 0.11, Math.max(size, 0.5), "#ff7078");
  }
}

/** Those who have just struck lean towards their target, and enemies on one path are spread a little.
 * @param {Playback} playback @returns {Actor[]} in the order of painting */
export function posed(playback) {
  const strikes = playback.happenings.filter(
    ({ event }) => playback.enums.EventKind[event.kind] === "attack" && playback.time - event.tick < LUNGE_TICKS,
  );
  const shown = playback.actors().filter(({ figure }) => playback.enums.Presence[figure.presence] !== "hidden");
  const actors = shown.map((actor) => {
    const y = actor.y + (actor.who.enemy && !actor.figure.huge ? (((actor.figure.id * 3) % 5) - 2) * 0.05 : 0);
    const strike = strikes.findLast(({ event }) => event.unit === actor.figure.id);
    if (!strike?.from) return { ...actor, y };
    const angle = Math.atan2(strike.from.y - actor.y, strike.from.x - actor.x);
    const lean = 0.09 * Math.sin((Math.PI * Math.max(playback.time - strike.event.tick, 0)) / LUNGE_TICKS);
    return { ...actor, x: actor.x + lean * Math.cos(angle), y: y + lean * Math.sin(angle) };
  });
  const layer = (/** @type {Actor} */ { figure, who }) => (figure.huge ? 0 : who.enemy ? 2 + figure.flying : 1);
  return actors.sort((one, other) => layer(one) - layer(other) || one.y - other.y);
}

/** @param {CanvasRenderingContext2D} context @param {Playback} playback @param {Wire.ShotFigure} shot */
function paintShot(context, playback, shot) {
  const [x, y] = [shot.x / MILLI, -shot.y / MILLI];
  const source = playback.actor(shot.source) ?? { x, y };
  const tail = Math.min(1, 0.45 / (Math.hypot(source.x - x, source.y - y) || 1));
  const colour = DAMAGE_COLOURS[playback.enums.DamageType[shot.damage]];
  context.beginPath();
  context.moveTo(x + (source.x - x) * tail, y + (source.y - y) * tail);
  context.lineTo(x, y);
  outline(context, `${colour}66`, 0.07);
  circle(context, x, y, 0.06, colour);
}

/** @param {CanvasRenderingContext2D} context @param {Playback} playback @param {number | null} selected a figure's id */
export function paintScene(context, playback, selected) {
  const { bottom, top, left, right } = playback.ground.bounds;
  for (const { row, column, health } of playback.scene.crates) {
    if (row < bottom || row > top || column < left || column > right) continue;
    paintDevice(context, { kind: "crate", tile: [row, column] });
    if (health < MILLI) paintBar(context, column, 0.3 - row, 0.7, health / MILLI, "#c79a5f");
  }
  for (const actor of posed(playback)) {
    const statuses = playback.statuses(actor.figure);
    const size = sizeOfActor(actor);
    const isHidden = statuses.includes("camouflage") || (statuses.includes("stealth") && !statuses.includes("revealed"));
    context.globalAlpha = isHidden ? 0.45 : 1;
    (actor.who.enemy ? paintEnemy : paintDefender)(context, actor, playback);
    statuses
      .filter((status) => status in STATUS_COLOURS)
      .forEach((status, index) => {
        circle(context, actor.x + size / 2, actor.y - size / 2 + 0.06 + 0.13 * index, 0.055, STATUS_COLOURS[status]);
        outline(context, "#05080d", 0.02);
      });
    if (actor.figure.id !== selected) continue;
    circle(context, actor.x, actor.y, size * 0.78);
    outline(context, "#fff", 0.035);
  }
  for (const shot of playback.scene.shots) paintShot(context, playback, shot);
}
