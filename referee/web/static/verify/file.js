// Reads a match file and receipts. Both are a stranger's input. See docs/log-format.md.
import { decode } from "../client/vendor/cbor.js";
import { decode as unpack } from "./vendor/msgpack.js";

const MAGIC = /^stronghold-referee export (\d+)\n/;
const NEWEST_FORMAT = 2;
const MOST_UNPACKED = 128 << 20;

/** @typedef {{ match: string, seq: number, at: number, kind: string, body: Uint8Array, link: Uint8Array, entry: any }} LogRecord */

/** What a check found. `word` is for what only the operator vouches for, and `open` for what could not be checked.
 * @typedef {{ topic: string, state: "holds" | "word" | "open" | "fault", text: string }} Line */

/** @param {Uint8Array} bytes */
export const isMatchFile = (bytes) => MAGIC.test(new TextDecoder().decode(bytes.subarray(0, 40)));

/** Of a zlib stream, refusing what would grow past `most` bytes. @param {Uint8Array} bytes @param {number} most */
export async function inflate(bytes, most) {
  let size = 0;
  const limit = new TransformStream({
    transform(chunk, out) {
      size += chunk.length;
      if (size > most) throw new Error(`it unpacks to more than ${most >> 20} MB`);
      out.enqueue(chunk);
    },
  });
  const stream = new Blob([bytes.slice()]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit);
  const chunks = [];
  for (let reader = stream.getReader(), next; !(next = await reader.read()).done; ) chunks.push(next.value);
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}

/** @param {any[]} row @returns {LogRecord} */
const recordOf = ([match, seq, at, kind, body, link]) => ({ match, seq, at, kind, body, link, entry: decode(body) });

/** @param {Uint8Array} bytes */
export async function readMatchFile(bytes) {
  const [line, format] = MAGIC.exec(new TextDecoder().decode(bytes.subarray(0, 40))) ?? [""];
  if (Number(format) > NEWEST_FORMAT) throw new Error(`it has format ${format}, which is newer than this page`);
  const file = /** @type {any} */ (unpack(await inflate(bytes.subarray(line.length), MOST_UNPACKED)));
  return {
    ...file,
    log: /** @type {LogRecord[]} */ (file.log.map(recordOf)),
    disputes: /** @type {LogRecord[]} */ (file.disputes.map(recordOf)),
  };
}

/** One receipt or an array of them, as JSON in UTF-8 or, as PowerShell saves it, UTF-16. @param {Uint8Array} bytes */
export function readReceipts(bytes) {
  const found = [JSON.parse(new TextDecoder(bytes[0] === 0xff ? "utf-16le" : "utf-8").decode(bytes))].flat();
  if (!found.every((each) => each?.statement && each.signature)) throw new Error("it has no signed statement");
  return /** @type {(Wire.Receipt | Wire.RoundReceipt)[]} */ (found);
}
