// The components that show a map, a battle on it, and one of its units.
import { ROLE_COLOURS } from "../shared/art.js";
import { compact, words } from "../shared/format.js";
import { Emphasis, EnemyIcon, Facts, Icon, Meter, useTicking } from "../shared/ui.js";
import { html, useEffect, useRef } from "../vendor/preact.js";
import { paintEffects } from "./effects.js";
import { paintScene, posed, sizeOfActor } from "./figures.js";
import { MARGIN, mapContext, paintGround, sizeOf } from "./ground.js";
import { MILLI } from "./playback.js";

/** @import { Playback } from "./playback.js" */

/** The ground, as large as fits its parent, which must have a height of its own. Children lie over it.
 * @param {{ ground: import("./ground.js").Ground, children?: unknown }} props */
export function MapFrame({ ground, children }) {
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  useEffect(() => {
    const element = /** @type {HTMLCanvasElement} */ (canvas.current);
    const observer = new ResizeObserver(() => paintGround(mapContext(element, ground.bounds), ground));
    observer.observe(element);
    return () => observer.disconnect();
  }, [ground]);
  const { columns, rows } = sizeOf(ground.bounds);
  return html`<div class="map-room">
    <div class="map" style=${{ "--columns": columns, "--rows": rows, "--margin": MARGIN }}>
      <canvas ref=${canvas} />${children}
    </div>
  </div>`;
}

/** Draws `playback` at `clock()` ticks on every frame. A click or the arrow keys select a unit.
 * @param {{ playback: Playback, clock: () => number, selected: number | null,
 *   onSelect: (id: number | null) => void, children?: unknown }} props */
export function BattleView(props) {
  const { playback, selected, onSelect } = props;
  const canvas = useRef(/** @type {HTMLCanvasElement | null} */ (null));
  const latest = useRef(props);
  latest.current = props;

  useEffect(() => {
    const element = /** @type {HTMLCanvasElement} */ (canvas.current);
    let shown = "";
    let frame = requestAnimationFrame(function paint() {
      const time = latest.current.clock();
      const moment = [time, playback.end, latest.current.selected, element.clientWidth].join();
      if (moment !== shown) {
        playback.seek(time);
        const context = mapContext(element, playback.ground.bounds);
        paintScene(context, playback, latest.current.selected);
        paintEffects(context, playback);
      }
      shown = moment;
      frame = requestAnimationFrame(paint);
    });
    return () => cancelAnimationFrame(frame);
  }, [playback]);

  /** @param {MouseEvent} click */
  function pick({ offsetX, offsetY }) {
    const { bounds } = playback.ground;
    const tile = (canvas.current?.clientWidth ?? 1) / (sizeOf(bounds).columns + 2 * MARGIN);
    const [x, y] = [offsetX / tile - MARGIN - 0.5 + bounds.left, offsetY / tile - MARGIN - 0.5 - bounds.top];
    const hit = posed(playback).findLast(
      (actor) => Math.hypot(actor.x - x, actor.y - y) < sizeOfActor(actor) / 2 + 0.15,
    );
    onSelect(hit?.figure.id ?? null);
  }

  /** @param {KeyboardEvent} press */
  function cycle(press) {
    const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[press.key];
    if (!step) return;
    press.preventDefault();
    const ids = playback.scene.units.map(({ id }) => id);
    onSelect(ids.at((ids.indexOf(selected ?? -1) + step) % ids.length) ?? null);
  }

  return html`<${MapFrame} ground=${playback.ground}>
    <canvas ref=${canvas} class="battle" tabindex="0" role="img" onClick=${pick} onKeyDown=${cycle}
      aria-label="The battle. The arrow keys inspect its units." />
    ${props.children}
  <//>`;
}

/** @type {[stat: string, label: string, divisor: number][]} */
const SHOWN_STATS = [
  ["attack", "Attack", 1],
  ["defence", "Defence", 1],
  ["resist", "Resist", 1],
  ["attack_speed", "Speed", 1],
  ["block", "Block", 1],
  ["move_speed", "Pace", MILLI],
];

/** A unit's live state. @param {{ playback: Playback, id: number }} props */
export function UnitInspector({ playback, id }) {
  useTicking(150);
  const actor = playback.actor(id);
  if (!actor) return html`<p class="muted">That unit is not on the field.</p>`;
  const { figure, who } = actor;
  const presence = playback.enums.Presence[figure.presence];
  const states = [...(presence === "standing" ? [] : [presence]), ...playback.statuses(figure)];
  const stats = SHOWN_STATS.filter(([stat]) => stat !== (who.enemy ? "block" : "move_speed"));
  return html`<section class="stack tight inspector" aria-label="Unit">
    <h2 class="row" style=${{ color: ROLE_COLOURS[who.role] }}>
      ${who.enemy ? html`<${EnemyIcon} enemy=${who.enemy} />` : html`<${Icon} name=${who.role} />`}
      ${who.name}${who.elite && " ★"}
    </h2>
    <p class="small">Health ${compact(figure.health)} / ${compact(figure.maxHealth)}${figure.shield ? `, shield ${compact(figure.shield)}` : ""}</p>
    <${Meter} share=${figure.health / figure.maxHealth} tone=${who.enemy ? "bad" : "good"} />
    ${
      !who.enemy &&
      html`<p class="small">${figure.skillRunning ? "Skill running" : "Skill charge"}</p>
      <${Meter} share=${figure.charge / MILLI} tone=${figure.skillRunning ? "gold" : "info"} />`
    }
    <${Facts} rows=${stats.map(([stat, label, divisor]) => [label, figure.stats[playback.enums.Stat.indexOf(stat)] / divisor])} />
    <p class="row wrap">${states.map((state) => html`<span class="badge info">${words(state)}</span>`)}</p>
    ${who.text && html`<p class="small muted"><${Emphasis} text=${who.text} /></p>`}
  </section>`;
}
