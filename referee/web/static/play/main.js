// The player's page: which screen is shown, and what lies over all of them.
import { sentence } from "../shared/format.js";
import { Dialog, Pending } from "../shared/ui.js";
import { Component, html, render, useLayoutEffect, useRef } from "../vendor/preact.js";
import { Game } from "./game.js";
import { Help } from "./help.js";
import { History } from "./history.js";
import { Home, Introduction } from "./home.js";
import { LoadoutDialog } from "./loadout.js";
import { Lobby } from "./lobby.js";
import { MatchScreen } from "./match.js";
import { ResultScreen, isUnseen } from "./result.js";

/** @param {{ game: Game }} props */
function Screen({ game }) {
  const { welcome, pack, room, match, result, link, awaitsRoom } = game.state;
  if (!welcome && (link === "closed" || !game.token)) return html`<${Introduction} game=${game} />`;
  const isComplete = welcome && pack && (room || !awaitsRoom) && (!room?.matchId || match);
  if (!isComplete) return html`<main class="centred"><${Pending} /></main>`;
  if (room?.matchId) return html`<${MatchScreen} game=${game} match=${match} />`;
  if (result && isUnseen(result)) return html`<${ResultScreen} game=${game} result=${result} />`;
  return room ? html`<${Lobby} game=${game} room=${room} />` : html`<${Home} game=${game} />`;
}

/** @param {{ game: Game }} props */
function Connection({ game }) {
  const { link, refusal } = game.state;
  if (link === "offline") {
    return html`<p class="connection" role="alert">${refusal ? sentence(refusal.msg) : "No connection to the server."} Reconnecting…</p>`;
  }
  if (link !== "replaced" && link !== "refused") return null;
  const again = () => game.connect();
  return html`<${Dialog} title="Disconnected" onClose=${again}>
    <p>${link === "replaced" ? "You are playing in another tab or window." : "The server has closed the connection."}</p>
    <button class="primary" onClick=${again}>Play here</button>
  <//>`;
}

/** Raised over any open dialog, as that may be what was refused. @param {{ toasts: import("./state.js").Notice[] }} props */
function Toasts({ toasts }) {
  const element = useRef(/** @type {HTMLElement | null} */ (null));
  useLayoutEffect(() => {
    element.current?.togglePopover(false);
    element.current?.togglePopover(true);
  }, [toasts.at(-1)?.id]);
  return html`<div ref=${element} class="toasts" popover="manual" role="alert">
    ${toasts.map(({ id, text, tone }) => html`<p key=${id} class=${tone}>${text}</p>`)}
  </div>`;
}

class App extends Component {
  game = new Game(() => this.forceUpdate());

  componentDidMount() {
    if (this.game.token) this.game.connect();
  }

  render() {
    const { game } = this;
    const { dialog, notices, pack } = game.state;
    const close = () => game.set({ dialog: null });
    return html`<${Screen} game=${game} />
      ${dialog === "help" && html`<${Help} onClose=${close} />`}
      ${dialog === "history" && pack && html`<${History} game=${game} onClose=${close} />`}
      ${dialog === "loadout" && pack && html`<${LoadoutDialog} game=${game} onClose=${close} />`}
      <${Connection} game=${game} />
      <${Toasts} toasts=${notices.filter(({ kind }) => kind === "toast")} />`;
  }
}

render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
