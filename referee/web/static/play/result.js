// How a match ended, and why.
import { compact, plural, words } from "../shared/format.js";
import { Icon } from "../shared/ui.js";
import { html } from "../vendor/preact.js";
import { endingFor } from "./endings.js";
import { Losses, leakCount } from "./life.js";
import { Papers } from "./papers.js";
import { Token, lookOf } from "./pieces.js";
import { store } from "./store.js";

/** @import { Game } from "./game.js" */

/** The server sends the last result again on every resume. @param {Wire.ResultView} result */
export const isUnseen = ({ matchId }) => store.get("seenResult") !== matchId;

/** The rules hand each title to the best of those who have none yet. It is shown only where its words are true.
 * @param {Wire.Pack | null} pack @param {Wire.ResultView} result @param {Wire.ResultRow} row */
function trueTitle(pack, { players }, row) {
  const title = pack?.titles?.[row.title?.id ?? ""];
  if (!title) return undefined;
  const key = title.stat.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
  const score = (/** @type {any} */ each) => (each.stats[key] ?? each[key] ?? 0) * (title.lowest ? -1 : 1);
  const rivals = players.filter(({ left }) => !left || !title.lowest);
  return rivals.every((each) => score(each) <= score(row)) && (!title.lowest || row.lp > 0) ? title : undefined;
}

/** @param {{ pack: Wire.Pack | null, result: Wire.ResultView, row: Wire.ResultRow, isOwn: boolean }} props */
function Standing({ pack, result, row, isOwn }) {
  const title = trueTitle(pack, result, row);
  const operators = row.lineup.filter(({ kind }) => kind === "operator");
  return html`<tr class=${isOwn ? "own" : ""}>
    <td class="who"><b><bdi>${row.name}</bdi></b>
      ${(row.left || !!row.eliminatedRound) && html` <span class="small muted">${row.left ? "Left" : `Fell in round ${row.eliminatedRound}`}</span>`}
      ${title && html`<p class="small"><span class="gold">${title.name}.</span> <span class="muted">${title.text}</span></p>`}
    </td>
    <td class="who"><div class="lineup">${
      pack &&
      operators.map((piece) => {
        const look = lookOf(pack, piece, row.fighters?.[piece.id]);
        return html`<span title=${look.name}><${Token} look=${look} piece=${{ elite: piece.elite }} /></span>`;
      })
    }</div></td>
    ${Object.entries(figures(result, row)).map(([label, amount]) => html`<td data-label=${label}>${compact(amount)}</td>`)}
  </tr>`;
}

/** @param {Wire.ResultView} result @param {Wire.ResultRow} row */
function figures({ losses = [] }, row) {
  const bossLeaks = losses.filter(({ seat, team }) => seat === row.seat && team).map(leakCount);
  return {
    Life: row.lp,
    Damage: row.stats.damage,
    Kills: row.stats.kills,
    Leaks: bossLeaks.reduce((sum, count) => sum + count, row.stats.leaks),
    Layers: row.activatedLayers,
    Trophies: row.trophies,
    Reward: row.reward,
  };
}

/** @param {Wire.Pack | null} pack @param {Wire.ResultView} result */
function leaderText(pack, { bossHp, bossId, hiddenBossId, hiddenReached, teamLp, reason }) {
  const name = pack?.enemies[pack.leaders[(hiddenReached && hiddenBossId) || bossId]?.enemy]?.name ?? "the leader";
  if (teamLp === null || !["victory", "defeat"].includes(reason)) return "";
  if (bossHp?.hp === 0) return `${name} fell, with ${teamLp} of the team's life left.`;
  if (teamLp) return "";
  return `The team's life ran out${bossHp ? `, with ${name} at ${compact(bossHp.hp)} of ${compact(bossHp.max)} health` : ""}.`;
}

/** @param {{ ending: ReturnType<typeof endingFor>, children?: unknown }} props */
export const Headline = ({ ending: { headline, cause, tone }, children }) =>
  html`<header class="outcome"><h1 class=${tone}><${Icon} name="keep" /> ${headline}</h1><p>${cause}</p>${children}</header>`;

/** @param {{ game: Game, result: Wire.ResultView, seal?: { ending: string, reason: string } }} props */
export function Outcome({
  game,
  result,
  seal = { ending: result.victory ? "victory" : "defeat", reason: result.reason },
}) {
  const { pack } = game.state;
  const own = result.players.find(({ playerId }) => playerId === result.playerId);
  const losses = result.losses?.filter(({ seat }) => seat === own?.seat) ?? [];
  const facts = [
    `${plural(result.roundsPassed, "round")} passed`,
    words(result.difficulty),
    pack?.stages[result.stageId]?.name,
    plural(Math.ceil(result.durationMs / 60_000), "minute"),
    result.hiddenReached && `Hidden core ${result.hiddenCleared ? "cleared" : "reached"}`,
  ];
  return html`<${Headline} ending=${endingFor(seal, own)}>
      <p>${leaderText(pack, result)}</p>
      <p class="muted">${facts.filter(Boolean).join(" · ")}</p>
    <//>
    ${losses.length > 0 && html`<section class="panel stack tight"><h3>Where your life went</h3><${Losses} pack=${pack} losses=${losses} /></section>`}
    <div class="panel standings"><table>
      <thead><tr>${["Player", "Squad", ...Object.keys(figures(result, result.players[0]))].map((name) => html`<th>${name}</th>`)}</tr></thead>
      <tbody>${result.players.map((row) => html`<${Standing} pack=${pack} result=${result} row=${row} isOwn=${row === own} />`)}</tbody>
    </table></div>`;
}

/** @param {{ game: Game, result: Wire.ResultView }} props */
export function ResultScreen({ game, result }) {
  const { seal, room } = game.state;
  const played = result.players.some(({ playerId }) => playerId === game.playerId);
  return html`<main class="centred"><div class="stack result">
    <${Outcome} game=${game} result=${result} seal=${seal?.statement.match === result.matchId ? seal.statement : undefined} />
    ${played && html`<${Papers} game=${game} matchId=${result.matchId} seed=${result.seed} />`}
    <button class="primary" onClick=${() => game.dismissResult()}>${room ? "Back to the room" : "Continue"}</button>
  </div></main>`;
}
