// Leaderboards and profiles, of matches that the referee has audited.
import { json } from "../../shared/api.js";
import { dateTime, modeName, plural } from "../../shared/format.js";
import { Icon, Pending, useLoaded } from "../../shared/ui.js";
import { html, useState } from "../../vendor/preact.js";
import { useRequest } from "../account/parts.js";

/** @import { Game } from "../game.js" */
/** @import { Place } from "./places.js" */

const PAGE = 50;
const VERIFIED_ONLY = "A match counts once an audit has replayed and verified it, which follows soon after its end.";

/** @param {{ mode: string, difficulty: string }} board */
const boardName = ({ mode, difficulty }) => modeName(`${mode}-${difficulty}`);

/** @param {{ pack: string, mode: string, difficulty: string }} board */
const boardQuery = ({ pack, mode, difficulty }) => new URLSearchParams({ pack, mode, difficulty });

/** Two versions of a pack have one name, and boards of their own. @param {string[]} hashes @returns {Promise<Record<string, string>>} */
async function packNames(hashes) {
  const { packHash } = await json("/healthz").catch(() => ({}));
  const name = async (/** @type {string} */ hash) =>
    [hash, `${(await json(`/pack/${hash}.json`)).name ?? "Pack"} (${hash === packHash ? "played here now" : hash.slice(0, 6)})`];
  return Object.fromEntries(await Promise.all([...new Set(hashes)].map(name)));
}

/** @param {{ line: Wire.RecordLine, title: unknown, isOwn?: boolean }} props */
function Line({ line, title, isOwn }) {
  const { victory, hiddenCleared, left, rounds, life, people, bots, autoplayed } = line;
  const team = [people > 1 && plural(people, "player"), bots > 0 && plural(bots, "bot")].filter(Boolean).join(" and ");
  return html`<li class="panel record">
    <span class="row whose">${title}</span>
    <span class="row wrap feat">
      <b class=${victory ? "good" : ""}>${hiddenCleared ? "Hidden core cleared" : victory ? "Victory" : `${plural(rounds, "round")}${left ? ", left" : ""}`}</b>
      ${life > 0 && html`<span class="life"><${Icon} name="heart" />${life}</span>`}
      ${autoplayed > 0 && html`<span class="badge gold"><${Icon} name="bot" />Autoplay in ${plural(autoplayed, "round")}</span>`}
    </span>
    <span class="small muted when">${team && `${team} · `}${dateTime(line.ended)}</span>
    <a class="button" href=${isOwn ? `#match=${line.match}` : `#replay=${line.replay}`}><${Icon} name="play" />Replay</a>
  </li>`;
}

/** @param {{ board: Wire.BoardCount }} props */
function Leaders({ board }) {
  const [offset, setOffset] = useState(0);
  const path = `/api/leaderboard?${boardQuery(board)}&offset=${offset}&limit=${PAGE}`;
  const { value: lines, error } = useLoaded(() => /** @type {Promise<Wire.RecordLine[]>} */ (json(path)), [path]);
  if (!lines) return html`<${Pending} error=${error} />`;
  return html`<ol class="stack tight" aria-label="Leaderboard">${lines.map((line, index) => html`<${Line} line=${line}
      title=${html`<b class="rank">${offset + index + 1}</b><a href="#profile=${line.player}"><bdi>${line.name}</bdi></a>`} />`)}</ol>
    <p class="row">
      ${offset > 0 && html`<button onClick=${() => setOffset(offset - PAGE)}>Higher</button>`}
      ${offset + PAGE < board.players && html`<button onClick=${() => setOffset(offset + PAGE)}>Lower</button>`}
    </p>`;
}

/** @param {{ game: Game, place: Place }} props */
export function RecordsScreen({ game, place }) {
  const { value, error } = useLoaded(async () => {
    /** @type {Wire.BoardCount[]} */
    const boards = await json("/api/leaderboards");
    return { boards, packs: await packNames(boards.map(({ pack }) => pack)) };
  }, []);
  if (!value) return html`<h1>Records</h1><${Pending} error=${error} />`;
  const { boards, packs } = value;
  const ofPack = boards.filter(({ pack }) => pack === (place.pack in packs ? place.pack : boards[0].pack));
  const board = ofPack.find(({ mode, difficulty }) => mode === place.mode && difficulty === place.difficulty) ?? ofPack[0];
  const go = (/** @type {any} */ event) => (location.hash = `records&${event.target.value}`);
  /** @param {string} label @param {[Wire.BoardCount, string][]} options */
  const menu = (label, options) => html`<label class="field grow">${label}<select value=${String(boardQuery(board))} onChange=${go}>
    ${options.map(([each, text]) => html`<option value=${String(boardQuery(each))}>${text}</option>`)}
  </select></label>`;
  return html`<h1>Records</h1>
    ${!board ? html`<p class="panel">Nobody is listed yet.</p>` : html`<div class="row">
        ${menu("Pack", Object.entries(packs).map(([pack, name]) => [{ ...board, pack }, name]))}
        ${menu("Difficulty", ofPack.map((each) => [each, boardName(each)]))}
      </div>
      <${Leaders} board=${board} />`}
    <p class="small muted">Each player's best match, by rounds passed and then by life. ${VERIFIED_ONLY} Only those who choose it are listed${game.token ? html`, in <a href="#profile">their profile</a>` : ""}.</p>`;
}

/** @param {{ game: Game, listed: boolean }} props */
function Listing({ game, listed }) {
  const [isListed, setListed] = useState(listed);
  const choose = useRequest(async (/** @type {boolean} */ listed) => {
    await json("/api/me/listing", game.token, { listed }, "PUT");
    setListed(listed);
  });
  return html`<section class="panel stack tight">
    <div class="row wrap"><b class="grow" role="status">${isListed ? "You are listed in the records." : "You are not listed in the records."}</b>
      <button class=${isListed ? "" : "primary"} disabled=${choose.busy} onClick=${() => choose.run(!isListed)}>${isListed ? "Unlist me" : "List me"}</button></div>
    <p class="small muted">While you are listed, anyone can see your name, this profile, and the replays of your verified matches with your shop.</p>
    ${choose.failure}
  </section>`;
}

/** A listed player's, or with no id the player's own. @param {{ game: Game, place: Place }} props */
export function ProfileScreen({ game, place }) {
  const isOwn = !place.profile;
  const { value, error } = useLoaded(async () => {
    if (isOwn && !game.token) throw new Error("play a match first, and your profile will be here");
    /** @type {Wire.Profile} */
    const profile = await (isOwn ? json("/api/me/profile", game.token) : json(`/api/profiles/${encodeURIComponent(place.profile)}`));
    return { ...profile, packs: await packNames(profile.boards.map(({ best }) => best.pack)) };
  }, []);
  if (!value) return html`<${Pending} error=${error} />`;
  const { name, listed, boards, latest, packs } = value;
  /** @param {Wire.BoardRecord} record */
  const bestLine = ({ best, matches, victories }) => html`<${Line} line=${best} isOwn=${isOwn} title=${html`<span>
    <a href="#records&${boardQuery(best)}">${boardName(best)}</a><br />
    <span class="small muted">${packs[best.pack]}: won ${victories} of ${matches}</span></span>`} />`;
  return html`<h1><bdi>${name}</bdi></h1>
    ${isOwn && html`<${Listing} game=${game} listed=${listed} />`}
    ${!boards.length ? html`<p class="panel">No verified match yet.</p>` : html`
      <h3>Best</h3><ul class="stack tight" aria-label="Best">${boards.map(bestLine)}</ul>
      <h3>Latest</h3><ul class="stack tight" aria-label="Latest">
        ${latest.map((line) => html`<${Line} line=${line} isOwn=${isOwn} title=${boardName(line)} />`)}
      </ul>`}
    <p class="small muted">${VERIFIED_ONLY}</p>`;
}
