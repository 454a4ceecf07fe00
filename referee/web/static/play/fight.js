// A running battle, with its counters and the other fields.
import { TICKS_PER_SECOND } from "../client/kernel.js";
import { MARGIN, sizeOf } from "../battle/ground.js";
import { Playback } from "../battle/playback.js";
import { BattleView, UnitInspector } from "../battle/view.js";
import { compact } from "../shared/format.js";
import { Icon, Meter, Pending, VerdictBadge, useLoaded, useTicking } from "../shared/ui.js";
import { html, useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { detailsOf } from "./details.js";
import { letGo, select } from "./handling.js";
import { Token } from "./pieces.js";
import { namesOf, watch } from "./team.js";

/** @typedef {{ game: import("./game.js").Game, match: Wire.PublicView }} Props */

/** @param {Props & { playback: Playback, start: Wire.Start }} props */
function Scoreboard({ game, match, playback, start }) {
  useTicking(150);
  const { killed, total, leaks, bossDmg } = playback.battle.report().counters;
  const { pool, verdicts } = game.state;
  const leader = game.pack.leaders[(match.phase === "HIDDEN_CORE" && match.hiddenBossId) || match.bossId];
  const unacked = pool ? Math.max(0, bossDmg - (pool.acked[start.fieldId] ?? 0)) : 0;
  const health = pool && match.fields.length ? { hp: Math.max(0, pool.hp - unacked), max: pool.max } : match.bossHp;
  const verdict = verdicts.findLast(({ battleId }) => battleId === start.battleId);
  return html`<div class="scoreboard row">
    <span><span class="muted">Defeated</span> <b>${killed}/${total}</b></span>
    <span class=${leaks ? "bad" : ""}><span class="muted">Leaks</span> <b>${leaks}</b></span>
    <span title="Points that bring fallen operators back"><span class="muted">Points</span> <b>${playback.scene.points.join(" · ")}</b></span>
    ${
      start.kind === "boss" && health
        ? html`<div class="grow boss">
      <p class="row"><b class="grow clip">${game.pack.enemies[leader.enemy].name}</b>${compact(health.hp)} / ${compact(health.max)}</p>
      <${Meter} share=${health.hp / health.max} tone="bad" />
    </div>
    <span class="life" title="The team's life"><${Icon} name="heart" />Team ${pool?.teamLp ?? match.teamLp}</span>`
        : html`<span class="grow" />`
    }
    ${verdict && html`<${VerdictBadge} verdict=${verdict.verdict} />`}
    ${
      match.mode === "solo" &&
      game.state.me &&
      match.fields.length > 0 &&
      html`<button onClick=${() => game.ask({ t: "g.pause", on: !match.paused })}>
      <${Icon} name=${match.paused ? "play" : "pause"} />${match.paused ? "Resume" : "Pause"}
    </button>`
    }
  </div>`;
}

/** Who has dealt the most so far. @param {{ playback: Playback, selected: number | null, onSelect: (id: number) => void }} props */
function Squad({ playback, selected, onSelect }) {
  useTicking(300);
  const { players } = playback.battle.report();
  const members = playback
    .actors()
    .filter(({ figure, who }) => playback.enums.Role[figure.role] === "placed" && who.role !== "summon")
    .map(({ figure: { id, player, place }, who }) => ({ id, who, damage: players[player].units[place].damage }));
  const most = Math.max(1, ...members.map(({ damage }) => damage));
  return html`<div class="squad" role="group" aria-label="Damage dealt">
    ${members.map(
      ({
        id,
        who,
        damage,
      }) => html`<button key=${id} aria-pressed=${id === selected} title="Damage dealt" onClick=${() => onSelect(id)}>
      <${Token} look=${who} piece=${who} /><b class="clip small">${who.name}</b>
      <span class="small muted">${compact(damage)}</span><${Meter} share=${damage / most} tone="gold" />
    </button>`,
    )}
  </div>`;
}

/** @param {Props & { shown: string }} props */
const Fields = ({ game, match, shown }) =>
  html`<nav class="fields" aria-label="Fields">
    ${
      match.fields.length > 1 &&
      match.fields.map(
        ({ fieldId, playerIds, progress: { killed, total, leaks, done } }, index) =>
          html`<button aria-pressed=${fieldId === shown} onClick=${() => watch(game, match.fields[index], playerIds[0])}>
        <span class="row"><${Icon} name=${done ? "check" : "eye"} /><bdi class="clip grow">${namesOf(match, playerIds)}</bdi>
          ${leaks > 0 && html`<span class="bad small">${leaks} through</span>`}</span>
        <${Meter} share=${total ? killed / total : 0} tone=${leaks ? "gold" : "good"} />
      </button>`,
      )
    }
  </nav>`;

/** Says whose half of a shared field is whose. @param {Props & { playback: Playback, start: Wire.Start }} props */
function Halves({ game, match, playback: { ground }, start: { spec, kind } }) {
  const [, [, middle]] = game.pack.match.geometry.board;
  const share = (middle - ground.bounds.left + 0.5 + MARGIN) / (sizeOf(ground.bounds).columns + 2 * MARGIN);
  return html`<div class="halves" style=${{ "--left": `${100 * share}%` }}>${spec.players.map(({ seat }, place) => {
    const isOwn = seat === game.state.me?.seat;
    const whose = isOwn ? "Your half" : html`<bdi>${match.players[seat].name}</bdi>`;
    return html`<div class=${isOwn ? "own" : ""}><span>${whose}${place > 0 && kind === "boss" && ", mirrored"}</span></div>`;
  })}</div>`;
}

/** @param {Props & { battle: import("./state.js").ShownBattle }} props */
export function Fight({ game, match, battle: { start, arrived, end } }) {
  const [isZoomed, setZoomed] = useState(false);
  const stage = useRef(/** @type {HTMLElement | null} */ (null));
  const isShared = start.spec.players.length > 1;
  const isOnRight = isShared && start.spec.players[1].seat === game.state.me?.seat;
  useLayoutEffect(() => stage.current?.scrollTo(isOnRight ? stage.current.scrollWidth : 0, 0), [isZoomed]);
  const { value: playback, error } = useLoaded(
    async () => Playback.open(await game.kernels.get(start.simId), start.state, start.spec, game.pack),
    [start.battleId, start.simId],
  );
  if (!playback) return html`<section class="fight centred"><${Pending} error=${error} /></section>`;
  playback.end = end;
  const clock = () => TICKS_PER_SECOND * (start.elapsed + (start.speed * (performance.now() - arrived)) / 1000);
  const selected = game.state.selected?.unit ?? null;
  const pick = (/** @type {number | null} */ unit) => (unit === null ? letGo(game) : select(game, { unit }));
  const details =
    detailsOf(game) ?? (selected !== null && html`<${UnitInspector} playback=${playback} id=${selected} />`);
  return html`<section class="fight" data-kind=${start.kind}>
    <${Scoreboard} game=${game} match=${match} playback=${playback} start=${start} />
    <div ref=${stage} class="stage ${isShared ? "shared" : ""} ${isShared && isZoomed ? "zoomed" : ""}">
      <${BattleView} playback=${playback} clock=${clock} selected=${selected} onSelect=${pick}>
        ${isShared && html`<${Halves} game=${game} match=${match} playback=${playback} start=${start} />`}
      <//>
    </div>
    ${isShared && html`<button class="zoom" onClick=${() => setZoomed(!isZoomed)}>${isZoomed ? "Show the whole field" : "Zoom in"}</button>`}
    <${Squad} playback=${playback} selected=${selected} onSelect=${pick} />
    <${Fields} game=${game} match=${match} shown=${start.fieldId} />
    ${
      details &&
      html`<aside class="floating panel stack tight">
      <button class="quiet corner" aria-label="Close details" onClick=${() => pick(null)}><${Icon} name="close" /></button>${details}
    </aside>`
    }
  </section>`;
}
