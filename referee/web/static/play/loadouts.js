// Keeps the player's loadout from room to room. What is kept changes only by the player's own edits, so a lost
// connection, or a pack that lacks an operator, takes nothing from it.
import { store } from "./store.js";

/** @import { Refusal } from "../client/link.js" */
/** Gives the one part that changes, from the loadout as it is by then. @typedef {(loadout: Wire.Loadout) => Wire.Loadout} Change */

/** A loadout file with every part. @param {Wire.Loadout} loadout */
export const fileText = ({ entries = {}, ops = {}, notOwned = [], picks = {} }) =>
  JSON.stringify({ v: 1, entries, ops, notOwned, picks });

/** @param {Wire.Loadout} part @returns {Wire.ClientMessage} */
function requestFor({ entries, ops, notOwned, picks }) {
  if (notOwned) return { t: "room.ownership", notOwned };
  return picks ? { t: "room.diy", picks } : { t: "room.loadout", entries, ops };
}

export class Loadouts {
  /** @type {Promise<Refusal | null>} */
  #last = Promise.resolve(null);
  #game;

  /** @param {import("./game.js").Game} game */
  constructor(game) {
    this.#game = game;
  }

  /** Before asking for a seat. The debt is stored, as the answer may come only after a reload. */
  expectSeat() {
    if (store.get("loadout")) store.set("loadoutOwed", true);
  }

  /** Whenever the room shows the player in a seat. */
  seated() {
    if (store.get("loadoutOwed")) this.#inTurn(async () => null);
  }

  /** @param {Change} change */
  edit(change) {
    return this.#inTurn(async () => {
      const refusal = await this.#game.client.request(requestFor(change(this.#game.state.loadout)));
      const kept = store.get("loadout") ?? {};
      if (!refusal) store.set("loadout", { ...kept, ...change(kept) });
      return refusal;
    });
  }

  /** @param {string} text of a loadout file */
  import(text) {
    return this.#inTurn(async () => {
      const refusal = await this.#game.client.request({ t: "room.import", text });
      if (!refusal) store.set("loadout", this.#game.state.loadout);
      return refusal;
    });
  }

  /** Each step waits for the answer to the last, and for the kept loadout. @param {() => Promise<Refusal | null>} step */
  #inTurn(step) {
    return (this.#last = this.#last.then(async () => (await this.#bringAlong()) ?? step()));
  }

  /** @returns {Promise<Refusal | null>} a refusal if it must be tried again */
  async #bringAlong() {
    if (!store.get("loadoutOwed")) return null;
    const game = this.#game;
    const refusal = await game.client.request({ t: "room.import", text: fileText(store.get("loadout") ?? {}) });
    if (refusal && !["BAD_MSG", "WRONG_PHASE"].includes(refusal.code)) return refusal;
    store.delete("loadoutOwed");
    const unfit = refusal ? [refusal.msg] : (game.state.imported?.dropped ?? []);
    if (unfit.length)
      game.announce(`Some of your saved loadout cannot be used here (${unfit.slice(0, 3).join("; ")}).`);
    return null;
  }
}
