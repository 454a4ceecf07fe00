// A battle's screen. The address follows the moment that its replay rests at.
import { plainDetail } from "../replay/facts.js";
import { Viewer } from "../replay/viewer.js";
import { sentence } from "../shared/format.js";
import { Icon, Names, VerdictBadge, useLoaded } from "../shared/ui.js";
import { html } from "../vendor/preact.js";
import { Heading, Loaded, accuses, fieldName, playerLink } from "./parts.js";
import { linkTo } from "./place.js";

/** @import { Moment, OpenedBattle } from "../replay/viewer.js" */
/** @import { ScreenProps } from "./parts.js" */
/** @typedef {{ api: ScreenProps["api"], id: string, show: (match: Wire.MatchView) => any, failed?: unknown }} MatchProps */

/** Shows a match's outline, and then the whole of it. @param {MatchProps} props */
export const LoadedMatch = ({ api, id, show, failed }) =>
  html`<${Loaded} load=${() => api.outline(id)} keys=${[id]} failed=${failed}
    show=${(/** @type {Wire.MatchView} */ outline) => html`<${FilledIn} api=${api} id=${id} show=${show} outline=${outline} />`} />`;

/** @param {MatchProps & { outline: Wire.MatchView }} props */
const FilledIn = ({ api, id, show, outline }) => show(useLoaded(() => api.match(id), [id]).value ?? outline);

/** @param {{ match: Wire.MatchView, battles: Wire.BattleLine[], linked?: boolean }} props */
export const Accusations = ({ match, battles, linked }) =>
  battles.flatMap(({ verdicts }) => verdicts.filter(accuses)).map(({ seat, verdict, round, detail, battleId }) => {
    const { player, name } = match.header.seats[seat ?? -1] ?? {};
    return html`<p class="panel row wrap warning" role="note">
      <${VerdictBadge} verdict=${verdict} />
      <span class="grow"><b>${player ? playerLink(player, name) : name}, round ${round}.</b> ${sentence(plainDetail(detail))}</span>
      ${linked && html`<a href=${linkTo({ match: match.id, battle: battleId })}>See the evidence</a>`}
    </p>`;
  });

/** @param {ScreenProps & { match: Wire.MatchView, id: string }} props */
export function Replay({ api, place, match, id }) {
  const link = (/** @type {Moment} */ moment) => new URL(linkTo({ match: match.id, battle: id, ...moment }), location.href).href;
  const follow = (/** @type {Moment} */ moment) => history.replaceState(null, "", linkTo({ ...place, ...moment }));
  const show = (/** @type {OpenedBattle} */ opened) =>
    html`<${Viewer} ...${opened} seats=${match.header.seats} moment=${place} linkTo=${link} onMoment=${follow} />`;
  return html`<${Accusations} match=${match} battles=${match.battles.filter(({ battleId }) => battleId === id)} />
    <${Loaded} load=${() => api.battle(match.id, id)} keys=${[match.id, id]} show=${show} />`;
}

/** @param {ScreenProps} props */
export function BattleScreen({ api, place }) {
  /** @param {Wire.MatchView} match */
  function show(match) {
    const battle = match.battles.find(({ battleId }) => battleId === place.battle);
    return html`<${Heading} title=${battle ? `${fieldName(battle)} of round ${battle.round}` : "Battle"}>
        <span class="muted"><${Names} seats=${battle?.seats.flatMap((seat) => match.header.seats[seat] ?? []) ?? []} /></span>
        <span class="row grow">${battle?.verdicts.map((each) => !accuses(each) && html`<${VerdictBadge} verdict=${each.verdict} />`)}</span>
        <a class="button" href=${linkTo({ match: match.id })}><${Icon} name="left" />The match</a>
      <//>
      <${Replay} api=${api} place=${place} match=${match} id=${place.battle} />`;
  }
  return html`<${LoadedMatch} api=${api} id=${place.match} show=${show} />`;
}
