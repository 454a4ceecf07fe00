// A room between matches.
import { addressOf } from "../shared/api.js";
import { Icon } from "../shared/ui.js";
import { html } from "../vendor/preact.js";
import { DifficultyPicker } from "./home.js";

/** @typedef {{ game: import("./game.js").Game, room: Wire.RoomState }} Props */

/** @param {Props & { seat: Wire.SeatView | null }} props */
function Seat({ game, room, seat }) {
  const isHost = room.hostId === game.playerId;
  if (!seat) {
    // With a key of its own, or its button would become the one that removes the new bot.
    return html`<li class="seat open" key="open">
      <span class="muted">Open seat</span>
      ${isHost && html`<button onClick=${() => game.ask({ t: "room.addBot" })}><${Icon} name="bot" />Add a bot</button>`}
    </li>`;
  }
  const { playerId, isBot } = seat;
  const [standing, tone] =
    !seat.connected && !isBot
      ? ["Away", "bad"]
      : playerId === room.hostId
        ? ["Host", "gold"]
        : seat.ready || isBot
          ? ["Ready", "good"]
          : ["Not ready", "muted"];
  return html`<li class="seat ${playerId === game.playerId ? "own" : ""}">
    <${Icon} name=${isBot ? "bot" : "person"} />
    <bdi class="clip">${seat.name}</bdi>
    <span class="badge ${tone}">${standing}</span>
    ${
      isHost &&
      playerId !== game.playerId &&
      html`<button class="quiet corner" aria-label="Remove ${seat.name}"
      onClick=${() => game.ask({ t: isBot ? "room.removeBot" : "room.kick", playerId })}><${Icon} name="close" /></button>`
    }
  </li>`;
}

/** @param {Props} props */
export function Spectators({ game, room }) {
  if (!room.spectators.length) return null;
  return html`<p class="row wrap small"><span class="muted">Watching:</span>
    ${room.spectators.map(
      ({ playerId, name }) => html`<span class="row"><bdi>${name}</bdi>
      ${
        room.hostId === game.playerId &&
        html`<button class="quiet" aria-label="Remove ${name}"
        onClick=${() => game.ask({ t: "room.kick", playerId })}><${Icon} name="close" /></button>`
      }
    </span>`,
    )}
  </p>`;
}

/** @param {Props} props */
function Invitation({ game, room }) {
  const link = addressOf(`/#room=${room.code}`);
  async function copy() {
    await navigator.clipboard.writeText(link);
    game.notify({ kind: "toast", tone: "good", text: "The link is copied." });
  }
  // Browsers offer the clipboard only over HTTPS and on loopback.
  return html`<div class="row grow invitation">
    <input class="grow" readonly aria-label="Invite link" value=${link} onFocus=${(/** @type {any} */ event) => event.target.select()} />
    ${navigator.clipboard && html`<button onClick=${copy}>Copy link</button>`}
  </div>`;
}

/** @param {Props} props */
function Options({ game, room }) {
  const isHost = room.hostId === game.playerId;
  /** @param {"room.setAiPicksLast" | "room.setSpectating"} t @param {boolean} on @param {string} label */
  const toggle = (t, on, label) =>
    html`<label class="row"><input type="checkbox" checked=${on} disabled=${!isHost} onChange=${() => game.ask({ t, on: !on })} />${label}</label>`;
  return html`<div class="row wrap options">
    <${DifficultyPicker} value=${room.difficulty} disabled=${!isHost}
      onChange=${(/** @type {Wire.Difficulty} */ difficulty) => game.ask({ t: "room.setDifficulty", difficulty })} />
    ${room.mode === "coop" && toggle("room.setAiPicksLast", room.aiPicksLast, "Bots pick last")}
    ${toggle("room.setSpectating", room.spectating, "Allow spectators")}
  </div>`;
}

/** @param {Props} props */
export function Lobby({ game, room }) {
  const seat = room.seats.find((each) => each?.playerId === game.playerId);
  const isHost = room.hostId === game.playerId;
  const awaited = room.seats.filter((each) => each && !each.isBot && each !== seat && !(each.ready && each.connected));
  const hint = !isHost
    ? "The host starts the match once everyone is ready."
    : awaited.length
      ? "Waiting for everyone to be ready."
      : room.seats.includes(null)
        ? "Share the link with friends, add bots, or start as you are."
        : "All set.";
  return html`<main class="centred"><section class="panel stack lobby">
    <header class="row wrap">
      <h1>${room.mode === "solo" ? "Solo" : "Room"} <span class="gold room-code">${room.code}</span></h1>
      <${Invitation} game=${game} room=${room} />
    </header>
    <ul class="seats">${room.seats.map((each) => html`<${Seat} game=${game} room=${room} seat=${each} />`)}</ul>
    <${Options} game=${game} room=${room} />
    <${Spectators} game=${game} room=${room} />
    <p class="muted" role="status">${hint}</p>
    <footer class="row wrap">
      <button class="danger" onClick=${() => game.ask({ t: "room.leave" })}>Leave</button>
      ${seat && html`<button onClick=${() => game.set({ dialog: "loadout" })}>Loadout</button>`}
      ${seat && !isHost && html`<button onClick=${() => game.ask({ t: "room.spectate" })}>Watch instead</button>`}
      <button onClick=${() => game.set({ dialog: "history" })}>Past matches</button>
      <button onClick=${() => game.set({ dialog: "help" })}>How to play</button>
      <span class="grow" />
      ${
        !seat
          ? html`<button class="primary" onClick=${() => game.sit({ t: "room.join", code: room.code })}>Take a seat</button>`
          : isHost
            ? html`<button class="primary" disabled=${awaited.length > 0} onClick=${() => game.ask({ t: "room.start" })}>Start match</button>`
            : html`<button class=${seat.ready ? "" : "primary"} onClick=${() => game.ask({ t: "room.ready", ready: !seat.ready })}>${seat.ready ? "Not ready" : "Ready"}</button>`
      }
    </footer>
  </section></main>`;
}
