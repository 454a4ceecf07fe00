// The player's page: which screen is shown, and what lies over all of them.
import { sentence } from "../shared/format.js";
import { Dialog, Pending } from "../shared/ui.js";
import { html, render, useEffect, useLayoutEffect, useMemo, useRef, useState } from "../vendor/preact.js";
import { Rulings } from "./appeal.js";
import { AccountDialog } from "./account/account.js";
import { useReturningPlayer } from "./account/identity.js";
import { EnterCodeDialog, OfferDialog } from "./account/pairing.js";
import { ignoreDoubleClicks, useKeptFocus } from "./controls.js";
import { Game } from "./game.js";
import { Help } from "./help.js";
import { History } from "./history.js";
import { Banned, Disconnected, Home, Introduction, RenameDialog } from "./home.js";
import { Failures } from "./checks.js";
import { followLink, linked } from "./invitation.js";
import { LoadoutDialog } from "./loadout.js";
import { Lobby } from "./lobby.js";
import { MatchScreen } from "./match.js";
import { ResultScreen, isUnseen } from "./result.js";
import { PlaceScreen, usePlace } from "./watch/places.js";

/** Whether all has come that a resumed player is sent. @param {Game} game */
function isComplete({ state: { welcome, pack, room, match, awaitsRoom } }) {
  return !!(welcome && pack && (room || !awaitsRoom) && (!room?.matchId || match));
}

/** @param {{ game: Game }} props */
function Screen({ game }) {
  const { welcome, packError, room, match, result, link, refusal } = game.state;
  if (refusal?.code === "BANNED") return html`<${Banned} game=${game} />`;
  if (link === "replaced" || link === "refused" || refusal?.code === "BAD_VERSION")
    return html`<${Disconnected} game=${game} />`;
  if (!welcome && (link === "closed" || !game.token)) return html`<${Introduction} game=${game} />`;
  if (!isComplete(game)) return html`<main class="centred"><${Pending} error=${packError} /></main>`;
  if (room?.matchId) return html`<${MatchScreen} game=${game} match=${match} />`;
  if (result && isUnseen(result)) return html`<${ResultScreen} game=${game} result=${result} />`;
  return room ? html`<${Lobby} game=${game} room=${room} />` : html`<${Home} game=${game} />`;
}

/** Those that no one screen owns. @param {{ game: Game }} props */
function Dialogs({ game }) {
  const { dialog, pack, link } = game.state;
  const props = { game, onClose: () => game.set({ dialog: null }) };
  if (dialog === "enterCode") return html`<${EnterCodeDialog} ...${props} />`;
  if (link === "replaced" || !game.token) return null;
  if (dialog === "account") return html`<${AccountDialog} ...${props} />`;
  if (dialog === "addDevice") return html`<${OfferDialog} ...${props} />`;
  if (dialog === "history") return html`<${History} ...${props} />`;
  if (dialog === "rename") return html`<${RenameDialog} ...${props} />`;
  if (dialog === "help" && pack) return html`<${Help} ...${props} />`;
  return dialog === "loadout" && pack && html`<${LoadoutDialog} ...${props} />`;
}

/** @param {{ question: import("./state.js").Question }} props */
const Confirmation = ({ question: { title, text, label, answer } }) =>
  html`<${Dialog} title=${title} onClose=${() => answer(false)}>
    ${text && html`<p>${text}</p>`}
    <div class="row">
      <button class="grow" autofocus onClick=${() => answer(false)}>Cancel</button>
      <button class="grow danger" onClick=${() => answer(true)}>${label}</button>
    </div>
  <//>`;

/** Raised over any open dialog, as that may be what was refused. @param {{ game: Game }} props */
function Toasts({ game }) {
  const { notices, link, refusal, dialog } = game.state;
  const toasts = notices.filter(({ kind }) => kind === "toast");
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    element.current?.togglePopover(false);
    element.current?.togglePopover(true);
  }, [toasts.at(-1)?.id, link, dialog]);
  return html`<div ref=${element} class="toasts" popover="manual" role="alert">
    ${link === "offline" && html`<p class="bad">${refusal ? sentence(refusal.msg) : "No connection to the server."} Reconnecting…</p>`}
    ${toasts.map(({ id, text, tone }) => html`<p key=${id} class=${tone}>${text}</p>`)}
  </div>`;
}

function App() {
  const [, setVersion] = useState(0);
  const game = useMemo(() => new Game(() => setVersion((version) => version + 1)), []);
  const place = usePlace();
  // A replay or a record opens no socket, which would take the seat from another tab.
  const isVisiting = !!place || !!linked("device") || game.state.dialog === "enterCode";
  const awaited = useReturningPlayer(game, !isVisiting);
  const isReady = isComplete(game) && game.state.link === "online";
  useEffect(() => {
    function follow() {
      if (linked("device")) game.set({ dialog: "enterCode" });
      else if (isReady) followLink(game);
      else game.set({});
    }
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, [isReady]);
  useKeptFocus();
  const { question } = game.state;
  if (awaited) return html`<main class="centred"><${Pending} error=${awaited.error} /></main>`;
  return html`${isReady && !game.state.room?.matchId && html`<${Rulings} game=${game} />`}
    ${place ? html`<${PlaceScreen} game=${game} place=${place} />` : html`<${Screen} game=${game} /><${Dialogs} game=${game} />`}
    ${question && html`<${Confirmation} question=${question} />`}
    ${game.failures.length > 0 && html`<${Failures} game=${game} />`}
    <${Toasts} game=${game} />`;
}

const root = /** @type {HTMLElement} */ (document.getElementById("app"));
root.replaceChildren();
ignoreDoubleClicks();
render(html`<${App} />`, root);
