// Whether a match is in its server's public log. See docs/public-log.md.
import { fromBase64 } from "../client/kernel.js";
import { hashOf } from "../client/signatures.js";
import { decode } from "../client/vendor/cbor.js";
import { bytesToHex, concatBytes, ed25519, hexToBytes, sha256 } from "../client/vendor/noble.js";
import { disputeHeads, need, serverKeys } from "./chains.js";

const KEY_ID_BYTES = 4;

/** @param {number} prefix @param {Uint8Array[]} parts */
const treeHash = (prefix, ...parts) => sha256(concatBytes(Uint8Array.of(prefix), ...parts));

/** As RFC 9162, section 2.1.3.2. @param {{ index: number, entry: Uint8Array, path: Uint8Array[] }} leaf @param {number} size */
function rootOf({ index, entry, path }, size) {
  let [hash, node, last] = [treeHash(0, entry), index, size - 1];
  const climb = () => ([node, last] = [Math.floor(node / 2), Math.floor(last / 2)]);
  for (const sibling of path) {
    if (!last) return "";
    const isRight = node % 2 === 1 || node === last;
    hash = isRight ? treeHash(1, sibling, hash) : treeHash(1, hash, sibling);
    while (isRight && node && node % 2 === 0) climb();
    climb();
  }
  return index < size && !last ? bytesToHex(hash) : "";
}

/** @param {string} note @param {Set<string>} keys */
function isSignedBy(note, keys) {
  const end = note.lastIndexOf("\n\n") + 1;
  const text = new TextEncoder().encode(note.slice(0, end));
  const signatures = Array.from(note.slice(end).matchAll(/ (\S+)\n/g), ([, each]) => fromBase64(each).slice(KEY_ID_BYTES));
  return signatures.some(
    (each) => each.length === 64 && [...keys].some((key) => ed25519.verify(each, text, hexToBytes(key))),
  );
}

/** @param {any} file @param {string[]} heads @returns {import("./file.js").Line} */
export function checkPublication(file, heads) {
  const topic = "Public log";
  if (!file.inclusion) return { topic, state: "word", text: "The file has no proof that the match is in it." };
  const [origin, size, root] = file.inclusion.checkpoint.split("\n");
  const entries = /** @type {any[]} */ (file.inclusion.entries).map((leaf) => {
    need(rootOf(leaf, Number(size)) === bytesToHex(fromBase64(root)), "A proof of inclusion does not hold.");
    return decode(leaf.entry);
  });
  const own = entries.filter(({ match }) => match === file.manifest.match);
  const [starts, seals] = ["start", "seal"].map((wanted) => own.filter(({ kind }) => kind === wanted));
  const sealed = hashOf(file.log.at(-1).entry.statement);
  const agree = starts.every(({ head }) => head === heads[1]) && seals.every(({ statement }) => statement === sealed);
  need(agree, "The public log has another start or seal for this match.");
  const [rulings, after] = [own.filter(({ kind }) => kind === "ruling"), disputeHeads(file)];
  need(rulings.every(({ seq, head }) => after[seq + 1] === head), "A ruling in the public log is changed or missing in the file.");
  if (!seals.length || !isSignedBy(file.inclusion.checkpoint, serverKeys(file)))
    return { topic, state: "word", text: "No checkpoint of the sealing key covers the seal." };
  const when = seals[0].late ? ", where it was entered after the fact" : "";
  return { topic, state: "holds", text: `The seal is among the ${size} entries of ${origin}${when}.` };
}
