// The player's past matches.
import { json } from "../shared/api.js";
import { dateTime, modeName } from "../shared/format.js";
import { Dialog, Icon, Names, Pending, useLoaded } from "../shared/ui.js";
import { html, useState } from "../vendor/preact.js";
import { KeptReceipts } from "./checks.js";
import { Disputes } from "./dispute.js";
import { endingFor } from "./endings.js";
import { Papers } from "./papers.js";
import { Headline, Outcome } from "./result.js";

/** @import { Game } from "./game.js" */

const PAGE = 20;

/** @param {Wire.OwnMatch} line of a match that is over */
const endingOf = ({ ending, reason, own }) => endingFor({ ending: ending ?? "", reason: reason ?? "" }, own);

/** @param {{ game: Game, id: string }} props */
function PlayedOut({ game, id }) {
  const load = () => /** @type {Promise<Wire.ResultView>} */ (json(`/api/me/matches/${id}/result`, game.token));
  const { value: result, error } = useLoaded(load, [id]);
  return html`${result ? html`<${Outcome} game=${game} result=${result} />` : html`<${Pending} error=${error} />`}
    <${Papers} game=${game} matchId=${id} seed=${result?.seed} />`;
}

/** A match that was closed early has papers but no result. @param {{ game: Game, line: Wire.OwnMatch }} props */
function PastMatch({ game, line }) {
  if (!line.ending)
    return html`<p>This match is still being played, in room ${line.room}. Its result and receipt will be here when it ends.</p>
      <${Disputes} game=${game} matchId=${line.id} />`;
  if (line.ending !== "closed") return html`<${PlayedOut} game=${game} id=${line.id} />`;
  return html`<${Headline} ending=${endingOf(line)} /><${Papers} game=${game} matchId=${line.id} />`;
}

/** @param {{ game: Game, onClose: () => void }} props */
export function History({ game, onClose }) {
  const [opened, setOpened] = useState(/** @type {Wire.OwnMatch | null} */ (null));
  const [before, setBefore] = useState("");
  const path = `/api/me/matches?limit=${PAGE}${before && `&before=${before}`}`;
  const { value: matches, error } = useLoaded(
    () => /** @type {Promise<Wire.OwnMatch[]>} */ (json(path, game.token)),
    [path],
  );
  /** @param {Wire.OwnMatch} match */
  function line(match) {
    const { headline, tone } = endingOf(match);
    const round = match.own?.eliminatedRound ?? match.rounds;
    return html`<button class="past" onClick=${() => setOpened(match)}>
      <span>${dateTime(match.started)}</span><span class="muted">${modeName(match.mode)}</span>
      <span class="clip"><${Names} seats=${match.seats} /></span>
      ${match.ending ? html`<b class=${tone}>${headline}${round ? `, round ${round}` : ""}</b>` : html`<b class="info">In play</b>`}
    </button>`;
  }
  return html`<${Dialog} title="Past matches" onClose=${onClose} wide>
    ${
      opened
        ? html`<p><button class="quiet info" onClick=${() => setOpened(null)}><${Icon} name="left" />All matches</button></p><${PastMatch} game=${game} line=${opened} />`
        : !matches
          ? html`<${Pending} error=${error} />`
          : html`<div class="stack tight">${matches.length ? matches.map(line) : html`<p class="muted">No matches yet.</p>`}</div>
        <p class="row">
          ${before && html`<button onClick=${() => setBefore("")}>Newest</button>`}
          ${matches.length === PAGE && html`<button onClick=${() => setBefore(matches[PAGE - 1].id)}>Older</button>`}
        </p>`
    }
    ${!opened && html`<${KeptReceipts} game=${game} />`}
  <//>`;
}
