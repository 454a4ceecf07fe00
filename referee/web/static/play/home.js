// Before a room: giving a name, then creating or joining one.
import { ENEMY_LOOKS, ROLE_COLOURS } from "../shared/art.js";
import { sentence } from "../shared/format.js";
import { Dialog, EnemyIcon, Icon, withFields } from "../shared/ui.js";
import { html, useState } from "../vendor/preact.js";
import { Appeal } from "./appeal.js";
import { DifficultyPicker } from "./controls.js";
import { codeIn, linked } from "./invitation.js";
import { store } from "./store.js";

/** @import { Game } from "./game.js" */

const Title = () =>
  html`<header class="title">
    <div class="parade" aria-hidden="true">
      ${["medic", "caster", "sniper", "defender"].map((role) => html`<span class="token" style=${{ color: ROLE_COLOURS[role] }}><${Icon} name=${role} /></span>`)}
      <i />
      ${Object.keys(ENEMY_LOOKS)
        .slice(0, 4)
        .map((type) => html`<${EnemyIcon} enemy=${{ type }} />`)}
    </div>
    <h1>Stronghold</h1>
    <p class="muted">Recruit a squad, place it well, and hold the line together.</p>
  </header>`;

/** A screen with one panel under the title. @param {{ children?: unknown }} props */
export const Entrance = ({ children }) =>
  html`<main class="centred"><${Title} /><div class="panel stack entry">${children}</div></main>`;

const NameField = () =>
  html`<label class="field">Your name
    <input name="name" required autofocus autocomplete="nickname" defaultValue=${store.get("name") ?? ""} />
  </label>`;

/** @param {{ game: Game }} props */
export function Introduction({ game }) {
  const { refusal, link } = game.state;
  const enter = withFields(({ name, invite }) =>
    // Another tab may have made a player meanwhile, whom a name would rename.
    game.token
      ? game.set({ link: "replaced" })
      : game.client.connect({ name, invite: codeIn(invite ?? "", "invite") || linked("invite") || undefined }),
  );
  return html`<${Entrance}><form class="stack" onSubmit=${enter}>
    ${linked("room") && html`<p>You are invited to room <b>${codeIn(linked("room") ?? "", "room")}</b>.</p>`}
    ${store.get("farewell") && html`<p class="good" role="status">${store.get("farewell")}</p>`}
    <${NameField} />
    ${refusal?.code === "INVITE_REQUIRED" && html`<label class="field">Invite code <input name="invite" required autocomplete="off" /></label>`}
    ${refusal && html`<p class="bad" role="alert">${refusal.code === "BAD_TOKEN" ? "This server no longer knows you here: this device may have been signed out. Give a name to start again." : sentence(refusal.msg)}</p>`}
    <button class="primary" disabled=${link === "connecting"}>Play</button>
  </form>
  <nav class="row wrap">
    <button class="quiet info" onClick=${() => game.set({ dialog: "enterCode" })}>I have played before</button>
    <span class="grow" /><a class="small" href="#records">Records</a>
  </nav><//>`;
}

/** @param {{ game: Game }} props */
export const Banned = ({ game }) =>
  html`<${Entrance}>
    <h2>You cannot play here</h2>
    <p class="bad" role="alert">${sentence(game.state.refusal?.msg ?? "")}</p>
    <${Appeal} game=${game} />
    <div class="row wrap">
      <button class="grow" onClick=${() => game.set({ dialog: "history" })}>Your matches</button>
      <button class="grow" onClick=${() => game.set({ dialog: "account" })}>Devices and data</button>
      <button class="grow" onClick=${() => game.client.connect()}>Check again</button>
    </div>
  <//>`;

/** @param {{ game: Game }} props */
export const Disconnected = ({ game }) =>
  html`<${Entrance}>
    <h2>Disconnected</h2>
    <p role="alert">${
      game.state.link === "replaced"
        ? html`You are playing in another tab or on another device, as <bdi>${store.get("name")}</bdi>. Playing here disconnects that one.`
        : sentence(game.state.refusal?.msg ?? "the server has closed the connection")
    }</p>
    <button class="primary" onClick=${() => game.client.connect()}>Play here</button>
  <//>`;

/** A name is given with hello, so this connects again. @param {{ game: Game, onClose: () => void }} props */
export function RenameDialog({ game, onClose }) {
  const rename = withFields(({ name }) => (onClose(), game.client.connect({ name })));
  return html`<${Dialog} title="Change your name" onClose=${onClose}>
    <form class="stack" onSubmit=${rename}><${NameField} /><button class="primary">Change</button></form>
  <//>`;
}

/** @param {{ game: Game }} props */
export const Departure = ({ game }) =>
  game.departure &&
  html`<p class="panel row departure" role="alert"><span class="grow">${game.departure}</span>
    <button class="quiet" aria-label="Dismiss" onClick=${() => game.dismissDeparture()}><${Icon} name="close" /></button></p>`;

/** @param {{ game: Game }} props */
export function Home({ game }) {
  const [difficulty, setDifficulty] = useState(/** @type {Wire.Difficulty} */ ("FUNNY"));
  const { linkedRoom } = game.state;
  const create = (/** @type {Wire.GameMode} */ mode) => game.ask({ t: "room.create", mode, difficulty });
  const join = withFields(({ code: typed, as }) => {
    const code = codeIn(typed, "room");
    return game.ask(as === "spectator" ? { t: "room.spectate", code, stay: true } : { t: "room.join", code });
  });
  return html`<main class="centred">
    <${Title} />
    <${Departure} game=${game} />
    <div class="entries">
      <section class="panel stack">
        <h2>New game</h2>
        <${DifficultyPicker} value=${difficulty} onChange=${setDifficulty} />
        <div class="row">
          <button class="primary grow" onClick=${() => create("coop")}>Create a co-op room</button>
          <button onClick=${() => create("solo")}>Play solo</button>
        </div>
      </section>
      <form class="panel stack" onSubmit=${join}>
        <h2>Join friends</h2>
        <input name="code" aria-label="Room code" placeholder="Room code or link" required autocomplete="off" autocapitalize="characters" key=${linkedRoom} defaultValue=${linkedRoom} />
        <div class="row">
          <button class="grow">Join</button>
          <button name="as" value="spectator"><${Icon} name="eye" />Watch</button>
        </div>
      </form>
    </div>
    <nav class="row wrap">
      <button class="quiet" title="Change your name" onClick=${() => game.set({ dialog: "rename" })}><${Icon} name="person" /><bdi>${game.state.welcome?.name}</bdi></button>
      <button class="quiet info" onClick=${() => game.set({ dialog: "history" })}>Past matches</button>
      <button class="quiet info" onClick=${() => (location.hash = "records")}>Records</button>
      <button class="quiet info" onClick=${() => game.set({ dialog: "account" })}>Devices</button>
      <button class="quiet info" onClick=${() => game.set({ dialog: "help" })}>How to play</button>
    </nav>
    ${!store.isLasting && html`<p class="small muted">This browser keeps nothing for the site, so you may be known only until you close this tab. A recovery code, under Devices, gets you back.</p>`}
  </main>`;
}
