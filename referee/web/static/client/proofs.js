// A device's key: it signs what its player does, and checks what the server says. See docs/signing.md.
import { normalIntent } from "./intents.js";
import { fromBase64 } from "./kernel.js";
import { KeptReceipts } from "./receipts.js";
import {
  EMPTY_HEAD,
  covers,
  hashOf,
  isGenuine,
  jointSeed,
  newSecret,
  nextHash,
  nonceCommitment,
  publicKeyOf,
  seedCommitment,
  sign,
} from "./signatures.js";
import { decode } from "./vendor/cbor.js";

/** @import { Finding } from "./receipts.js" */

const NO_RID = -1;
const MOST_UNANSWERED = 8; // intents of which only a receipt can tell whether they were accepted

/** @typedef {object} Followed the match that the device plays, or played last
 * @property {string} id
 * @property {string} player
 * @property {number} seat
 * @property {string} head of the log, after its header
 * @property {Pick<Wire.Header, "pack" | "commitment" | "seats">} header
 * @property {string} running the hash of the seat's intents, up to `rid`
 * @property {number} rid
 * @property {number} since what came up to this rid was taken on trust
 * @property {string} [sinceHash]
 * @property {number} signed
 * @property {string} [nonce] that was revealed for it
 * @property {string} [shownCommitment]
 * @property {string} [seed]
 * @property {boolean} [isOver] */

/** All that outlives a reload.
 * @typedef {{ nonce: string, match?: Followed, unanswered: Record<number, object>, lastAnswered: number }} Progress */

export class Proofs {
  /** @type {Progress} */
  #state = { nonce: newSecret(), unanswered: {}, lastAnswered: 0 };
  /** @type {Wire.Welcome | undefined} */
  #welcome;
  /** Up to this rid, requests may have come from another device. */
  #elsewhereUntil = NO_RID;
  /** As shown on this socket, so a match that begins must have this device's key. */
  #wasInLobby = false;
  /** @type {string | undefined} */
  #matchPack;
  #secret;
  #store;
  #onFinding;

  /** @param {import("./client.js").Store} store @param {(finding: Finding) => void} onFinding */
  constructor(store, onFinding) {
    this.#store = store;
    this.#onFinding = onFinding;
    this.kept = new KeptReceipts(store);
    if (!/^[0-9a-f]{64}$/.test(store.get("deviceKey"))) store.set("deviceKey", newSecret());
    /** @type {string} */
    this.#secret = store.get("deviceKey");
    this.publicKey = publicKeyOf(this.#secret);
  }

  /** What a hello says of the device. */
  greeting() {
    this.#state = this.#store.get("proofs") ?? this.#state; // another tab may have played meanwhile
    if (!this.#store.get("proofs")) this.#save();
    return {
      publicKey: this.publicKey,
      nonceCommitment: this.#commitment,
      endorsement: this.#store.get("endorsement"),
    };
  }

  /** This key's word that another is the same player's. That device stores it as "endorsement".
   * @param {string} playerId @param {string} publicKey @returns {Wire.Signature} */
  endorse(playerId, publicKey) {
    return { key: this.publicKey, value: sign(this.#secret, "endorsement", [playerId, publicKey]) };
  }

  /** @param {number} rid @param {Wire.ClientMessage} request */
  sending(rid, request) {
    const intent = normalIntent(request);
    if (intent) this.#state.unanswered[rid] = intent;
    else delete this.#state.unanswered[rid];
    this.#save();
  }

  /** @param {number} rid @param {boolean} isAccepted @returns {Wire.SignIntents | undefined} what to send */
  answered(rid, isAccepted) {
    const state = this.#state;
    const [match, intent] = [state.match, /** @type {{ t: string } | undefined} */ (state.unanswered[rid])];
    // The receipt that comes on resuming has settled those, and their answers may be to another device.
    const isNews = rid > (this.#welcome?.lastRid ?? 0);
    delete state.unanswered[rid];
    state.lastAnswered = Math.max(state.lastAnswered, rid);
    if (match && intent && isAccepted && isNews && rid > match.rid) {
      Object.assign(match, { running: afterIntent(match, match.running, rid, intent), rid });
    }
    this.#save();
    return isAccepted && (intent?.t === "g.ready" || intent?.t === "g.autoplay") ? this.signedIntents() : undefined;
  }

  /** If any are unsigned. @returns {Wire.SignIntents | undefined} */
  signedIntents() {
    const { match } = this.#state;
    if (!match || match.isOver || match.rid <= Math.max(match.signed, match.since)) return undefined;
    const { id, seat, since, sinceHash, rid, running } = match;
    match.signed = rid;
    const signature = sign(this.#secret, "intents", [id, seat, since, rid, running, ...(sinceHash ? [sinceHash] : [])]);
    return { t: "g.sign", matchId: id, since, upTo: rid, signature, ...(sinceHash && { sinceHash }) };
  }

  /** @param {import("./reporter.js").Report} report */
  signedReport({ message, basis }) {
    const { match } = this.#state;
    if (!match || message.t === "b.evidence") return message;
    return { ...message, signature: sign(this.#secret, "report", [match.seat, ...basis, message]) };
  }

  /** @param {Wire.ServerMessage} frame @returns {Wire.Reveal | undefined} what to send */
  hear(frame) {
    const { match } = this.#state;
    switch (frame.t) {
      case "welcome":
        this.#welcomed(frame);
        break;
      case "m.header": {
        const reveal = this.#begin(frame);
        this.#save(); // first, so that no reload can make it reveal this nonce again
        return reveal;
      }
      case "room.state":
        this.#wasInLobby ||= frame.matchId === null;
        return;
      case "m.pack":
        this.#matchPack = frame.packHash;
        return;
      case "m.public":
        if (frame.matchId !== match?.id || match.shownCommitment) return;
        match.shownCommitment = frame.seedCommitment;
        if ((this.#matchPack ?? this.#welcome?.packHash) !== match.header.pack)
          this.#fail(match.id, "The match is shown with other content than its log names.");
        break;
      case "m.round":
        if (frame.receipt.statement.match !== match?.id) return;
        if (this.#keep(match, frame.receipt)) this.#checkIntents(match, frame.receipt.statement.intents[match.seat]);
        break;
      case "m.receipt":
        this.#matchPack = undefined;
        if (frame.receipt.statement.match === match?.id) this.#checkSeal(match, frame);
        break;
      case "m.result":
        if (frame.matchId === match?.id && match.seed && frame.seed !== match.seed)
          this.#fail(match.id, "The match was not played on the seed that was drawn for it.");
        return;
      case "room.closed":
        this.#matchPack = undefined;
        if (match) match.isOver = true;
        break;
      default:
        return;
    }
    this.#save();
  }

  get #commitment() {
    return nonceCommitment(this.publicKey, this.#state.nonce);
  }

  #save() {
    this.#store.set("proofs", this.#state);
  }

  /** @param {Wire.Welcome} welcome */
  #welcomed(welcome) {
    const { playerId, certificate, lastRid, roomCode } = (this.#welcome = welcome);
    const state = this.#state;
    this.#wasInLobby = false;
    this.#matchPack = undefined;
    if (certificate && !covers(certificate, "device", [playerId, this.publicKey]))
      this.#fail("", "The server's welcome does not vouch for this device's key.");
    if (state.match && state.match.player !== playerId) Object.assign(state, { match: undefined, unanswered: {} });
    state.lastAnswered = Math.min(state.lastAnswered, lastRid);
    if (lastRid > state.lastAnswered) this.#elsewhereUntil = lastRid;
    if (!state.match) return;
    state.match.signed = NO_RID; // the last signature may have gone with the socket
    state.match.isOver ||= !roomCode || lastRid > state.lastAnswered;
  }

  /** @param {Wire.MatchHeader} frame @returns {Wire.Reveal | undefined} */
  #begin({ header, receipt }) {
    const [state, body, { statement }] = [this.#state, fromBase64(header), receipt];
    const head = nextHash(EMPTY_HEAD, [statement.match, 0, 0, "header", body]);
    if (state.match?.id !== statement.match) state.match = this.#follow(statement.match, head, body);
    const { match } = state;
    if (!match) return void this.kept.add(statement.match, receipt);
    match.isOver = false;
    if (head !== statement.head || head !== match.head || statement.records !== 1) {
      this.kept.add(match.id, receipt);
      return void this.#fail(match.id, "The server has shown two different starts of the match.");
    }
    if (!this.#keep(match, receipt)) return undefined;
    if (!match.nonce && match.header.seats[match.seat].nonceCommitment === this.#commitment) {
      [match.nonce, state.nonce] = [state.nonce, newSecret()];
    }
    if (!match.nonce) return undefined;
    const signature = sign(this.#secret, "header", [match.id, head]);
    return { t: "g.reveal", matchId: match.id, nonce: match.nonce, signature, next: this.#commitment };
  }

  /** @param {string} id @param {string} head @param {Uint8Array} body @returns {Followed | undefined} */
  #follow(id, head, body) {
    const [earlier, player] = [this.#state.match, this.#welcome?.playerId ?? ""];
    if (earlier?.nonce && !earlier.isOver)
      this.#fail(earlier.id, "The server dropped the match once it knew its seed, and began another.");
    const header = readHeader(body);
    const seat = header?.seats.findIndex((each) => each?.player === player) ?? -1;
    if (!header || seat < 0) return void this.#fail(id, "The match's log does not name you as a player.");
    if (header.seats[seat].key !== this.publicKey && this.#wasInLobby)
      this.#fail(id, "The match's log lists a key for you that is not this device's.");
    const running = hashOf(["intents", id, seat]);
    return { id, player, seat, head, header, running, rid: NO_RID, since: NO_RID, signed: NO_RID };
  }

  /** @param {Followed} match @param {Wire.Receipt | Wire.RoundReceipt} receipt @returns whether it holds */
  #keep({ id }, receipt) {
    if (!isGenuine(receipt)) return this.#fail(id, "The server's signature on a receipt is false.");
    const [{ records, head }, earlier] = [receipt.statement, this.kept.of(id).receipts];
    this.kept.add(id, receipt);
    const signers = [this.#welcome?.certificate, earlier[0]?.signature];
    if (signers.some((each) => each && each.key !== receipt.signature.key))
      this.#notice(id, "The server's key changed during the match.");
    if (earlier.some(({ statement }) => statement.records === records && statement.head !== head))
      return this.#fail(id, "The server has signed two different histories of the match.");
    if (records > 1 && earlier.some(({ statement }) => statement.records > records))
      return this.#fail(id, "The server has turned the match back: it signed a longer log before.");
    return true;
  }

  /** @param {Followed} match @param {Wire.IntentsSoFar | undefined} own */
  #checkIntents(match, { rid, hash } = { rid: NO_RID, hash: "" }) {
    const { unanswered } = this.#state;
    if (rid <= match.rid && (rid !== match.rid || hash !== match.running)) {
      this.#fail(match.id, "The match's log lacks or changes a move that the server accepted from you.");
      Object.assign(match, { since: rid, sinceHash: hash });
    } else if (rid > match.rid && !possibleHashes(match, unanswered, rid).includes(hash)) {
      if (rid > this.#elsewhereUntil) this.#fail(match.id, "The match's log holds a move that you did not make.");
      else
        this.#notice(match.id, "The server says that you made moves on another device. This one cannot check those.");
      Object.assign(match, { since: rid, sinceHash: hash });
    }
    Object.assign(match, { rid, running: hash });
    for (const settled of Object.keys(unanswered).map(Number))
      if (settled <= (this.#welcome?.lastRid ?? 0)) delete unanswered[settled];
  }

  /** @param {Followed} match @param {Wire.Sealed} sealed */
  #checkSeal(match, { receipt, secret, nonces = [] }) {
    const [{ id, header }, isClosed] = [match, receipt.statement.ending === "closed"];
    match.isOver = true;
    if (!this.#keep(match, receipt)) return;
    if (!secret) return isClosed || this.#fail(id, "The server did not show how the seed was drawn.");
    match.seed = jointSeed(secret, nonces);
    const isCommitted =
      nonces.length === header.seats.length &&
      header.seats.every(
        (seat, at) => !nonces[at] || nonceCommitment(seat.key ?? "", nonces[at]) === seat.nonceCommitment,
      );
    if (!isCommitted || seedCommitment(secret) !== header.commitment)
      return this.#fail(id, "The seed is not made of what was committed to.");
    if (match.shownCommitment && match.shownCommitment !== seedCommitment(match.seed))
      return this.#fail(id, "The match was not played on the seed that was drawn for it.");
    this.kept.markChecked(id);
    if (!match.nonce || nonces[match.seat] !== match.nonce)
      this.#notice(id, "This device had no part in drawing the seed.");
  }

  /** @param {string} matchId empty if it is about none @param {string} text */
  #fail(matchId, text) {
    this.#tell({ matchId, kind: "failure", text });
    return false;
  }

  /** @param {string} matchId @param {string} text */
  #notice(matchId, text) {
    this.#tell({ matchId, kind: "notice", text });
  }

  /** @param {Finding} finding */
  #tell(finding) {
    if (!finding.matchId || this.kept.note(finding)) this.#onFinding(finding);
  }
}

/** @param {Uint8Array} body @returns {Followed["header"] | undefined} */
function readHeader(body) {
  try {
    const { pack, commitment, seats } = decode(body, { rejectDuplicateMapKeys: true });
    return Array.isArray(seats) ? { pack, commitment, seats } : undefined;
  } catch {
    return undefined;
  }
}

/** @param {Followed} match @param {string} running @param {number} rid @param {object} intent */
const afterIntent = ({ seat }, running, rid, intent) => nextHash(running, { kind: "act", seat, intent, rid });

/** For each way in which the server may have taken or refused the intents that await their answers.
 * @param {Followed} match @param {Progress["unanswered"]} unanswered @param {number} upTo */
function possibleHashes(match, unanswered, upTo) {
  const open = Object.keys(unanswered)
    .map(Number)
    .filter((rid) => rid > match.rid && rid <= upTo);
  // Of a longer burst, the earlier ones are tried only as all taken or all refused.
  const [earlier, latest] = [open.slice(0, -MOST_UNANSWERED), open.slice(-MOST_UNANSWERED)];
  const after = (/** @type {string} */ running, /** @type {number} */ rid) =>
    afterIntent(match, running, rid, unanswered[rid]);
  let hashes = [...new Set([match.running, earlier.reduce(after, match.running)])];
  for (const rid of latest) hashes = hashes.flatMap((running) => [running, after(running, rid)]);
  return hashes;
}
