// One dispute: what was filed, what the replay shows, and the rulings.
import { Differences } from "../replay/facts.js";
import { ApiError } from "../shared/api.js";
import { dateTime } from "../shared/format.js";
import { html, useState } from "../vendor/preact.js";
import { path } from "./api.js";
import { Replay } from "./battle.js";
import { subjectOf } from "./disputes.js";
import { WrittenForm } from "./forms.js";
import { Failure, Heading, Loaded, Panel, badge, playerLink } from "./parts.js";
import { linkTo } from "./place.js";

/** @import { ScreenProps } from "./parts.js" */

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
    <p>${playerLink(player, name)} <span class="muted">on ${dateTime(filed)}</span></p>
    ${note ? html`<blockquote dir="auto">${note}</blockquote>` : html`<p class="muted">They left no note.</p>`}
    <p class=${examination.recordHolds ? "" : "bad"}>${examination.summary}</p>
    <${Signed} signature=${signature} />
  <//>`;
}

/** @param {{ api: ScreenProps["api"], dispute: Wire.Case, onChange: (dispute: Wire.Case) => void }} props */
function Rulings({ api, dispute: { id, filing, rulings }, onChange }) {
  const standing = rulings.at(-1);

  /** If another ruling came first, it is shown, and the draft stays. @param {Record<string, string>} fields */
  async function rule({ choice: decision, text: note }) {
    try {
      onChange(await api.post(path`audit/disputes/${id}/rulings`, { decision, note, supersedes: standing?.seq ?? null }));
    } catch (error) {
      if (error instanceof ApiError && error.code === "STALE") onChange(await api.get(path`audit/disputes/${id}`));
      throw error;
    }
  }

  const effect = filing.battleId && "Upholding sets aside the player's fault in this battle, and lifts a ban that rests on it.";
  return html`<${Panel} label="Ruling">
    <div class="stack">${rulings.toReversed().map((given) => html`<article class="stack tight ruling ${given !== standing && "superseded"}">
      <p class="row wrap">
        ${badge(given.ruling.decision)}<b><bdi>${given.ruling.auditor}</bdi></b>
        <span class="muted small">${dateTime(given.ruled)}${given !== standing && ", superseded"}</span>
      </p>
      <blockquote dir="auto">${given.ruling.note}</blockquote>
      <${Signed} signature=${given.signature} />
    </article>`)}</div>
    <${WrittenForm} draft=${id} label="Reasons, which the player will read" send=${rule}
      buttons=${[["Uphold", "good", "upheld"], ["Reject", "danger", "rejected"]]}
      hint=${standing ? "This supersedes the last ruling. Both stay on record." : effect} />
  <//>`;
}

/** @param {ScreenProps & { found: Wire.Case }} props */
function Dispute({ api, place, found }) {
  const [dispute, setDispute] = useState(found);
  const { match, filing, status } = dispute;
  const replay = (/** @type {Wire.MatchView} */ view) => html`<${Replay} api=${api} match=${view} id=${filing.battleId} place=${place} />`;
  return html`<${Heading} title=${`Dispute: ${subjectOf(filing).toLowerCase()}`}>
      <span class="grow" role="status">${badge(status)}</span>
      <a class="button" href=${linkTo({ match, round: filing.round })}>This round in the match</a>
    <//>
    <div class="thirds">
      <${Complaint} dispute=${dispute} />
      <${Panel} label="Facts"><${Differences} rows=${filing.examination.facts} claimant="Player" /><//>
      <${Rulings} api=${api} dispute=${dispute} onChange=${setDispute} />
    </div>
    ${filing.battleId && html`<${Loaded} load=${() => api.outline(match)} keys=${[match]} show=${replay} />`}`;
}

/** @param {ScreenProps & { place: { dispute: string } }} props */
export function DisputeScreen({ api, place }) {
  const damaged = (/** @type {ApiError} */ error) =>
    error.code === "DAMAGED" && html`<${Heading} title="Dispute">${badge("damaged")}<//>
      <${Failure} error=${error} />
      <p><a href=${linkTo({ match: place.dispute.split("-")[0] })}>See the audit of its match</a></p>`;
  return html`<${Loaded} load=${() => api.get(path`audit/disputes/${place.dispute}`)} keys=${[place.dispute]} failed=${damaged}
    show=${(/** @type {Wire.Case} */ found) => html`<${Dispute} api=${api} place=${place} found=${found} />`} />`;
}
