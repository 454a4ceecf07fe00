// Before a room: giving a name, then creating or joining one.
import { ENEMY_LOOKS, ROLE_COLOURS } from "../shared/art.js";
import { sentence, words } from "../shared/format.js";
import { EnemyIcon, Icon, withFields } from "../shared/ui.js";
import { html, useEffect, useState } from "../vendor/preact.js";

/** @import { Game } from "./game.js" */

/** @type {Wire.Difficulty[]} */
const DIFFICULTIES = ["FUNNY", "NORMAL", "HARD", "ABYSS"];

const linked = (/** @type {string} */ key) => new URLSearchParams(location.hash.slice(1)).get(key);

/** @param {{ value: Wire.Difficulty, onChange: (value: Wire.Difficulty) => void, disabled?: boolean }} props */
export const DifficultyPicker = ({ value, onChange, disabled }) =>
  html`<div class="segments" role="group" aria-label="Difficulty">
    ${DIFFICULTIES.map(
      (each) =>
        html`<button aria-pressed=${each === value} disabled=${disabled && each !== value} onClick=${() => disabled || onChange(each)}>${words(each)}</button>`,
    )}
  </div>`;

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

/** @param {{ game: Game }} props */
export function Introduction({ game }) {
  const { refusal, link } = game.state;
  const enter = withFields(({ name, invite }) =>
    game.connect({ name, invite: invite?.trim() || linked("invite") || undefined }),
  );
  return html`<main class="centred">
    <${Title} />
    <form class="panel stack entry" onSubmit=${enter}>
      ${linked("room") && html`<p>You are invited to room <b>${linked("room")}</b>.</p>`}
      <label class="field">Your name
        <input name="name" required autofocus autocomplete="nickname" defaultValue=${localStorage.getItem("name") ?? ""} />
      </label>
      ${refusal?.code === "INVITE_REQUIRED" && html`<label class="field">Invite code <input name="invite" required maxlength="128" autocomplete="off" /></label>`}
      ${refusal && refusal.code !== "BAD_TOKEN" && html`<p class="bad" role="alert">${sentence(refusal.msg)}</p>`}
      <button class="primary" disabled=${link === "connecting"}>Play</button>
    </form>
  </main>`;
}

/** Follows a link to a room, once. @param {Game} game */
function useInvitation(game) {
  const [offered, setOffered] = useState("");
  useEffect(() => {
    function follow() {
      const code = linked("room");
      history.replaceState(null, "", location.pathname);
      if (!code) return;
      setOffered(code);
      game.sit({ t: "room.join", code });
    }
    follow();
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return offered;
}

/** @param {{ game: Game }} props */
export function Home({ game }) {
  const [difficulty, setDifficulty] = useState(/** @type {Wire.Difficulty} */ ("FUNNY"));
  const offered = useInvitation(game);
  const create = (/** @type {Wire.GameMode} */ mode) => game.sit({ t: "room.create", mode, difficulty });
  const join = withFields(({ code, as }) =>
    as === "spectator"
      ? game.ask({ t: "room.spectate", code: code.trim() })
      : game.sit({ t: "room.join", code: code.trim() }),
  );
  function rename() {
    game.client.close();
    game.set({ welcome: null });
  }
  return html`<main class="centred">
    <${Title} />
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
        <input name="code" aria-label="Room code" placeholder="Room code" required autocomplete="off" autocapitalize="characters" key=${offered} defaultValue=${offered} />
        <div class="row">
          <button class="grow">Join</button>
          <button name="as" value="spectator"><${Icon} name="eye" />Watch</button>
        </div>
      </form>
    </div>
    <nav class="row wrap">
      <button class="quiet" title="Change your name" onClick=${rename}><${Icon} name="person" /><bdi>${game.state.welcome?.name}</bdi></button>
      <button class="quiet info" onClick=${() => game.set({ dialog: "history" })}>Past matches</button>
      <button class="quiet info" onClick=${() => game.set({ dialog: "help" })}>How to play</button>
    </nav>
  </main>`;
}
