// One player: all that is known of them. An auditor sees the part that concerns matches.
import { plainDetail } from "../replay/facts.js";
import { dateTime, plural, sentence, words } from "../shared/format.js";
import { html } from "../vendor/preact.js";
import { path } from "./api.js";
import { AppealCard } from "./appeals.js";
import { HoldReview } from "./clients.js";
import { disputeTable } from "./disputes.js";
import { WrittenForm } from "./forms.js";
import { logTable } from "./log.js";
import { matchTable } from "./matches.js";
import { Heading, Loaded, Panel, VerdictCounts, badge, buildName, date, excerpt, playerLink, table, useVersion } from "./parts.js";
import { linkTo } from "./place.js";
import { PlayerOrders } from "./player_orders.js";
import { SHARES, signalBadges } from "./signals.js";

/** @import { ScreenProps } from "./parts.js" */
/** @typedef {{ api: ScreenProps["api"], history: Wire.PlayerHistory, file: Wire.PlayerFile, onDone: () => void }} FileProps */

const SHOWN = 10;

/** @param {Wire.Ban} ban */
const termOf = ({ expires }) => (expires === null ? "for ever" : `until ${dateTime(expires)}`);

/** @param {{ history: Wire.PlayerHistory, file?: Wire.PlayerFile }} props */
function About({ history: { name, names, created, verdicts }, file }) {
  const former = names.filter((each) => each !== name);
  const { build = "", invite } = file?.player ?? {};
  /** @type {[string, unknown][]} */
  const rows = [
    ["First seen", date(created)],
    ["Other names", former.length > 0 && former.map((each, index) => html`${index ? ", " : ""}<bdi>${each}</bdi>`)],
    ["Verdicts", Object.keys(verdicts).length ? html`<${VerdictCounts} counts=${verdicts} />` : "None yet"],
    ["Client", file && buildName(build)],
    ["Came by", invite && html`<a href=${linkTo({ page: "players", invite })}>Invite <code>${invite}</code></a> <bdi class="muted">${file?.inviteNote}</bdi>`],
    ["In room", file?.room && html`<a href=${linkTo({ page: "rooms" })}>${file.room}</a>`],
  ];
  return html`<${Panel} label="About"><dl class="pairs">${rows.map(([label, value]) => value && html`<dt>${label}</dt><dd>${value}</dd>`)}</dl><//>`;
}

/** @param {FileProps} props */
const Signals = ({ file: { player, links } }) =>
  html`<${Panel} label="Signals">
    ${signalBadges(player.signals) || html`<p class="muted">None is raised.</p>`}
    ${links.map(({ banned, name, kind }) => html`<p>Shares ${kind === "device" ? "a device" : "an address"} with ${playerLink(banned, name)}, who is banned.</p>`)}
    <dl class="pairs">${SHARES.map(([, heading, unit, counts]) => html`<dt>${heading}</dt><dd>${counts(player.conduct).join(" of ")} ${unit}</dd>`)}</dl>
  <//>`;

/** @param {FileProps} props */
const Notes = ({ api, file: { player, notes }, onDone }) =>
  html`<${Panel} label="Private notes">
    <div class="stack notes">${notes.map(({ at, actor, reason }) => reason && html`<article>
      <p class="small muted"><bdi>${actor}</bdi>, ${dateTime(at)}</p><blockquote dir="auto">${reason}</blockquote>
    </article>`)}</div>
    <${WrittenForm} draft=${`note ${player.id}`} label="A note that only moderators read" buttons=${[["Add note", ""]]}
      send=${(/** @type {Record<string, string>} */ { text }) => api.post(path`moderation/players/${player.id}/notes`, { text }).then(onDone)} />
  <//>`;

/** @param {FileProps} props */
const Devices = ({ file: { sightings, sightingsDays } }) =>
  html`<${Panel} label="Devices and addresses" aside=${html`<span class="small muted">As keyed hashes, for ${sightingsDays} days</span>`}>
    ${table(sightings, [
      ["Seen at", ({ kind, mark }) => html`${words(kind)} <code>${mark.slice(0, 8)}</code>`, "whole"],
      ["Client", ({ build }) => buildName(build)],
      ["First", ({ first }) => date(first)],
      ["Last", ({ last }) => date(last)],
    ], "None lately.")}
  <//>`;

/** @param {{ history: Wire.PlayerHistory }} props */
const Faults = ({ history: { faults, ban } }) =>
  faults.length > 0 && html`<${Panel} label="Faults">${table(faults, [
    ["Battle", ({ match, battle, round }) => html`<a href=${linkTo({ match, battle })}>Round ${round}</a>`, "whole"],
    ["Found", ({ noticed }) => date(noticed)],
    ["Fault", ({ kind, setAside }) => html`<span class="badge ${setAside ? "muted" : "bad"}">${words(kind)}</span>`],
    ["Evidence", ({ detail }) => sentence(plainDetail(detail))],
    ["Client", ({ build }) => buildName(build)],
    ["Counts", (fault) => (fault.setAside ? "Set aside" : fault.ban !== null && fault.ban === ban?.id ? "The ban rests on it" : "Stands"), "whole"],
  ])}<//>`;

/** @param {{ history: Wire.PlayerHistory }} props */
const Bans = ({ history: { bans, ban } }) =>
  html`<${Panel} label="Bans">${table(bans.toReversed(), [
    ["Given", ({ created }) => date(created)],
    ["Reason", ({ reason }) => excerpt(reason)],
    ["Now", (each) => (each.id === ban?.id ? `In force ${termOf(each)}` : `${each.lifted ? "Lifted" : "Ended"} ${dateTime(each.lifted ?? each.expires ?? 0)}`)],
  ], "Never banned.")}<//>`;

/** The latest of a list that has a screen of its own.
 * @param {{ api: ScreenProps["api"], label: string, route: string, player: string, version: number, all?: object,
 *   show: (rows: any[], empty: string) => unknown }} props */
function Latest({ api, label, route, player, version, all, show }) {
  const panel = (/** @type {unknown[]} */ rows) =>
    rows.length > 0 && html`<${Panel} label=${label} aside=${all && rows.length === SHOWN && html`<a href=${linkTo({ ...all, player })}>All of them</a>`}>${show(rows, "")}<//>`;
  return html`<${Loaded} load=${() => api.get(route, { player, limit: all ? SHOWN : 100 })} keys=${[player]} version=${version} show=${panel} />`;
}

/** @param {ScreenProps & { place: { player: string } }} props */
export function PlayerScreen({ api, place }) {
  const [version, onDone] = useVersion();
  const load = () =>
    Promise.all([api.get(path`audit/players/${place.player}`), api.may("moderator") ? api.get(path`moderation/players/${place.player}`) : undefined]);

  /** @param {[Wire.PlayerHistory, Wire.PlayerFile | undefined]} loaded */
  function show([history, file]) {
    const { playerId: player, name, ban } = history;
    const [props, list] = [{ api, history, file, onDone }, { api, player, version }];
    const grounds = history.faults.filter((fault) => fault.ban === ban?.id && !fault.setAside).length;
    return html`<${Heading} title=${name}>
        <code class="muted grow whole">${player}</code>
        ${file && html`<${PlayerOrders} ...${props} />`}
      <//>
      ${ban && html`<p class="panel row wrap warning" role="status">${badge("banned")}
        <span class="grow"><b>${sentence(termOf(ban))}</b> <span dir="auto">${ban.reason}</span></span>
        ${grounds > 0 && html`<span class="muted">Rests on ${plural(grounds, "fault")}</span>`}</p>`}
      ${file?.hold && html`<div class="panel row wrap warning" role="note">
        <span class="grow"><b>An automatic ban is held for review.</b> Other players of this client (${buildName(file.hold.build)}) fail alike: ${file.hold.failure}.</span>
        <${HoldReview} api=${api} players=${[player]} name=${name} onDone=${onDone} /></div>`}
      ${file && file.appeals.length > 0 && html`<${Panel} label="Appeals">
        ${file.appeals.map((appeal) => html`<${AppealCard} key=${appeal.id} api=${api} appeal=${appeal} onDone=${onDone} />`)}<//>`}
      <div class="thirds">
        <${About} history=${history} file=${file} />
        ${file && html`<${Signals} ...${props} /><${Notes} ...${props} />`}
      </div>
      <${Faults} history=${history} />
      <${Latest} ...${list} label="Matches" route="audit/matches" all=${{ name }} show=${matchTable} />
      <${Latest} ...${list} label="Disputes" route="audit/disputes" show=${disputeTable} />
      <div class="halves"><${Bans} history=${history} />${file && html`<${Devices} ...${props} />`}</div>
      ${file && html`<${Latest} ...${list} label="Moderation log" route="moderation/log" all=${{ page: "log" }} show=${logTable} />`}`;
  }

  return html`<${Loaded} load=${load} keys=${[place]} version=${version} show=${show} />`;
}
