// The player's loadout. The server keeps it and brings it to each seat, so the page sends only what changes.
import { store } from "./store.js";

/** @typedef {Omit<Wire.RoomChangeLoadout, "t">} Change */

/** A loadout file with every part. @param {Wire.Loadout} loadout */
export const fileText = ({ entries = {}, ops = {}, notOwned = [], picks = {} }) =>
  JSON.stringify({ v: 1, entries, ops, notOwned, picks });

export class Loadouts {
  #isHandingOver = false;
  #game;

  /** @param {import("./game.js").Game} game */
  constructor(game) {
    this.#game = game;
  }

  /** Whenever the room shows the player in a seat. A loadout that an older page stored goes to the server. */
  async seated() {
    const loadout = store.get("loadout");
    if (!loadout || this.#isHandingOver || this.#game.state.room?.matchId) return;
    this.#isHandingOver = true;
    const refusal = await this.#game.client.request({ t: "room.adoptLoadout", loadout });
    this.#isHandingOver = refusal?.code === "BAD_MSG"; // asking again cannot help
    if (!refusal) store.delete("loadout");
  }

  /** @param {Wire.LoadoutState} state */
  heard({ kept, dropped = [] }) {
    const isImport = typeof kept === "number";
    if (dropped.length && !isImport)
      this.#game.announce(`Some of your saved loadout cannot be used here (${dropped.slice(0, 3).join("; ")}).`);
  }

  /** @param {Change} change */
  edit(change) {
    return this.#game.client.request({ t: "room.changeLoadout", ...change });
  }

  /** @param {string} text of a loadout file */
  import(text) {
    return this.#game.client.request({ t: "room.import", text, keep: true });
  }
}
