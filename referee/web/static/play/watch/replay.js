// A finished match, round by round: its battles in the console's viewer, every board, and one seat's shop.
import { TICKS_PER_SECOND, loadKernel } from "../../client/kernel.js";
import { CopyButton } from "../../replay/copy.js";
import { Viewer, openBattle } from "../../replay/viewer.js";
import { addressOf, api, json } from "../../shared/api.js";
import { dateTime, minutes, modeName, words } from "../../shared/format.js";
import { Icon, Names, Pending, useLoaded } from "../../shared/ui.js";
import { html, useMemo, useState } from "../../vendor/preact.js";
import { useRequest } from "../account/parts.js";
import { DisputeDialog } from "../dispute.js";
import { ShopSteps, StillBoard, lineupText, stepText } from "./boards.js";

/** @import { Game } from "../game.js" */
/** @import { Place } from "./places.js" */
/** @typedef {{ path: string, token?: string, replay: Wire.ReplayView, pack: Wire.Pack }} Source */

/** The last that was loaded, as a match seldom has two. @type {{ files: string, kernel: Awaited<ReturnType<typeof loadKernel>> } | undefined} */
let loaded;

/** @param {Source} source @param {string} id */
async function loadBattle({ path, token, pack }, id) {
  /** @type {Wire.BattleView} */
  const view = await json(`${path}/battles/${id}`, token);
  const files = view.module + view.layout;
  const kernel = loaded?.files === files ? loaded.kernel : await loadKernel(api, `/files/${view.module}`, `/files/${view.layout}`);
  loaded = { files, kernel };
  return openBattle(view, kernel, pack);
}

/** @param {{ game: Game, match: string }} props */
function Sharing({ game, match }) {
  const [changes, setChanges] = useState(0);
  const { value: links } = useLoaded(() => /** @type {Promise<Wire.ReplayLink[]>} */ (json("/api/me/links", game.token)), [changes]);
  const change = useRequest(async (/** @type {string} */ method) => {
    await json(`/api/me/matches/${match}/link`, game.token, undefined, method);
    setChanges(changes + 1);
  });
  const link = links?.find((each) => each.match === match)?.link;
  const address = addressOf(`/#replay=${link}`);
  return html`<section class="panel stack tight" aria-label="Sharing">
    <div class="row wrap">${link
      ? html`<input class="grow address" readonly aria-label="Replay link" value=${address} onFocus=${(/** @type {any} */ event) => event.target.select()} />
        <${CopyButton} label="Copy link" text=${() => address} />
        <button class="danger" key="revoke" disabled=${change.busy} onClick=${() => change.run("DELETE")}>Revoke</button>`
      : html`<button key="make" disabled=${!links || change.busy} onClick=${() => change.run("POST")}>Make a link</button>`}</div>
    <p class="small muted">Anyone with the link sees the team's names, battles and boards, and your shop. They see no dispute and no note.</p>
    ${change.failure}
  </section>`;
}

/** @template T @param {string} label @param {[T, unknown][]} options @param {T} chosen @param {(value: T) => void} choose */
const segments = (label, options, chosen, choose) =>
  html`<div class="segments" role="group" aria-label=${label}>
    ${options.map(([value, text]) => html`<button aria-pressed=${value === chosen} onClick=${() => choose(value)}>${text}</button>`)}
  </div>`;

/** @param {{ game: Game, place: Place, source: Source, round: Wire.ReplayRound, tab: string }} props */
function Round({ game, place, source, round, tab }) {
  const { replay, pack } = source;
  const { battles, boards, steps } = round;
  const isOwn = (/** @type {Wire.ReplayField} */ { seats }) => seats.includes(replay.seat);
  const linkedField = battles.find(({ battleId }) => battleId === place.battle);
  const [field, setField] = useState(linkedField ?? battles.find(isOwn) ?? battles[0]);
  const [step, setStep] = useState(0);
  const [moment, setMoment] = useState(/** @type {{ tick: number | string, unit?: string }} */ (linkedField ? { tick: place.tick, unit: place.unit } : { tick: 0 }));
  const [dispute, setDispute] = useState(/** @type {object | null} */ (null));
  const { value: opened, error } = useLoaded(async () => field && loadBattle(source, field.battleId), [field]);

  /** @param {Wire.ReplayField} each */
  const fieldName = ({ kind, seats }) =>
    html`<span>${kind && kind !== "normal" && `${words(kind)}: `}<${Names} seats=${seats.map((seat) => replay.seats[seat])} /></span>`;
  /** @param {import("../../replay/viewer.js").Moment} at */
  const linkTo = ({ tick, unit }) =>
    addressOf(`/#replay=${place.replay}&round=${round.round}&battle=${field.battleId}&tick=${tick}${typeof unit === "number" ? `&unit=${unit}` : ""}`);

  function disputeBattle() {
    const tick = Math.ceil(opened?.playback.time ?? 0);
    setMoment({ tick }); // which pauses it
    const note = `At ${minutes(Math.floor(tick / TICKS_PER_SECOND))} (tick ${tick}): `;
    setDispute({ subject: "battle", round: round.round, battleId: field.battleId, note });
  }
  const disputeShop = () => setDispute({ subject: "shop", round: round.round, note: `At move ${step} (${stepText(steps[step], step)}): ` });
  const disputing = (/** @type {() => void} */ begin) => place.match && html`<p><button onClick=${begin}>Dispute this moment</button></p>`;
  const missing = (/** @type {string} */ text) => html`<p class="panel muted">${text}</p>`;

  /** @type {Record<string, () => unknown>} */
  const tabs = {
    battle: () => !field ? missing("No battle of this round was finished.") : html`
      ${battles.length > 1 && segments("Field", battles.map((each) => [each, fieldName(each)]), field, (each) => (setField(each), setMoment({ tick: 0 })))}
      ${opened
        ? html`<${Viewer} ...${opened} moment=${moment} linkTo=${place.replay ? linkTo : undefined} />
          ${(isOwn(field) || field.kind === "unite") && disputing(disputeBattle)}`
        : html`<div class="panel awaited"><${Pending} error=${error} /></div>`}`,
    boards: () => !Object.keys(boards).length
      ? missing("This round has no boards to show: it ended before its battle, or today's rules cannot replay it.")
      : html`<div class="boards">${Object.entries(boards).map(([seat, board]) =>
          html`<section class="panel stack tight" aria-label="${replay.seats[Number(seat)].name}'s board">
            <h2><bdi>${replay.seats[Number(seat)].name}</bdi></h2><${StillBoard} pack=${pack} board=${board} />
            <p class="small muted">${lineupText(pack, board)}</p>
          </section>`)}</div>`,
    shop: () => !steps.length
      ? missing("This round has no shop to show: the seat was out, the match ended first, or today's rules cannot replay it.")
      : html`<${ShopSteps} pack=${pack} steps=${steps} board=${boards[replay.seat]} index=${step} onStep=${setStep} />${disputing(disputeShop)}`,
  };
  return html`${tabs[tab]()}
    ${dispute && html`<${DisputeDialog} game=${game} matchId=${place.match} rounds=${replay.rounds.length} start=${dispute} onClose=${() => setDispute(null)} />`}`;
}

/** @param {{ game: Game, place: Place, source: Source }} props */
function Watching(props) {
  const { game, place, source: { replay } } = props;
  const { rounds, seats } = replay;
  const [index, setIndex] = useState(Math.max(0, rounds.findIndex(({ round }) => round === Number(place.round))));
  const [tab, setTab] = useState("battle");
  const round = rounds[index];
  const life = (/** @type {unknown} */ who, /** @type {number} */ points) =>
    html`<span class="row">${who}<span class="life"><${Icon} name="heart" />${points}</span></span>`;
  const shop = place.match ? "Your shop" : html`<span class="clip"><bdi>${seats[replay.seat].name}</bdi>’s shop</span>`;
  return html`<header>
      <h1><${Names} seats=${seats} /></h1>
      <p class="muted">${modeName(replay.mode)} · ${dateTime(replay.started)} · ${words(replay.ending)}</p>
    </header>
    ${!round ? html`<p class="panel muted">This match ended before its first round.</p>` : html`
      <div class="row wrap choosing">
        <div class="row">
          <button aria-label="Earlier round" data-repeats disabled=${!index} onClick=${() => setIndex(index - 1)}><${Icon} name="left" /></button>
          <select class="grow" aria-label="Round" value=${index} onChange=${(/** @type {any} */ event) => setIndex(Number(event.target.value))}>
            ${rounds.map((each, at) => html`<option value=${at}>Round ${each.round} of ${rounds.length}</option>`)}
          </select>
          <button aria-label="Later round" data-repeats disabled=${index === rounds.length - 1} onClick=${() => setIndex(index + 1)}><${Icon} name="right" /></button>
        </div>
        ${segments("Show", [["battle", "Battle"], ["boards", "Boards"], ["shop", shop]], tab, setTab)}
        <p class="row wrap small muted">Afterwards:
          ${round.teamLp === null ? round.lp.map((points, seat) => life(html`<bdi>${seats[seat].name}</bdi>`, points)) : life("Team", round.teamLp)}
        </p>
      </div>
      <${Round} key=${index} ...${props} round=${round} tab=${tab} />`}
    ${place.match && html`<${Sharing} game=${game} match=${place.match} />`}`;
}

/** The player's own `match`, or the `replay` that a link names. @param {{ game: Game, place: Place }} props */
export function ReplayScreen({ game, place }) {
  const [path, token] = useMemo(
    () => place.match
      ? [`/api/me/matches/${encodeURIComponent(place.match)}/replay`, game.token]
      : [`/api/replays/${encodeURIComponent(place.replay || "none")}`],
    [place],
  );
  const { value: source, error } = useLoaded(async () => {
    if (token === "") throw new Error("this address opens only for the match's own players; ask one of them for a link");
    const replay = await json(path, token);
    return { path, token, replay, pack: await json(`/pack/${replay.pack}.json`) };
  }, [path]);
  return source ? html`<${Watching} game=${game} place=${place} source=${source} />` : html`<${Pending} error=${error} />`;
}
