// The open rooms, and the servers that run them.
import { modeName, plural } from "../shared/format.js";
import { html, useEffect } from "../vendor/preact.js";
import { path } from "./api.js";
import { Order } from "./forms.js";
import { Heading, Loaded, Paged, Panel, badge, playerLink, table, useVersion } from "./parts.js";
import { linkTo } from "./place.js";
import { phaseName } from "./timeline.js";

/** @import { Fields } from "./forms.js" */
/** @import { ScreenProps } from "./parts.js" */

const REFRESH_MS = 5000;

/** @param {Wire.RoomSummary} summary */
function stageOf({ room: { matchId }, phase, round }) {
  if (!matchId) return "Lobby";
  return html`<a href=${linkTo({ match: matchId })}>${phase ? phaseName(phase) : "Playing"}${round ? `, round ${round}` : ""}</a>`;
}

/** @param {Wire.RoomSummary} summary */
const seatsOf = ({ room: { seats } }) =>
  html`<span class="row wrap">${seats.map((seat) => seat && html`<span class="whole">
    ${seat.isBot ? html`<bdi class="muted">${seat.name}</bdi>` : playerLink(seat.playerId, seat.name)}
    ${!seat.isBot && !seat.connected && html` <span class="small muted">away</span>`}
  </span>`)}</span>`;

/** @param {{ api: ScreenProps["api"], nodes: Wire.NodeLine[], onDone: () => void }} props */
function Servers({ api, nodes, onDone }) {
  const drained = (/** @type {Wire.Drained} */ { draining, moved, matches }) =>
    html`<p>${draining ? `It gave ${plural(moved, "room")} to other servers, and still runs ${plural(matches, "match", "matches")}.` : "It is back in service."}</p>`;
  return html`<${Panel} label="Servers">${table(nodes, [
    ["Server", ({ id }) => html`<code>${id}</code>`],
    ["Address", ({ url }) => url ?? "The one that serves this page"],
    ["State", ({ draining }) => badge(draining ? "draining" : "serving")],
    ["", ({ id, draining }) => html`<${Order} name=${draining ? "Resume" : "Drain"} title=${`${draining ? "Resume" : "Drain"} server ${id}`} done=${drained} onDone=${onDone}
        send=${(/** @type {Fields} */ { text }) => api.post(path`admin/nodes/${id}/drain`, { on: !draining, reason: text })}>
      ${!draining && html`<p>It will start nothing new, and give its rooms to the other servers if there are any.</p>`}
    <//>`, "orders"],
  ])}<//>`;
}

/** @param {ScreenProps} props */
export function Rooms({ api, place }) {
  const [version, refresh] = useVersion();
  useEffect(() => {
    const timer = setInterval(() => document.hidden || document.querySelector("dialog") || refresh(), REFRESH_MS);
    return () => clearInterval(timer);
  }, []);
  const show = (/** @type {Wire.RoomSummary[]} */ rooms) =>
    table(rooms, [
      ["Room", ({ room }) => html`<b>${room.code}</b>`],
      ["Mode", ({ room }) => modeName(`${room.mode}-${room.difficulty}`), "whole"],
      ["Stage", stageOf, "whole"],
      ["Seats", seatsOf],
      ["Watching", ({ room }) => room.spectators.length || ""],
      ["", ({ room: { code } }) => html`<${Order} name="Close" title=${`Close room ${code}`} style="danger" onDone=${refresh}
          send=${(/** @type {Fields} */ { text }) => api.post(path`moderation/rooms/${code}/close`, { reason: text })}>
        <p>Everyone is put out of it, and its match is sealed as it stands.</p>
      <//>`, "orders"],
    ], "No room is open.");
  return html`<${Heading} title="Rooms" />
    <${Paged} place=${place} version=${version} load=${(/** @type {Record<string, unknown>} */ paging) => api.get("moderation/rooms", paging)} show=${show} />
    ${api.may("admin") && html`<${Loaded} load=${() => api.get("admin/nodes")} keys=${[]} version=${version}
      show=${(/** @type {Wire.NodeLine[]} */ nodes) => html`<${Servers} api=${api} nodes=${nodes} onDone=${refresh} />`} />`}`;
}
