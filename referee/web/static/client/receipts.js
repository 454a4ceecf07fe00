// What a device keeps of each match: the server's receipts, and what its checks of them found.

const MOST_MATCHES = 100; // at about 15 KB each, well within a browser's storage

/** No honest server causes a `failure`. A `notice` accuses nobody.
 * @typedef {{ matchId: string, kind: "failure" | "notice", text: string }} Finding */
/** `isChecked` once this device has followed the match to its seal, and held the seed to its commitments.
 * @typedef {{ receipts: (Wire.Receipt | Wire.RoundReceipt)[], findings: Finding[], isChecked: boolean }} Kept */

export class KeptReceipts {
  #store;

  /** @param {import("./client.js").Store} store */
  constructor(store) {
    this.#store = store;
  }

  /** Oldest first. @returns {string[]} */
  get matchIds() {
    return this.#store.get("receipts") ?? [];
  }

  /** Its `receipts`, as JSON, are a file for `referee audit --receipt`. @param {string} matchId @returns {Kept} */
  of(matchId) {
    return this.#store.get(`receipts.${matchId}`) ?? { receipts: [], findings: [], isChecked: false };
  }

  /** @param {string} matchId @param {Wire.Receipt | Wire.RoundReceipt} receipt */
  add(matchId, receipt) {
    const { receipts } = this.of(matchId);
    if (receipts.some(({ signature }) => signature.value === receipt.signature.value)) return;
    this.#change(matchId, { receipts: [...receipts, receipt] });
  }

  /** @param {Finding} finding @returns whether it is new */
  note(finding) {
    const { findings } = this.of(finding.matchId);
    if (findings.some(({ text }) => text === finding.text)) return false;
    this.#change(finding.matchId, { findings: [...findings, finding] });
    return true;
  }

  /** @param {string} matchId */
  markChecked(matchId) {
    this.#change(matchId, { isChecked: true });
  }

  /** @param {string} matchId @param {Partial<Kept>} changes */
  #change(matchId, changes) {
    this.#store.set(`receipts.${matchId}`, { ...this.of(matchId), ...changes });
    const ids = this.matchIds;
    if (ids.includes(matchId)) return;
    // The evidence of a failure is never given up for room.
    const isSpare = (/** @type {string} */ id) => !this.of(id).findings.some(({ kind }) => kind === "failure");
    const spare = ids.length < MOST_MATCHES ? undefined : ids.find(isSpare);
    if (spare !== undefined) this.#store.delete(`receipts.${spare}`);
    this.#store.set("receipts", [...ids.filter((id) => id !== spare), matchId]);
  }
}
