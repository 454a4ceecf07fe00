// The players' side of a log: the seed, and what each seat has signed. See docs/signing.md.
import { covers, hashOf, jointSeed, nextHash, nonceCommitment, seedCommitment } from "../client/signatures.js";
import { bytesToHex, sha256 } from "../client/vendor/noble.js";
import { need } from "./chains.js";

/** @import { Line, LogRecord } from "./file.js" */

const DERIVED = ["g.leave", "g.loadout"]; // the server makes these of other requests

/** By seat. @param {any} file @returns {string[]} */
export function namesOf(file) {
  /** @type {{ salt: string, text: string }[]} */
  const texts = file.texts ?? [];
  const known = new Map(texts.map(({ salt, text }) => [hashOf([salt, text]), text]));
  return file.log[0].entry.seats.map(
    (/** @type {any} */ seat, /** @type {number} */ number) =>
      known.get(seat.nameHash) || seat.name || `Seat ${number + 1}`,
  );
}

/** @param {any} file @param {string[]} heads @returns {Line} */
export function checkSeed(file, heads) {
  /** @type {LogRecord[]} */
  const log = file.log;
  const [{ seats, commitment }, secret] = [log[0].entry, bytesToHex(log[1].entry.seed)];
  need(seedCommitment(secret) === commitment, "The server's secret is not the one that it committed to.");
  /** @type {(string | null)[]} */
  const nonces = seats.map(() => null);
  for (const [number, { seq, entry }] of log.filter(({ kind }) => kind === "nonce").entries()) {
    need(seq === 2 + number, "A player's share of the seed was logged after the seed was drawn.");
    const { key, nonceCommitment: committed } = seats[entry.seat];
    const signed = covers({ key, value: entry.signature }, "header", [file.manifest.match, heads[1]]);
    need(signed && nonceCommitment(key, entry.nonce) === committed, "A player's share of the seed is forged.");
    nonces[entry.seat] = entry.nonce;
  }
  const result = log.find(({ kind }) => kind === "result")?.entry;
  need(!result || result.seed === jointSeed(secret, nonces), "The result names another seed than was drawn.");
  const names = namesOf(file);
  const [drew, late] = [true, false].map((revealed) =>
    names.filter((_, seat) => seats[seat].nonceCommitment && Boolean(nonces[seat]) === revealed).join(", "),
  );
  const text = drew ? `It was drawn together with ${drew}.` : "The server alone chose it.";
  return { topic: "Seed", state: drew ? "holds" : "word", text: text + (late && ` Left out: ${late}.`) };
}

/** `signedReports` has the seq of each report that its player's own key has signed.
 * @param {any} file @returns {{ lines: Line[], signedReports: Set<number> }} */
export function checkSeats(file) {
  const { match } = file.manifest;
  /** @type {any[]} */
  const listed = file.log[0].entry.seats;
  const seats = listed.map(({ key }, seat) => {
    const hashes = [hashOf(["intents", match, seat])]; // after each number of intents
    return { key, ownKeys: new Set([key]), hashes, counts: new Map([[-1, 0]]), signed: new Set(), isAutomatic: false };
  });
  const [signedReports, records] = [new Set(), new Map()];
  let { release, format } = file.log[0].entry;
  for (const { seq, kind, entry } of /** @type {LogRecord[]} */ (file.log)) {
    const seat = seats[entry.seat];
    const isSigned = (/** @type {string} */ value, /** @type {string} */ purpose, /** @type {unknown} */ statement) => {
      need(covers({ key: seat.key, value }, purpose, statement), `The player's signature in record ${seq} is false.`);
      return seat.ownKeys.has(seat.key);
    };
    if (kind === "upgrade") release = entry;
    else if (kind === "battle") records.set(entry.battle_id, bytesToHex(sha256(entry.state)));
    else if (kind === "input" && entry.intent) {
      const isSent = entry.rid !== undefined;
      const needsNoRid = format === 1 || !listed[entry.seat].player || seat.isAutomatic || DERIVED.includes(entry.intent.t);
      need(isSent || needsNoRid, `Record ${seq} is a move that its player never sent.`);
      if (isSent) seat.counts.set(entry.rid, seat.hashes.push(nextHash(seat.hashes[seat.hashes.length - 1], entry)) - 1);
      if (isSent && entry.intent.t === "g.autoplay") seat.isAutomatic = entry.intent.on;
    } else if (kind === "key") {
      const { key, endorsement } = entry;
      const player = listed[entry.seat].player;
      if (seat.ownKeys.has(endorsement?.key) && covers(endorsement, "endorsement", [player, key])) seat.ownKeys.add(key);
      seat.key = key;
    } else if (kind === "signed") {
      const { since, upTo, sinceHash } = entry;
      const last = seat.counts.get(upTo) ?? 0;
      const first = seat.counts.get(since) ?? last;
      const statement = [match, entry.seat, since, upTo, seat.hashes[last], ...(sinceHash ? [sinceHash] : [])];
      if (isSigned(entry.signature, "intents", statement) && (since === -1 || sinceHash === seat.hashes[first]))
        for (let number = first; number < last; number++) seat.signed.add(number);
    } else if (kind === "report" && entry.report.signature) {
      const { signature, ...report } = entry.report;
      const statement = [entry.seat, records.get(report.battleId), release.module, release.layout, report];
      if (isSigned(signature, "report", statement)) signedReports.add(seq);
    }
  }
  const names = namesOf(file);
  const lines = seats.flatMap(({ hashes, signed }, number) => {
    const sent = hashes.length - 1;
    const text = listed[number].key ? `signed ${signed.size} of the ${sent} moves that they sent` : "had no key";
    const state = listed[number].key && signed.size === sent ? "holds" : "word";
    return listed[number].player ? [/** @type {Line} */ ({ topic: "Moves", state, text: `${names[number]} ${text}.` })] : [];
  });
  return { lines, signedReports };
}
