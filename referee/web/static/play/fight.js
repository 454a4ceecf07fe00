// A running battle, with its counters and the other fields.
import { TICKS_PER_SECOND } from "../client/kernel.js";
import { Playback } from "../battle/playback.js";
import { BattleView, UnitInspector } from "../battle/view.js";
import { compact } from "../shared/format.js";
import { Icon, Meter, Pending, VerdictBadge, useLoaded, useTicking } from "../shared/ui.js";
import { html, useState } from "../vendor/preact.js";
import { detailsOf } from "./details.js";
import { letGo } from "./handling.js";
import { Token } from "./pieces.js";
import { namesOf } from "./team.js";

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
        ({ fieldId, playerIds, progress: { killed, total, leaks, done } }) =>
          html`<button aria-pressed=${fieldId === shown} onClick=${() => game.ask({ t: "g.watch", fieldId })}>
        <span class="row"><${Icon} name=${done ? "check" : "eye"} /><bdi class="clip grow">${namesOf(match, playerIds)}</bdi>
          ${leaks > 0 && html`<span class="bad small">${leaks} through</span>`}</span>
        <${Meter} share=${total ? killed / total : 0} tone=${leaks ? "gold" : "good"} />
      </button>`,
      )
    }
  </nav>`;

/** @param {Props & { battle: import("./state.js").ShownBattle }} props */
export function Fight({ game, match, battle: { start, arrived, end } }) {
  const [picked, setPicked] = useState(/** @type {{ battleId: string, id: number | null } | null} */ (null));
  const { value: playback, error } = useLoaded(
    async () => Playback.open(await game.kernels.get(start.simId), start.state, start.spec, game.pack),
    [start.battleId, start.simId, game.state.welcome],
  );
  if (!playback) return html`<section class="fight centred"><${Pending} error=${error} /></section>`;
  playback.end = end;
  const clock = () => TICKS_PER_SECOND * (start.elapsed + (start.speed * (performance.now() - arrived)) / 1000);
  const selected = picked?.battleId === start.battleId ? picked.id : null;
  const pick = (/** @type {number | null} */ id) => (letGo(game), setPicked({ battleId: start.battleId, id }));
  const details =
    detailsOf(game) ?? (selected !== null && html`<${UnitInspector} playback=${playback} id=${selected} />`);
  return html`<section class="fight" data-kind=${start.kind}>
    <${Scoreboard} game=${game} match=${match} playback=${playback} start=${start} />
    <div class="stage"><${BattleView} playback=${playback} clock=${clock} selected=${selected} onSelect=${pick} /></div>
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
