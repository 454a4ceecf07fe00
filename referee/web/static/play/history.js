// The player's past matches.
import { json } from "../shared/api.js";
import { dateTime, modeName, words } from "../shared/format.js";
import { Dialog, Icon, Names, Pending, useLoaded } from "../shared/ui.js";
import { html, useState } from "../vendor/preact.js";
import { Outcome, Papers } from "./result.js";

/** @import { Game } from "./game.js" */

const PAGE = 20;

/** A match that was closed early has papers but no result. @param {{ game: Game, id: string }} props */
function PastMatch({ game, id }) {
  const load = () => /** @type {Promise<Wire.ResultView>} */ (json(`/api/me/matches/${id}/result`, game.token));
  const { value: result, error } = useLoaded(load, [id]);
  return html`${result ? html`<${Outcome} game=${game} result=${result} />` : html`<${Pending} error=${error} />`}
    <${Papers} game=${game} matchId=${id} seed=${result?.seed} />`;
}

/** @param {{ game: Game, onClose: () => void }} props */
export function History({ game, onClose }) {
  const [opened, setOpened] = useState("");
  const [before, setBefore] = useState("");
  const path = `/api/me/matches?limit=${PAGE}${before && `&before=${before}`}`;
  const { value: matches, error } = useLoaded(
    () => /** @type {Promise<Wire.MatchLine[]>} */ (json(path, game.token)),
    [path],
  );
  const line = (/** @type {Wire.MatchLine} */ { id, started, mode, seats, ending, rounds }) =>
    html`<button class="past" onClick=${() => setOpened(id)}>
      <span>${dateTime(started)}</span><span class="muted">${modeName(mode)}</span>
      <span class="clip"><${Names} seats=${seats} /></span>
      <b class=${ending === "victory" ? "gold" : ""}>${ending ? `${words(ending)}, round ${rounds}` : "In play"}</b>
    </button>`;
  return html`<${Dialog} title="Past matches" onClose=${onClose} wide>
    ${
      opened
        ? html`<p><button class="quiet info" onClick=${() => setOpened("")}><${Icon} name="left" />All matches</button></p><${PastMatch} game=${game} id=${opened} />`
        : !matches
          ? html`<${Pending} error=${error} />`
          : html`<div class="stack tight">${matches.length ? matches.map(line) : html`<p class="muted">No matches yet.</p>`}</div>
        <p class="row">
          ${before && html`<button onClick=${() => setBefore("")}>Newest</button>`}
          ${matches.length === PAGE && html`<button onClick=${() => setBefore(matches[PAGE - 1].id)}>Older</button>`}
        </p>`
    }
  <//>`;
}
