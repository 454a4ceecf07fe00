// One dispute: what was filed, what the replay shows, and the rulings.
import { dateTime } from "../shared/format.js";
import { withFields } from "../shared/ui.js";
import { html, useState } from "../vendor/preact.js";
import { Replay } from "./battle.js";
import { Differences, Failure, Heading, Loaded, Panel, Status, useAction } from "./parts.js";
import { linkTo } from "./place.js";
import { subjectOf } from "./queue.js";

/** @import { Desk } from "./desk.js" */

/** @param {{ signature: Wire.Signature }} props */
const Signed = ({ signature: { key, value } }) =>
  html`<details class="small muted">
    <summary>Signed with the key <code>${key.slice(0, 12)}…</code></summary>
    <p>Key <code>${key}</code></p>
    <p>Signature <code>${value}</code></p>
  </details>`;

/** @param {{ dispute: Wire.Case }} props */
function Complaint({ dispute: { name, filed, filing: { player, note, examination }, signature } }) {
  return html`<${Panel} label="Complaint">
    <p><a href=${linkTo({ name, player })} title="Their matches"><bdi>${name}</bdi></a> <span class="muted">on ${dateTime(filed)}</span></p>
    ${note ? html`<blockquote dir="auto">${note}</blockquote>` : html`<p class="muted">They left no note.</p>`}
    <p class=${examination.recordHolds ? "" : "bad"}>${examination.summary}</p>
    <${Signed} signature=${signature} />
  <//>`;
}

/** @param {{ desk: Desk, dispute: Wire.Case, onRuled: (dispute: Wire.Case) => void }} props */
function Rulings({ desk, dispute: { id, rulings }, onRuled }) {
  const sending = useAction(async (/** @type {object} */ judgement) => onRuled(await desk.rule(id, judgement)));
  const standing = rulings.at(-1);
  return html`<${Panel} label="Ruling">
    ${rulings.toReversed().map((given) => html`<article class="stack tight ruling ${given !== standing && "superseded"}">
      <p class="row wrap">
        <${Status} status=${given.ruling.decision} /><b><bdi>${given.ruling.auditor}</bdi></b>
        <span class="muted small">${dateTime(given.ruled)}${given !== standing && ", superseded"}</span>
      </p>
      <blockquote dir="auto">${given.ruling.note}</blockquote>
      <${Signed} signature=${given.signature} />
    </article>`)}
    <form class="stack" key=${rulings.length} onSubmit=${withFields(sending.run)}>
      <label class="field">Reasons, which the player will read <textarea name="note" rows="3" required maxlength="2000" /></label>
      <${Failure} error=${sending.error} />
      <div class="row wrap">
        <button class="good" name="decision" value="upheld" disabled=${sending.busy}>Uphold</button>
        <button class="danger" name="decision" value="rejected" disabled=${sending.busy}>Reject</button>
        ${standing && html`<span class="small muted">This supersedes the last ruling. Both stay on record.</span>`}
      </div>
    </form>
  <//>`;
}

/** @param {{ desk: Desk, found: Wire.Case }} props */
function Dispute({ desk, found }) {
  const [dispute, setDispute] = useState(found);
  const { match, filing, status } = dispute;
  const replay = (/** @type {Wire.MatchView} */ view) => html`<${Replay} desk=${desk} match=${view} id=${filing.battleId} />`;
  return html`<${Heading} title=${`Dispute: ${subjectOf(filing).toLowerCase()}`}>
      <span class="grow" role="status"><${Status} status=${status} /></span>
      <a class="button" href=${linkTo({ match, round: filing.round })}>This round in the match</a>
    <//>
    <div class="thirds">
      <${Complaint} dispute=${dispute} />
      <${Panel} label="Facts"><${Differences} rows=${filing.examination.facts} /><//>
      <${Rulings} desk=${desk} dispute=${dispute} onRuled=${setDispute} />
    </div>
    ${filing.battleId && html`<${Loaded} load=${() => desk.match(match)} keys=${[match]} show=${replay} />`}`;
}

/** @param {{ desk: Desk, id: string }} props */
export const DisputeScreen = ({ desk, id }) =>
  html`<${Loaded} load=${() => desk.dispute(id)} keys=${[id]}
    show=${(/** @type {Wire.Case} */ found) => html`<${Dispute} desk=${desk} found=${found} />`} />`;
