// Hashes and Ed25519 signatures of values in canonical CBOR, as docs/signing.md has them. None of it needs
// `crypto.subtle`, which a page on plain HTTP lacks. Keys, hashes and signatures are hex.
import { encode } from "./vendor/cbor.js";
import { blake2b, bytesToHex, concatBytes, ed25519, hexToBytes, randomBytes, sha256 } from "./vendor/noble.js";

/** The head of a chain that has no record yet. */
export const EMPTY_HEAD = "00".repeat(32);

/** A secret key, or a nonce. */
export const newSecret = () => bytesToHex(randomBytes(32));

/** @param {string} secret */
export const publicKeyOf = (secret) => bytesToHex(ed25519.getPublicKey(hexToBytes(secret)));

/** @param {unknown} value */
export const hashOf = (value) => bytesToHex(sha256(encode(value)));

/** A running hash, after one more value. @param {string} earlier @param {unknown} value */
export const nextHash = (earlier, value) => bytesToHex(sha256(concatBytes(hexToBytes(earlier), encode(value))));

/** @param {string} key @param {string} nonce */
export const nonceCommitment = (key, nonce) => hashOf(["nonce", key, nonce]);

/** @param {string} seed */
export function seedCommitment(seed) {
  const personalization = new TextEncoder().encode("commitment".padEnd(16, "\0"));
  return bytesToHex(blake2b(hexToBytes(seed), { dkLen: 32, personalization }));
}

/** @param {string} secret the server's @param {(string | null)[]} nonces by seat */
export const jointSeed = (secret, nonces) => (nonces.some(Boolean) ? hashOf(["seed", secret, nonces]) : secret);

/** @param {string} purpose @param {unknown} statement */
const signedBytes = (purpose, statement) => encode([`stronghold-referee ${purpose}`, statement]);

/** @param {string} secret @param {string} purpose @param {unknown} statement */
export const sign = (secret, purpose, statement) =>
  bytesToHex(ed25519.sign(signedBytes(purpose, statement), hexToBytes(secret)));

/** False also for what is no signature at all. @param {Wire.Signature} signature @param {string} purpose @param {unknown} statement */
export function covers(signature, purpose, statement) {
  try {
    const [value, key] = [hexToBytes(signature.value), hexToBytes(signature.key)];
    return ed25519.verify(value, signedBytes(purpose, statement), key, { zip215: false });
  } catch {
    return false;
  }
}

/** Whether the key that a receipt names has signed it. @param {Wire.Receipt | Wire.RoundReceipt} receipt */
export const isGenuine = ({ statement, signature }) =>
  covers(signature, "ending" in statement ? "seal" : "round", statement);
