// Faults by client build, and the automatic bans that are held because a build may be broken.
import { isolated, plural } from "../shared/format.js";
import { html } from "../vendor/preact.js";
import { path } from "./api.js";
import { Order } from "./forms.js";
import { Heading, Loaded, Panel, buildName, date, playerLink, table, useVersion } from "./parts.js";
import { linkTo } from "./place.js";

/** @import { ScreenProps } from "./parts.js" */

/** @param {{ api: ScreenProps["api"], players: string[], name: string, onDone: () => void }} props */
export function HoldReview({ api, players, name, onDone }) {
  const review = (/** @type {boolean} */ ban) => async (/** @type {Record<string, string>} */ { text }) => {
    for (const player of players) await api.post(path`moderation/players/${player}/hold`, { ban, reason: text });
  };
  const props = { label: "Reason, which the player will read", onDone };
  return html`<div class="row wrap">
    <${Order} ...${props} name="Blame the client" title=${`Set aside the faults of ${isolated(name)}`} style="good" send=${review(false)} />
    ${players.length === 1 && html`<${Order} ...${props} name="Confirm ban" title=${`Ban ${isolated(name)} after all`} style="danger" send=${review(true)} />`}
  </div>`;
}

/** @param {Wire.BuildFailure[]} failures */
const failureTable = (failures) =>
  table(failures, [
    ["Build", ({ build }) => (build ? html`<a href=${linkTo({ page: "players", build })}>${buildName(build)}</a>` : buildName(build))],
    ["Failure", ({ failure, widespread }) => html`${failure.replaceAll("_", " ")} ${widespread && html`<span class="badge gold">Bans are held</span>`}`],
    ["Faults", ({ faults }) => faults],
    ["Players", ({ players }) => players],
    ["Established", ({ established }) => established],
    ["Users of the build", ({ users }) => users],
    ["Last", ({ last }) => date(last)],
  ], "No client has failed in the last 30 days.");

/** @param {ScreenProps} props */
export function Clients({ api, place }) {
  const [version, onDone] = useVersion();

  /** @param {[Wire.HoldLine[], Wire.BuildFailure[]]} loaded */
  function show([holds, failures]) {
    const builds = [...new Set(holds.map(({ build }) => build))];
    return html`${builds.map((build) => {
        const held = holds.filter((hold) => hold.build === build);
        const all = html`<${HoldReview} api=${api} players=${held.map(({ player }) => player)} name=${plural(held.length, "player")} onDone=${onDone} />`;
        return html`<${Panel} key=${build} label=${`Held bans: ${isolated(build) || "no named build"}`} aside=${all}>${table(held, [
          ["Player", ({ player, name }) => playerLink(player, name)],
          ["Held", ({ created }) => date(created)],
          ["Failure", ({ failure }) => failure.replaceAll("_", " ")],
        ])}<//>`;
      })}
      <${Panel} label="Faults by build" aside=${html`<span class="small muted">In the last 30 days</span>`}>${failureTable(failures)}<//>
      <p class="small muted">A client names its own build, and can lie about it. Only established players who share no device or address count toward holding a ban.</p>`;
  }

  return html`<${Heading} title="Clients" />
    <${Loaded} load=${() => Promise.all([api.get("moderation/holds"), api.get("moderation/builds")])} keys=${[place]} version=${version} show=${show} />`;
}
