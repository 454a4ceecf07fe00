// The server's side of a match file: its two chains, its seal, its files, and the receipts that it gave.
import { EMPTY_HEAD, covers, hashOf, isGenuine, nextHash } from "../client/signatures.js";
import { decode } from "../client/vendor/cbor.js";
import { bytesToHex, hexToBytes, sha256 } from "../client/vendor/noble.js";

/** @import { Line, LogRecord } from "./file.js" */

/** @param {unknown} condition @param {string} fault @returns {asserts condition} */
export function need(condition, fault) {
  if (!condition) throw new Error(fault);
}

/** The head after each number of records. @param {string} match @param {LogRecord[]} log */
export function headsOf(match, log) {
  const heads = [EMPTY_HEAD];
  for (const [seq, { at, kind, body, link }] of log.entries()) {
    heads.push(nextHash(heads[seq], [match, seq, at, kind, body]));
    need(heads[seq + 1].startsWith(bytesToHex(link)) && link.length, `Record ${seq} was changed, added or moved.`);
  }
  return heads;
}

/** The seal's key, and those that handovers link to it. @param {any} file @returns {Set<string>} */
export function serverKeys(file) {
  const keys = new Set([file.log.at(-1).entry.signature.key]);
  /** @type {{ successor: string, signature: Wire.Signature }[]} */
  const handovers = file.manifest.handovers ?? [];
  const genuine = handovers.filter(({ successor, signature }) => covers(signature, "handover", successor));
  for (const { successor, signature } of genuine) if (keys.has(signature.key)) keys.add(successor);
  return keys;
}

/** @param {any} file @param {string[]} heads @returns {Line} */
export function checkSeal(file, heads) {
  const { kind, entry } = file.log.at(-1);
  need(kind === "seal" && isGenuine(entry), "The log has no seal, or the seal's signature is false.");
  const { match, records, head } = entry.statement;
  const whole = match === file.manifest.match && records === file.log.length - 1 && head === heads[records];
  need(whole && file.manifest.logHead === heads.at(-1), "The seal is not that of this log.");
  for (const [name, data] of Object.entries(file.blobs))
    need(bytesToHex(sha256(data)) === name, "The pack or kernel in the file is not the one that the log names.");
  const text = `All ${records.toLocaleString("en")} records are as they were sealed by key ${entry.signature.key}.`;
  return { topic: "Record", state: "holds", text };
}

/** The head after each number of disputes and rulings. @param {any} file */
export function disputeHeads(file) {
  const heads = [EMPTY_HEAD];
  for (const [seq, { at, kind, body, entry }] of /** @type {LogRecord[]} */ (file.disputes).entries())
    heads.push(kind === "redacted" ? decode(entry.entry).head : nextHash(heads[seq], [file.manifest.match, seq, at, kind, body]));
  return heads;
}

/** @param {any} file @returns {Line} */
export function checkDisputes(file) {
  const { manifest, signature } = file;
  const [keys, heads] = [serverKeys(file), disputeHeads(file)];
  let strangers = 0;
  for (const [seq, { at, kind, entry }] of /** @type {LogRecord[]} */ (file.disputes).entries()) {
    const signed = covers(entry.signature, "dispute", [manifest.match, hexToBytes(heads[seq]), at, kind, entry.entry]);
    need(signed, `Dispute or ruling ${seq} was changed, added or moved.`);
    strangers += Number(!keys.has(entry.signature.key));
    // Only format 1 had notes in plain. A redacted record names its own head, so it could stand in for any other.
    need(kind !== "redacted" || file.log[0].entry.format === 1, `Dispute or ruling ${seq} was replaced by a redacted one.`);
  }
  need(heads.at(-1) === manifest.disputesHead, "A dispute or ruling is missing from the file.");
  need(!signature || covers(signature, "export", manifest), "The file's own signature is false.");
  const attached = hashOf([file.texts ?? [], file.inclusion ?? null, file.excerpt ?? null]);
  need((manifest.attachments ?? attached) === attached, "The names, notes or proofs in the file were changed.");
  const count = `${file.disputes.length} disputes and rulings`;
  return keys.has(signature?.key) && !strangers
    ? { topic: "Disputes", state: "holds", text: `The server signed that the match had ${count}, and all are here.` }
    : { topic: "Disputes", state: "word", text: `The file has ${count}. The sealing key has not signed for them all.` };
}

/** @param {any} file @param {string[]} heads @param {(Wire.Receipt | Wire.RoundReceipt)[]} receipts @returns {Line} */
export function checkReceipts(file, heads, receipts) {
  const own = receipts.filter(({ statement }) => statement.match === file.manifest.match);
  const [keys, genuine] = [serverKeys(file), own.filter(isGenuine)];
  for (const { statement, signature } of genuine) {
    const which = "round" in statement ? `receipt of round ${statement.round}` : "receipt of the seal";
    const doubt = keys.has(signature.key) ? "" : `, unless the receipt is forged: check who holds its key ${signature.key}`;
    need(heads[statement.records] === statement.head, `Your ${which} contradicts this log: it is another history${doubt}.`);
  }
  if (genuine.length < own.length)
    return { topic: "Receipts", state: "open", text: "A receipt's own signature is false, so it proves nothing against this log." };
  if (!own.length) {
    const text = receipts.length ? "These receipts are of another match." : "No receipt was given.";
    return { topic: "Receipts", state: "word", text: `${text} Anyone can seal a log with a key of their own.` };
  }
  return own.some(({ signature }) => keys.has(signature.key))
    ? { topic: "Receipts", state: "holds", text: `The log agrees with all ${own.length} of your receipts.` }
    : { topic: "Receipts", state: "word", text: "The log agrees with your receipts, but another key sealed it." };
}
