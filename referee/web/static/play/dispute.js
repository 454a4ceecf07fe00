// Filing a dispute, and reading what became of it.
import { json } from "../shared/api.js";
import { dateTime, sentence, words } from "../shared/format.js";
import { Dialog, useLoaded, withFields } from "../shared/ui.js";
import { html, useState } from "../vendor/preact.js";

/** @import { Game } from "./game.js" */
/** @typedef {{ battle: string, round: number, verdict: Wire.VerdictKind, detail: string }} OwnVerdict */

/** What a player can say they saw. @type {Record<Wire.Dispute["subject"], { label: string, claims: [string, string][] }>} */
const SUBJECTS = {
  battle: {
    label: "A battle",
    claims: [
      ["killed", "Enemies defeated"],
      ["leaks", "Leaks"],
    ],
  },
  shop: { label: "A shop roll", claims: [] },
  settlement: {
    label: "Life or funds after a round",
    claims: [
      ["lpAfter", "Life afterwards"],
      ["fundsAfter", "Funds afterwards"],
    ],
  },
};

/** @param {Game} game @param {string} matchId @returns {Promise<OwnVerdict[]>} */
export const ownVerdicts = (game, matchId) => json(`/api/me/matches/${matchId}/verdicts`, game.token);

/** `start` is what it opens on.
 * @param {{ game: Game, matchId: string, rounds: number, start?: Partial<Wire.Dispute>, onClose: () => void }} props */
export function DisputeDialog({ game, matchId, rounds, start = {}, onClose }) {
  const [subject, setSubject] = useState(start.subject ?? "battle");
  const [chosenRound, setRound] = useState(start.round ?? 0);
  const [outcome, setOutcome] = useState({ sending: false, error: "", summary: "" });
  const { value: verdicts = [] } = useLoaded(() => ownVerdicts(game, matchId), [matchId]);
  const round = chosenRound || (verdicts.at(-1)?.round ?? rounds);
  const { value: disputable = [] } = useLoaded(
    () => /** @type {Promise<Wire.OwnBattle[]>} */ (json(`/api/me/matches/${matchId}/battles`, game.token)),
    [matchId],
  );
  const battles = subject === "battle" ? disputable.filter((each) => each.round === round) : [];
  const { claims } = SUBJECTS[subject];

  const file = withFields(async (fields) => {
    const claimed = Object.fromEntries(
      claims.filter(([fact]) => fields[fact]).map(([fact]) => [fact, Number(fields[fact])]),
    );
    setOutcome({ sending: true, error: "", summary: "" });
    const battleId = fields.battleId ?? (subject === start.subject && round === start.round ? start.battleId : undefined);
    try {
      // Not on the socket, which a banned player and a replay's tab lack.
      const filed = await json("/api/me/disputes", game.token, { matchId, subject, round, battleId, note: fields.note, claimed });
      game.set({ filed });
      setOutcome({ sending: false, error: "", summary: filed.summary });
    } catch (error) {
      setOutcome({ sending: false, error: /** @type {Error} */ (error).message, summary: "" });
    }
  });

  if (outcome.summary) {
    return html`<${Dialog} title="Dispute filed" onClose=${onClose}>
      <p>The referee replayed the match: ${outcome.summary}</p>
      <p class="muted">An auditor's ruling will appear under Past matches.</p>
      <button class="primary" onClick=${onClose}>Done</button>
    <//>`;
  }
  return html`<${Dialog} title="Dispute" onClose=${onClose}><form class="stack" onSubmit=${file}>
    <div class="row">
      <label class="field grow">What went wrong?
        <select value=${subject} onChange=${(/** @type {any} */ event) => setSubject(event.target.value)}>
          ${Object.entries(SUBJECTS).map(([key, { label }]) => html`<option value=${key}>${label}</option>`)}
        </select>
      </label>
      <label class="field">Round
        <select value=${round} onChange=${(/** @type {any} */ event) => setRound(Number(event.target.value))}>
          ${Array.from({ length: rounds }, (_, index) => html`<option value=${index + 1}>${index + 1}</option>`)}
        </select>
      </label>
      ${
        battles.length > 1 &&
        html`<label class="field">Battle
        <select name="battleId">${battles.map(({ battleId, kind }) => html`<option value=${battleId} defaultSelected=${battleId === start.battleId}>${kind === "unite" ? "Unite" : "Your own"}</option>`)}</select>
      </label>`
      }
    </div>
    <div class="row">${claims.map(
      ([fact, label]) =>
        html`<label class="field grow" key=${fact}>${label} <input name=${fact} type="number" min="0" placeholder="if you saw it" /></label>`,
    )}</div>
    <label class="field">Note for the auditor <textarea name="note" rows="2" maxlength="2000" defaultValue=${start.note} /></label>
    ${outcome.error && html`<p class="bad" role="alert">${sentence(outcome.error)}</p>`}
    <button class="primary" disabled=${outcome.sending}>File dispute</button>
  </form><${Disputes} game=${game} matchId=${matchId} /><//>`;
}

/** @param {{ game: Game, matchId: string }} props */
export function Disputes({ game, matchId }) {
  const load = () => /** @type {Promise<Wire.DisputeLine[]>} */ (json(`/api/me/disputes?match=${matchId}`, game.token));
  const { value: cases = [] } = useLoaded(load, [matchId, game.state.filed]);
  return cases.map(({ filed, status, filing, rulings }) => {
    if (!filing) return html`<p class="bad">The record of your dispute of ${dateTime(filed)} is damaged. The auditors are shown so too.</p>`;
    const ruling = rulings.at(-1)?.ruling;
    return html`<section class="panel stack tight small" aria-label="Your dispute">
      <p class="row"><b class="grow">Your dispute: ${filing.subject}, round ${filing.round}</b>
        <span class="muted">${dateTime(filed)}</span>
        <span class="badge ${{ upheld: "good", rejected: "bad" }[status] ?? "gold"}">${words(status)}</span></p>
      ${filing.note && html`<p>“${filing.note}”</p>`}
      <p class="muted">${sentence(filing.examination.summary)}</p>
      ${ruling && html`<p><b><bdi>${ruling.auditor}</bdi>:</b> ${ruling.note}</p>`}
    </section>`;
  });
}
