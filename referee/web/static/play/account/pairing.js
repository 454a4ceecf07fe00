// Adding a device: the old one shows a code, the new one enters it, and each endorses the other's key.
import { hashOf } from "../../client/signatures.js";
import { ApiError, addressOf, json } from "../../shared/api.js";
import { isolated } from "../../shared/format.js";
import { Dialog, Pending, useLoaded, withFields } from "../../shared/ui.js";
import { html, useEffect, useState } from "../../vendor/preact.js";
import { linked } from "../invitation.js";
import { showAddress, store } from "../store.js";
import { become, deviceLabel } from "./identity.js";
import { QrCode, useRequest } from "./parts.js";

/** @import { Game } from "../game.js" */

const POLL_MS = 700;
const PAIRING_LENGTH = 12;
const RECOVERY_LENGTH = 24;

/** The pairing as it last stood, or why it has ended. @param {string} path @param {string} token */
function usePairing(path, token) {
  const [state, setState] = useState(/** @type {{ pairing?: Wire.Pairing, error?: Error }} */ ({}));
  useEffect(() => {
    let isWanted = true;
    (async () => {
      while (isWanted) {
        try {
          const pairing = await json(path, token);
          if (isWanted) setState({ pairing });
          if (pairing.byOld && pairing.byNew) return;
        } catch (error) {
          if (error instanceof ApiError && !error.isPassing) return isWanted && setState({ error });
        }
        await new Promise((done) => setTimeout(done, POLL_MS));
      }
    })();
    return () => void (isWanted = false);
  }, [path, token]);
  return state;
}

/** Each page works it out from its own key, so a server that passes on a false key is seen.
 * @param {{ keys: string[] }} props the old device's, and the new one's */
function KeyCheck({ keys }) {
  const print = (/** @type {string} */ key) =>
    parseInt(hashOf(["pairing", key]).slice(0, 10), 16).toString(32).toUpperCase().padStart(8, "0").replace(/..../, "$& ");
  return html`<p class="code" role="status" aria-label="Check">${keys.map(print).join(" ")}</p>`;
}

/** @param {Game} game @param {Wire.Pairing} pairing */
function keepEndorsement(game, { playerId, byOld, byNew }) {
  // With it, this device can prove itself in a match that was begun on the new one.
  if (byOld && byNew && playerId === game.playerId) store.set("endorsement", byNew);
}

/** @param {{ game: Game, offer: Wire.PairingCode, onAgain: () => void, onClose: () => void }} props */
function Offered({ game, offer: { code, seconds }, onAgain, onClose }) {
  const { proofs } = game.client;
  const { pairing, error } = usePairing("/api/me/pairing", game.token);
  const allow = useRequest((/** @type {string} */ key) =>
    json("/api/me/pairing/endorsement", game.token, { endorsement: proofs.endorse(game.playerId ?? "", key) }));
  useEffect(() => pairing && keepEndorsement(game, pairing), [pairing]);
  if (error) return html`<${Pending} error=${error} /><button class="primary" onClick=${onAgain}>Show a new code</button>`;
  if (!pairing?.newKey) {
    const isLocal = /^(localhost|127\.[\d.]+|\[::1\])$/.test(location.hostname);
    return html`${!isLocal && html`<${QrCode} text=${addressOf(`/#device=${code}`)} />`}
      <p>${isLocal ? "Open this server" : html`Scan this with the other device. Or open <code>${addressOf("/")}</code>`} there, choose “I have played before”, and enter:</p>
      <p class="code" role="status" aria-label="Code">${code}</p>
      <p class="small muted">It works once, for ${seconds / 60} minutes. Keep this open, and give the code to nobody else.</p>`;
  }
  const { newKey, newLabel, byOld, byNew } = pairing;
  if (byOld && byNew) return html`<p class="good">The device is added.</p><button class="primary" onClick=${onClose}>Done</button>`;
  return html`<p><b><bdi>${newLabel || "A device"}</bdi></b> has entered the code. Let it play as you only if it is in your hands, and shows this too:</p>
    <${KeyCheck} keys=${[proofs.publicKey, newKey]} />
    ${allow.failure}
    ${byOld
      ? html`<p class="muted">Now confirm on the other device.</p>`
      : html`<div class="row"><button class="grow" onClick=${onClose}>Refuse</button>
        <button class="grow primary" disabled=${allow.busy} onClick=${() => allow.run(newKey)}>It is the same</button></div>`}`;
}

/** On the old device. @param {{ game: Game, onClose: () => void }} props */
export function OfferDialog({ game, onClose }) {
  const [count, setCount] = useState(0);
  const { token } = game;
  const offering = () => json("/api/me/pairing", token, { publicKey: game.client.proofs.publicKey });
  const { value: offer, error } = useLoaded(offering, [count]);
  // The new device may take the seat, and so close this dialog, before it has read the last of the pairing.
  useEffect(() => () => void json("/api/me/pairing", token)
    .then((pairing) => (keepEndorsement(game, pairing), json("/api/me/pairing", token, undefined, "DELETE")))
    .catch(() => {}), []);
  return html`<${Dialog} title="Add a device" onClose=${onClose}>
    ${offer
      ? html`<${Offered} game=${game} offer=${offer} onAgain=${() => setCount(count + 1)} onClose=${onClose} />`
      : html`<${Pending} error=${error} />`}
  <//>`;
}

/** @param {Game} game */
const lossWarning = (game) =>
  `This browser then stops being ${isolated(store.get("name") ?? "its present player")}, who can come back only by another device or a recovery code${game.state.room ? ", and who is in a room now" : ""}.`;

/** @param {{ game: Game, claim: Wire.PairingClaim, onAgain: () => void }} props */
function Claimed({ game, claim: { token, pairing: first }, onAgain }) {
  const { proofs } = game.client;
  const { pairing = first, error } = usePairing("/api/pairing", token);
  const [hasAgreed, setAgreed] = useState(false);
  const agree = useRequest(async () => {
    await json("/api/pairing/endorsement", token, { endorsement: proofs.endorse(first.playerId, first.oldKey) });
    setAgreed(true);
  });
  const isDone = hasAgreed && pairing.byOld && pairing.byNew;
  useEffect(() => void (isDone && become(game, token, pairing.byOld)), [!isDone]);
  if (error) return html`<${Pending} error=${error} /><button class="primary" onClick=${onAgain}>Enter another code</button>`;
  return html`<p>To play here as <b><bdi>${first.name}</bdi></b>, see that your other device shows this too:</p>
    <${KeyCheck} keys=${[first.oldKey, proofs.publicKey]} />
    ${game.token && game.playerId !== first.playerId && html`<p class="small gold">${lossWarning(game)}</p>`}
    ${agree.failure}
    ${hasAgreed
      ? html`<p class="muted">Now confirm on the other device.</p>`
      : html`<button class="primary" disabled=${agree.busy} onClick=${() => agree.run()}>It is the same</button>`}`;
}

/** On the new device. It takes a pairing code, its link, or a recovery code. @param {{ game: Game, onClose: () => void }} props */
export function EnterCodeDialog({ game, onClose }) {
  const [claim, setClaim] = useState(/** @type {Wire.PairingClaim | null} */ (null));
  const enter = useRequest(async (/** @type {string} */ typed) => {
    const code = typed.replace(/^.*#device=/s, "").replace(/[^\p{L}\p{N}]/gu, "");
    const label = deviceLabel();
    if (code.length === PAIRING_LENGTH)
      return setClaim(await json("/api/pairing", undefined, { code, label, publicKey: game.client.proofs.publicKey }));
    if (code.length !== RECOVERY_LENGTH)
      throw new Error(`that has ${code.length} characters, where a device's code has ${PAIRING_LENGTH} and a recovery code ${RECOVERY_LENGTH}`);
    if (game.token && !(await game.confirm({ title: "Change player?", text: lossWarning(game), label: "Change" }))) return;
    become(game, (await json("/api/recovery", undefined, { code, label })).token, null);
  });
  useEffect(() => {
    const code = linked("device");
    if (code === null) return;
    showAddress(location.pathname);
    enter.run(code);
  }, []);
  return html`<${Dialog} title="Continue as yourself" onClose=${onClose}>
    ${claim
      ? html`<${Claimed} game=${game} claim=${claim} onAgain=${() => setClaim(null)} />`
      : html`<form class="stack" onSubmit=${withFields(({ code }) => enter.run(code))}>
        <p>On the device where you play, choose “Devices” and “Add a device”. If you have none left, use your recovery code.</p>
        <label class="field">Device or recovery code
          <input name="code" required autofocus autocomplete="off" autocapitalize="characters" spellcheck=${false} />
        </label>
        ${enter.failure}
        <button class="primary" disabled=${enter.busy}>Continue</button>
      </form>`}
  <//>`;
}
