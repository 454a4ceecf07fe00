// The package's checks, against a server that holds the key and cheats. test_package.py runs this.
import assert from "node:assert/strict";
import { test } from "node:test";
import { Proofs } from "../../../referee/web/static/client/proofs.js";
import * as signatures from "../../../referee/web/static/client/signatures.js";
import { encode } from "../../../referee/web/static/client/vendor/cbor.js";

const { EMPTY_HEAD, hashOf, jointSeed, nextHash, publicKeyOf, seedCommitment, sign } = signatures;
const [KEY, SECRET, OTHER] = ["11", "22", "33"].map((byte) => byte.repeat(32));
const signed = (purpose, statement) => ({
  statement,
  signature: { key: publicKeyOf(KEY), value: sign(KEY, purpose, statement) },
});

/** One player's match, whose device keeps its state as JSON text. */
class Table {
  failures = [];
  #texts = new Map();

  constructor(seat = {}) {
    this.reload(0);
    this.proofs.hear({ t: "room.state", matchId: null });
    this.reveal = this.begin("m1", seat);
  }

  reload(lastRid) {
    const texts = this.#texts;
    const store = {
      get: (key) => JSON.parse(texts.get(key) ?? "null") ?? undefined,
      set: (key, value) => texts.set(key, JSON.stringify(value)),
    };
    this.proofs = new Proofs(store, ({ kind, text }) => kind === "failure" && this.failures.push(text));
    this.hello = this.proofs.greeting();
    this.proofs.hear({ t: "welcome", playerId: "p", lastRid, roomCode: "ROOM", packHash: "pack" });
    if (this.header) this.proofs.hear(this.header);
  }

  begin(match, seat = {}) {
    const own = { player: "p", key: this.hello.publicKey, nonceCommitment: this.hello.nonceCommitment, ...seat };
    const body = encode({ pack: "pack", commitment: seedCommitment(SECRET), seats: [own] });
    const head = nextHash(EMPTY_HEAD, [match, 0, 0, "header", body]);
    const receipt = signed("round", { match, round: 0, records: 1, head, intents: [] });
    this.header = { t: "m.header", header: Buffer.from(body).toString("base64"), receipt };
    return this.proofs.hear(this.header);
  }

  buy(rid, isAnswered = true) {
    this.proofs.sending(rid, { t: "g.buy", slot: 0 });
    if (isAnswered) this.proofs.answered(rid, true);
  }

  /** `bought` has the slot that the log holds for each rid. */
  round(records, bought = {}, head = OTHER) {
    let own = { rid: -1, hash: hashOf(["intents", "m1", 0]) };
    for (const [rid, slot] of Object.entries(bought)) {
      own = { rid: +rid, hash: nextHash(own.hash, { kind: "act", seat: 0, intent: { t: "g.buy", slot }, rid: +rid }) };
    }
    this.proofs.hear({
      t: "m.round",
      receipt: signed("round", { match: "m1", round: 1, records, head, intents: [own] }),
    });
  }

  finish({ secret = SECRET, nonces = [this.reveal.nonce], seed = jointSeed(secret, nonces) } = {}) {
    const receipt = signed("seal", { match: "m1", records: 99, head: OTHER, ending: "victory" });
    this.proofs.hear({ t: "m.receipt", receipt, secret, nonces });
    this.proofs.hear({ t: "m.result", matchId: "m1", seed });
  }
}

test("an honest server fails no check, across reloads, lost answers and another device", () => {
  const table = new Table();
  table.buy(1);
  table.buy(2, false); // refused
  table.buy(3, false); // accepted
  table.buy(4, false); // never arrives
  table.reload(3);
  table.round(5, { 1: 0, 3: 0 });
  assert.equal(table.proofs.signedIntents().since, -1);
  table.reload(6);
  table.round(8, { 1: 0, 3: 0, 6: 4 });
  table.buy(7);
  const { since, upTo } = table.proofs.signedIntents();
  table.round(9, { 1: 0, 3: 0, 6: 4, 7: 0 });
  table.finish();
  const { receipts, isChecked } = table.proofs.kept.of("m1");
  assert.deepEqual([table.failures, since, upTo, receipts.length, isChecked], [[], 6, 7, 5, true]);
});

const CHEATS = {
  "a swapped intent": [/lacks or changes a move/, (table) => (table.buy(1), table.round(5, { 1: 2 }))],
  "a dropped intent": [/lacks or changes a move/, (table) => (table.buy(1), table.round(5))],
  "an invented intent": [/did not make/, (table) => table.round(5, { 7: 0 })],
  "a fork": [/two different histories/, (table) => (table.round(5), table.reload(0), table.round(5, {}, SECRET))],
  "a rollback": [/turned the match back/, (table) => (table.round(9), table.reload(0), table.round(5))],
  "a restart for a better seed": [/dropped the match/, (table) => (table.reload(0), table.begin("m2"))],
  "a second header": [/two different starts/, (table) => assert.equal(table.begin("m1", { name: "x" }), undefined)],
  "another secret": [/not made of what was committed/, (table) => table.finish({ secret: OTHER })],
  "another nonce": [/not made of what was committed/, (table) => table.finish({ nonces: [OTHER] })],
  "another seed": [/not played on the seed/, (table) => table.finish({ seed: OTHER })],
  "a hidden secret": [/did not show how/, (table) => table.finish({ secret: null, nonces: [], seed: OTHER })],
  "another pack": [
    /other content/,
    ({ proofs }) => (proofs.hear({ t: "m.pack", packHash: "easy" }), proofs.hear({ t: "m.public", matchId: "m1" })),
  ],
  "a false signature": [
    /signature on a receipt is false/,
    ({ proofs }) => proofs.hear({ t: "m.round", receipt: signed("seal", { match: "m1", records: 5 }) }),
  ],
};

for (const [name, [told, cheat]] of Object.entries(CHEATS)) {
  test(`${name} is caught`, () => {
    const table = new Table();
    cheat(table);
    assert.equal(table.failures.length, 1);
    assert.match(table.failures[0], told);
  });
}

test("a replaced key is caught, and no nonce is revealed for a commitment that is not ours", () => {
  const table = new Table({ key: OTHER, nonceCommitment: OTHER });
  assert.equal(table.reveal, undefined);
  assert.match(table.failures.join(), /not this device's/);
});
