// The side column: teammates, bonds and lasting effects.
import { isolated } from "../shared/format.js";
import { Emphasis, Icon } from "../shared/ui.js";
import { html } from "../vendor/preact.js";
import { inspectable, scoutedId } from "./handling.js";
import { switchedOff } from "./pieces.js";
import { emptyHanded } from "./state.js";

/** @import { Game } from "./game.js" */
/** @typedef {{ game: Game, match: Wire.PublicView }} Props */

/** @type {Record<Wire.ViewsStatus, [string, string]>} */
const STATUSES = {
  deciding: ["Deciding", "gold"],
  acting: ["Preparing", "muted"],
  ready: ["Ready", "good"],
  combat: ["Fighting", "info"],
  helping: ["Helping", "info"],
  done: ["Done", "muted"],
  dead: ["Fallen", "bad"],
  left: ["Left", "bad"],
};

/** @param {Wire.PublicView} match @param {string | null} playerId */
export const nameOf = (match, playerId) =>
  isolated(match.players.find((player) => player.playerId === playerId)?.name ?? "");

/** @param {Wire.PublicView} match @param {string[]} playerIds */
export const namesOf = (match, playerIds) => playerIds.map((id) => nameOf(match, id)).join(" and ");

/** Shows a player's field. One who is not playing stays with that player from then on.
 * @param {Game} game @param {Wire.FieldView} field @param {string} playerId */
export function watch(game, { fieldId }, playerId) {
  game.set({ ...emptyHanded(), scouting: game.state.me?.alive ? null : playerId });
  game.ask({ t: "g.watch", fieldId });
}

/** @param {Props & { player: Wire.PlayerView }} props */
function Teammate({ game, match, player }) {
  const { playerId, lp, pendingLp, uniteLeft } = player;
  const isOwn = playerId === game.playerId;
  const field = match.fields.find(({ playerIds }) => playerIds.includes(playerId));
  const isAway = player.alive && !player.isBot && !player.connected;
  const [status, tone] = isAway
    ? ["Away", "bad"]
    : (match.draft ?? match.sp) && player.status === "acting"
      ? ["Waiting", "muted"]
      : STATUSES[player.status];
  const emote = game.state.notices.findLast((notice) => notice.kind === "emote" && notice.playerId === playerId);
  const band = game.pack.bands[player.bandId ?? ""];
  function look() {
    if (field) watch(game, field, playerId);
    else if (isOwn && !game.state.scouting) game.set({ dialog: "log" });
    else if (!game.state.me?.alive || (match.round && !match.fields.length))
      game.set({ ...emptyHanded(), scouting: isOwn || !player.alive ? null : playerId });
  }
  return html`<li>
    <button class="mate ${isOwn ? "own" : ""} ${player.alive ? "" : "fallen"}" onClick=${look} aria-pressed=${game.state.scouting === playerId}
      title=${band && `${band.name}: ${band.text.replaceAll("**", "")}`}>
      <span class="row"><${Icon} name=${player.isBot || player.autoplay ? "bot" : "person"} /><bdi class="clip">${player.name}</bdi></span>
      <span class="life">${band && html`<${Icon} name="heart" />${lp}`}${pendingLp ? html`<small> −${pendingLp}</small>` : ""}</span>
      <span class="small clip ${tone}">${typeof uniteLeft === "number" ? `${uniteLeft} still loose` : status}</span>
      <span class="small muted">${field ? `${field.progress.killed}/${field.progress.total}` : match.round ? `Lv ${player.shopLevel}` : ""}</span>
    </button>
    ${emote && html`<p key=${emote.id} class="bubble" role="status">${emote.text}</p>`}
  </li>`;
}

/** @param {{ game: Game, bond: Wire.BondView }} props */
function BondRow({ game, bond: { id, count, tier, layers, harmony } }) {
  const { name, thresholds } = game.pack.bonds[id];
  return html`<li><button class="bond ${tier ? "active" : ""}" ...${inspectable(game, { bond: id })}>
    <b title=${harmony ? `${harmony} from harmony` : undefined}>${count}${tier < thresholds.length && `/${thresholds[tier]}`}</b>
    <span class="clip grow">${switchedOff(game.state.match).includes(id) ? html`<s>${name}</s>` : name}</span>
    ${layers > 0 && html`<span class="info small" title="Layers"><${Icon} name="layers" /> ${layers}</span>`}
  </button></li>`;
}

/** @param {Props} props */
export function Team({ game, match }) {
  const { me, battle, scouting } = game.state;
  const watched = battle?.start.watch
    ? match.fields.find(({ fieldId }) => fieldId === battle.start.fieldId)
    : undefined;
  const otherId = watched?.playerIds.find((id) => id === scouting) ?? watched?.playerIds[0] ?? scoutedId(game, match);
  const other = match.players.find(({ playerId }) => playerId === otherId);
  const bonds = (other ?? me)?.bonds ?? [];
  const band = game.pack.bands[(other ?? me)?.bandId ?? ""];
  const effects = [...(band ? [{ ...band, counter: null }] : []), ...(other ? [] : (me?.effects ?? []))];
  return html`<aside class="side">
    <ul class="team" aria-label="Team">${match.players.map((player) => html`<${Teammate} game=${game} match=${match} player=${player} />`)}</ul>
    <div class="stack tight scrolls standing">
      ${
        bonds.length > 0 &&
        html`<h3>${other ? html`<bdi>${other.name}</bdi>'s bonds` : "Bonds"}</h3>
        <ul aria-label="Bonds">${bonds
          .toSorted((one, other) => other.tier - one.tier || other.count - one.count)
          .map((bond) => html`<${BondRow} key=${bond.id} game=${game} bond=${bond} />`)}</ul>`
      }
      ${effects.length > 0 && html`<h3>${other ? html`<bdi>${other.name}</bdi>'s band` : "Effects"}</h3>`}
      ${effects.map(
        ({ name, text, counter }) => html`<details class="small" key=${name}>
        <summary>${name}${counter !== null && html` <span class="badge info">${counter}</span>`}</summary><p class="muted"><${Emphasis} text=${text} /></p>
      </details>`,
      )}
    </div>
  </aside>`;
}
