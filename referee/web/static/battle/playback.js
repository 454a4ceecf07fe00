// A battle as a viewer sees it, at any moment between its ticks.
import { Battle, expand } from "../client/kernel.js";
import { groundOfRecord, groundOfSpec, identify } from "./cast.js";

export const MILLI = 1000;
const EVENT_TICKS = 60; // for which an event is shown
const MOST_EVENTS = 240;

/** @typedef {{ x: number, y: number }} Spot in tiles, with y growing down */
/** @typedef {Spot & { figure: Wire.Figure, who: import("./cast.js").Identity }} Actor */
/** @typedef {{ event: Wire.Event, at?: Actor, from?: Actor }} Happening */

export class Playback {
  /** The tick at which it was cut short. */
  end = Infinity;
  /** The moment on show, in ticks. It runs on after the end, so that the last events fade. */
  time = 0;
  /** @type {Happening[]} */
  happenings = [];
  /** @type {Map<number, Actor>} */
  #actors = new Map();
  /** @type {Map<number, Actor>} */
  #actorsBefore = new Map();

  /** @param {import("../client/kernel.js").Kernel} kernel @param {string} state as in `b.start`
   * @param {Wire.BattleSpec | null} spec @param {Wire.Pack} [pack] */
  static async open(kernel, state, spec, pack) {
    return new Playback(new Battle(kernel, await expand(state)), spec, pack);
  }

  /** @param {Battle} battle @param {Wire.BattleSpec | null} spec @param {Wire.Pack} [pack] */
  constructor(battle, spec, pack) {
    this.battle = battle;
    this.spec = spec;
    this.pack = pack;
    this.enums = battle.layout.enums;
    this.ground = spec ? groundOfSpec(spec) : groundOfRecord(battle);
    this.scene = this.#look();
  }

  get over() {
    return this.battle.finished || this.battle.tick >= this.end;
  }

  /** Forwards or back. @param {number} time in ticks */
  seek(time) {
    const { battle } = this;
    const tick = Math.min(Math.ceil(time), this.end);
    this.time = time;
    if (tick < battle.tick) {
      battle.restart();
      this.happenings = [];
      this.scene = this.#look();
    }
    for (const stop of [tick - 1, tick]) {
      if (stop <= battle.tick || battle.finished) continue;
      battle.runTo(stop);
      this.scene = this.#look();
    }
    this.happenings = this.happenings.filter(({ event }) => time - event.tick < EVENT_TICKS).slice(-MOST_EVENTS);
  }

  /** Everyone on the map, between the last two ticks. @returns {Actor[]} */
  actors() {
    const behind = Math.min(Math.max(this.scene.tick - this.time, 0), 1);
    return [...this.#actors.values()].map((actor) => {
      const { x, y } = this.#actorsBefore.get(actor.figure.id) ?? actor;
      const jumped = Math.hypot(x - actor.x, y - actor.y) > 1;
      return jumped ? actor : { ...actor, x: actor.x + (x - actor.x) * behind, y: actor.y + (y - actor.y) * behind };
    });
  }

  /** @param {number} id */
  actor(id) {
    return this.#actors.get(id);
  }

  /** @param {Wire.Figure} figure */
  statuses(figure) {
    return this.enums.Status.filter((_, bit) => (figure.statuses >> bit) & 1);
  }

  #look() {
    const scene = this.battle.scene();
    const before = (this.#actorsBefore = this.#actors);
    const actors = scene.units.map((figure) => {
      const known = scene.tick ? before.get(figure.id)?.who : undefined;
      const who = known ?? identify(figure, this.battle.layout, this.spec, this.pack);
      return { figure, who, x: figure.x / MILLI, y: -figure.y / MILLI };
    });
    this.#actors = new Map(actors.map((actor) => [actor.figure.id, actor]));
    const find = (/** @type {number} */ id) => this.#actors.get(id) ?? before.get(id);
    for (const event of this.battle.events(MOST_EVENTS)) {
      this.happenings.push({ event, at: find(event.unit), from: find(event.other) });
    }
    return scene;
  }
}
