// A banned player's reason, evidence and appeal, and the rulings of which any player is told.
import { Differences, plainDetail } from "../replay/facts.js";
import { json } from "../shared/api.js";
import { dateTime, sentence, words } from "../shared/format.js";
import { Icon, withFields } from "../shared/ui.js";
import { html, useEffect, useState } from "../vendor/preact.js";
import { Disputes } from "./dispute.js";

/** @import { Game } from "./game.js" */

const POLL_MS = 10_000;

/** The last that was read, which is read again now and then. @param {Game} game @returns {[Wire.Standing | null, () => void]} */
function useStanding(game) {
  const [standing, setStanding] = useState(/** @type {Wire.Standing | null} */ (null));
  const read = () => void json("/api/me/standing", game.token).then(setStanding, () => {});
  useEffect(() => {
    read();
    const timer = setInterval(() => document.hidden || read(), POLL_MS);
    return () => clearInterval(timer);
  }, [game.token]);
  return [standing, read];
}

/** @param {{ game: Game, standing: Wire.Standing | null, onRead: () => void }} props */
const Unread = ({ game, standing, onRead }) =>
  standing?.notices.filter(({ unread }) => unread).map(({ id, text, reason }) =>
    html`<p class="panel row departure" role="status" key=${id}><span class="grow"><b>${text}</b> <span dir="auto">${reason && sentence(reason)}</span></span>
      <button class="quiet" aria-label="Dismiss" onClick=${() => json("/api/me/notices", game.token, { ids: [id] }).then(onRead, () => {})}><${Icon} name="close" /></button></p>`);

/** @param {{ game: Game }} props */
export function Rulings({ game }) {
  const [standing, read] = useStanding(game);
  return html`<div class="stack tight rulings"><${Unread} game=${game} standing=${standing} onRead=${read} /></div>`;
}

/** @param {{ label: string, button: string, send: (text: string) => Promise<unknown> }} props */
function Plea({ label, button, send }) {
  const [state, setState] = useState({ sending: false, error: "" });
  const submit = withFields(({ text }) => {
    setState({ sending: true, error: "" });
    send(text).then(() => "", ({ message }) => sentence(message)).then((error) => setState({ sending: false, error }));
  });
  return html`<form class="stack" onSubmit=${submit}>
    <label class="field">${label} <textarea name="text" rows="3" maxlength="2000" required /></label>
    ${state.error && html`<p class="bad" role="alert">${state.error}</p>`}
    <button class="primary" disabled=${state.sending}>${button}</button>
  </form>`;
}

/** @param {{ game: Game, fault: Wire.OwnFault }} props */
function Fault({ game, fault: { match, battle, round, kind, detail, noticed, setAside, evidence } }) {
  const [disputing, setDisputing] = useState(false);
  async function dispute(/** @type {string} */ note) {
    game.set({ filed: await json("/api/me/disputes", game.token, { matchId: match, subject: "battle", round, battleId: battle, note }) });
    setDisputing(false);
  }
  return html`<article class="stack tight small">
    <p class="row wrap"><span class="badge ${setAside ? "muted" : "bad"}">${words(kind)}${setAside && ", set aside"}</span>
      <span class="muted grow">Round ${round}${noticed && `, ${dateTime(noticed)}`}</span>
      ${!setAside && !disputing && html`<button class="quiet info" onClick=${() => setDisputing(true)}>Dispute this verdict</button>`}</p>
    <p>${sentence(plainDetail(detail))}</p>
    ${evidence.length > 0 && html`<details><summary class="muted">What differed</summary><${Differences} rows=${evidence} claimant="Your client" /></details>`}
    ${disputing && html`<${Plea} label="Why is this verdict wrong?" button="File dispute" send=${dispute} />`}
  </article>`;
}

/** @param {Wire.Appeal} appeal */
const appealCard = ({ id, filed, text, status, note }) =>
  html`<article class="stack tight small" aria-label="Your appeal" key=${id}>
    <p class="row"><b class="grow">Your appeal of ${dateTime(filed)}</b>
      <span class="badge ${status === "rejected" ? "bad" : "gold"}">${status === "open" ? "Waiting for a moderator" : words(status)}</span></p>
    <p dir="auto">“${text}”</p>
    ${note && html`<p><b>The moderator:</b> <span dir="auto">${note}</span></p>`}
  </article>`;

/** Under a ban. Once that has ended, it lets the player in again. @param {{ game: Game }} props */
export function Appeal({ game }) {
  const [standing, read] = useStanding(game);
  const isOver = standing?.ban === null;
  useEffect(() => void (isOver && game.client.connect()), [isOver]);
  if (!standing?.ban) return null;
  const { ban, faults, appeals, mayAppeal } = standing;
  const own = appeals.filter((appeal) => appeal.ban === ban.id);
  const appeal = (/** @type {string} */ text) => json("/api/me/appeals", game.token, { text }).then(read);
  return html`<${Unread} game=${game} standing=${standing} onRead=${read} />
    ${faults.length > 0 && html`<section class="stack" aria-label="Evidence"><h3>What the referee found</h3>
      ${[...new Set(faults.map(({ match }) => match))].map((match) => html`
        ${faults.map((fault) => fault.match === match && html`<${Fault} key=${fault.seq} game=${game} fault=${fault} />`)}
        <${Disputes} game=${game} matchId=${match} key=${standing.notices[0]?.id} />`)}
    </section>`}
    <section class="stack" aria-label="Appeal"><h3>Appeal</h3>
      ${own.map(appealCard)}
      ${mayAppeal && html`<${Plea} label="Why should the ban be lifted?" button="Send appeal" send=${appeal} />`}
      ${!mayAppeal && own[0]?.status !== "open" && html`<p class="small muted">This ban cannot be appealed again.</p>`}
    </section>`;
}
