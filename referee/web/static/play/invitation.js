// Links to a room: making one, and reading one.
import { addressOf, json } from "../shared/api.js";
import { Pending, useLoaded } from "../shared/ui.js";
import { html } from "../vendor/preact.js";
import { showAddress, store } from "./store.js";

/** @import { Game } from "./game.js" */

const fragment = () => new URLSearchParams(location.hash.slice(1));

/** What the address bar's link holds. @param {string} key */
export const linked = (key) => fragment().get(key);

/** Of a typed code, however it is spaced, or of a pasted link. @param {string} text @param {"room" | "invite"} key */
export function codeIn(text, key) {
  const code = new RegExp(`[#&]${key}=([\\w-]+)`).exec(text)?.[1] ?? text.trim();
  return key === "room"
    ? code
        .normalize("NFKC")
        .replace(/[^\p{L}\p{N}]/gu, "")
        .toUpperCase()
        .slice(0, 64)
    : code;
}

/** Acts on the address bar's link, once. @param {Game} game */
export async function followLink(game) {
  const [code, rest, { room }] = [codeIn(linked("room") ?? "", "room"), fragment(), game.state];
  if (!rest.has("room") && !rest.has("invite")) return;
  rest.delete("room");
  rest.delete("invite");
  showAddress(location.pathname + (rest.size ? `#${rest}` : ""));
  if (!code || code === room?.code) return;
  if (room) {
    const text = `You are in room ${room.code}${room.matchId ? ", and would leave its match for good" : ""}.`;
    if (!(await game.confirm({ title: `Go to room ${code}?`, text, label: "Leave and join" })) || !(await game.leave()))
      return;
  }
  game.dismissResult();
  game.set({ linkedRoom: code });
  game.ask({ t: "room.join", code });
}

/** On a server that needs invites, one for the player's friends. @param {Game} game @returns {Promise<Wire.FriendInvite>} */
async function friendInvite(game) {
  const kept = store.get("friendInvite");
  if (kept?.room === game.state.room?.code && kept.expires > Date.now()) return kept;
  const invite = await json("/api/me/invites", game.token, {});
  if (invite.code) store.set("friendInvite", { ...invite, room: game.state.room?.code });
  return invite;
}

/** @param {{ game: Game, room: Wire.RoomState }} props */
export function Invitation({ game, room }) {
  const { value: invite, error } = useLoaded(() => friendInvite(game), [room.code]);
  if (!invite && !error) return html`<div class="grow invitation"><${Pending} /></div>`;
  const link = addressOf(`/#room=${room.code}${invite?.code ? `&invite=${invite.code}` : ""}`);
  /** @param {MouseEvent} click */
  async function copy(click) {
    /** @type {HTMLInputElement} */ (/** @type {Element} */ (click.currentTarget).previousElementSibling).select();
    // Browsers offer the clipboard only over HTTPS and on loopback.
    const isCopied = navigator.clipboard
      ? await navigator.clipboard.writeText(link).then(
          () => true,
          () => false,
        )
      : document.execCommand("copy");
    game.notify({
      kind: "toast",
      tone: "good",
      text: isCopied ? "The link is copied." : "The link is selected: copy it.",
    });
  }
  return html`<div class="row wrap grow invitation">
    <input class="grow" readonly aria-label="Invite link" value=${link} onFocus=${(/** @type {any} */ event) => event.target.select()} />
    <button onClick=${copy}>Copy link</button>
    ${invite?.code && html`<p class="small muted">It lets up to ${invite.uses} new players onto this server, for a day.</p>`}
    ${error && html`<${Pending} error=${error} />`}
  </div>`;
}
