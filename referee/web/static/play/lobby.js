// A room between matches.
import { isolated } from "../shared/format.js";
import { Icon } from "../shared/ui.js";
import { html } from "../vendor/preact.js";
import { DifficultyPicker, ReadyButton } from "./controls.js";
import { Invitation } from "./invitation.js";

/** @typedef {{ game: import("./game.js").Game, room: Wire.RoomState }} Props */

const NEWS_SHOWN = 3;

/** @param {import("./game.js").Game} game @param {{ playerId: string, name: string }} member */
async function kick(game, { playerId, name }) {
  const question = { title: `Remove ${isolated(name)}?`, text: "They cannot come back to this room.", label: "Remove" };
  if (await game.confirm(question)) game.ask({ t: "room.kick", playerId });
}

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
      onClick=${() => (isBot ? game.ask({ t: "room.removeBot", playerId }) : kick(game, seat))}><${Icon} name="close" /></button>`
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
        onClick=${() => kick(game, { playerId, name })}><${Icon} name="close" /></button>`
      }
    </span>`,
    )}
  </p>`;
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
  const hasOpenSeat = room.seats.includes(null);
  function hint() {
    if (!room.hostId) return "The last player has left. Take a seat, and the room is yours.";
    if (!seat)
      return hasOpenSeat
        ? "You are watching. A seat is open, if you want to play."
        : "You are watching. Every seat is taken.";
    if (!isHost) return "The host starts the match once everyone is ready.";
    if (awaited.length) return "Waiting for everyone to be ready.";
    return hasOpenSeat ? "Share the link with friends, add bots, or start as you are." : "All set.";
  }
  return html`<main class="centred"><section class="panel stack lobby">
    <header class="row wrap">
      <h1>${room.mode === "solo" ? "Solo" : "Room"} <span class="gold room-code">${room.code}</span></h1>
      ${room.mode === "coop" && html`<${Invitation} game=${game} room=${room} />`}
    </header>
    <ul class="seats">${room.seats.map((each) => html`<${Seat} game=${game} room=${room} seat=${each} />`)}</ul>
    <${Options} game=${game} room=${room} />
    <${Spectators} game=${game} room=${room} />
    <div class="small gold news" role="log">${game.state.news.slice(-NEWS_SHOWN).map((line) => html`<p>${line}</p>`)}</div>
    <p class="muted" role="status">${hint()}</p>
    <footer class="row wrap">
      <button class="danger" onClick=${() => game.leave()}>Leave</button>
      ${seat && html`<button onClick=${() => game.set({ dialog: "loadout" })}>Loadout</button>`}
      ${seat && !isHost && html`<button onClick=${() => game.ask({ t: "room.spectate", stay: true })}>Watch instead</button>`}
      <button onClick=${() => game.set({ dialog: "history" })}>Past matches</button>
      <button onClick=${() => game.set({ dialog: "account" })}>Devices</button>
      <button onClick=${() => game.set({ dialog: "help" })}>How to play</button>
      <span class="grow" />
      ${
        !seat
          ? html`<button class="primary" disabled=${!hasOpenSeat} onClick=${() => game.ask({ t: "room.join", code: room.code })}>Take a seat</button>`
          : isHost
            ? html`<button class="primary" disabled=${awaited.length > 0} onClick=${() => game.ask({ t: "room.start" })}>Start match</button>`
            : html`<${ReadyButton} ready=${seat.ready} onClick=${() => game.ask({ t: "room.ready", ready: !seat.ready })} />`
      }
    </footer>
  </section></main>`;
}
