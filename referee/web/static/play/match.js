// The frame of a running match: top bar, team, the phase's own screen, and the menu.
import { minutes, words } from "../shared/format.js";
import { Dialog, Icon, VerdictBadge, useTicking } from "../shared/ui.js";
import { html, useEffect, useRef } from "../vendor/preact.js";
import { Briefing, Opening } from "./briefing.js";
import { saveReceipts } from "./checks.js";
import { DisputeDialog } from "./dispute.js";
import { BandDraft } from "./drafts.js";
import { Fight } from "./fight.js";
import { shortcut } from "./keys.js";
import { Spectators } from "./lobby.js";
import { Log, Notes } from "./notes.js";
import { Prep } from "./prep.js";
import { PHASE_NAMES, promptFor } from "./prompts.js";
import { Team } from "./team.js";

/** @typedef {{ game: import("./game.js").Game, match: Wire.PublicView }} Props */

const HURRY_SECONDS = 10;
/** @type {Wire.Phase[]} */
const BATTLE_PHASES = ["COMBAT", "UNITE", "SETTLE", "FINAL_ASSAULT", "HIDDEN_CORE", "RESULT"];

/** @param {Props} props */
function Countdown({ game, match }) {
  useTicking(250);
  const seconds = useRef(0);
  const { rate } = game.state.clock;
  const deadline = match.overtimeAt ?? match.deadline;
  if (!deadline) return null;
  if (rate && !match.paused) seconds.current = Math.max(0, Math.ceil((deadline - game.now) / rate / 1000));
  return html`<span class="countdown ${seconds.current <= HURRY_SECONDS ? "bad" : ""}" role="timer" title=${match.overtimeAt ? "Until overtime" : undefined}>
    <${Icon} name="clock" />${minutes(seconds.current)}
  </span>`;
}

/** @param {Props} props */
function TopBar({ game, match }) {
  const { me, link } = game.state;
  const autoplay = match.players.find(({ playerId }) => playerId === game.playerId)?.autoplay;
  return html`<header class="top" data-phase=${match.phase} data-round=${match.round} data-link=${link}>
    <h1>${PHASE_NAMES[match.phase]}</h1>
    ${match.round > 0 && html`<span class="muted round">Round <b>${match.round}</b>${match.round <= match.bossRound && `/${match.bossRound}`}</span>`}
    <${Countdown} game=${game} match=${match} />
    <p class="prompt grow" role="status">${promptFor(game, match)}</p>
    ${
      me?.alive &&
      html`<button class="quiet" aria-pressed=${autoplay} aria-label="Autoplay" title="Let a bot play for you"
      onClick=${() => game.ask({ t: "g.autoplay", on: !autoplay })}><${Icon} name="bot" /></button>`
    }
    ${me && html`<button class="quiet" aria-label="Emotes" title="Emotes" onClick=${() => game.set({ dialog: "emotes" })}><${Icon} name="chat" /></button>`}
    <button class="quiet" aria-label="Menu" title="Menu" onClick=${() => game.set({ dialog: "menu" })}><${Icon} name="menu" /></button>
  </header>`;
}

/** @param {Props & { onClose: () => void }} props */
function Menu({ game, match, onClose }) {
  const { me, room, verdicts } = game.state;
  const open = (/** @type {import("./state.js").State["dialog"]} */ dialog) => () => game.set({ dialog });
  async function leave() {
    const text = me ? "You give up your seat for good. To step away for a while, let a bot play for you instead." : "";
    onClose();
    if (await game.confirm({ title: "Leave the match?", text, label: "Leave" })) game.leave();
  }
  const last = verdicts.findLast(({ seat }) => seat === me?.seat);
  return html`<${Dialog} title="Room ${room?.code}, ${words(match.difficulty)}" onClose=${onClose}>
    ${last && html`<p class="row small">Your battle of round ${last.round}: <${VerdictBadge} verdict=${last.verdict} /></p>`}
    <button onClick=${open("log")}>What has happened</button>
    <button onClick=${open("enemies")}>Briefing</button>
    <button onClick=${open("help")}>How to play</button>
    <button onClick=${open("addDevice")}>Move to another device</button>
    ${me && match.round > 0 && html`<button onClick=${open("dispute")}>Dispute</button>`}
    ${game.client.proofs.kept.matchIds.includes(match.matchId) && html`<button onClick=${() => saveReceipts(game, match.matchId)}>Save receipts so far</button>`}
    <button class="danger" onClick=${leave}>Leave the match</button>
    ${room && html`<${Spectators} game=${game} room=${room} />`}
  <//>`;
}

/** @param {Props} props */
function Dialogs({ game, match }) {
  const { dialog } = game.state;
  const close = () => game.set({ dialog: null });
  switch (dialog) {
    case "menu":
      return html`<${Menu} game=${game} match=${match} onClose=${close} />`;
    case "enemies":
      return html`<${Dialog} key="briefing" title="Briefing" onClose=${close} wide><${Opening} game=${game} match=${match} /><//>`;
    case "dispute":
      return html`<${DisputeDialog} game=${game} matchId=${match.matchId} rounds=${match.round} onClose=${close} />`;
    case "emotes":
      return html`<${Dialog} key="emotes" title="Say something" onClose=${close}><div class="emotes">
        ${Object.entries(game.pack.emotes ?? {}).map(([id, { text }]) => html`<button onClick=${() => (close(), game.ask({ t: "g.emote", id }))}>${text}</button>`)}
      </div><//>`;
    case "log":
      return html`<${Log} game=${game} onClose=${close} />`;
  }
  return null;
}

/** @param {Props} props */
export function MatchScreen({ game, match }) {
  const { battle, notices, me, scouting } = game.state;
  useEffect(() => {
    const press = (/** @type {KeyboardEvent} */ event) => void shortcut(game, event);
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, []);
  // One who is not playing is shown the field of the player that they chose, in each battle.
  const followed = me?.alive ? undefined : match.fields.find(({ playerIds }) => playerIds.includes(scouting ?? ""));
  useEffect(() => {
    if (followed && followed.battleId !== battle?.start.battleId)
      game.client.request({ t: "g.watch", fieldId: followed.fieldId });
  }, [followed?.battleId, battle?.start.battleId]);
  const isFighting = battle?.start.round === match.round && BATTLE_PHASES.includes(match.phase);
  return html`<main class="match">
    <${TopBar} game=${game} match=${match} />
    <${Notes} game=${game} match=${match} />
    <${Team} game=${game} match=${match} />
    ${
      match.draft
        ? html`<${BandDraft} game=${game} match=${match} draft=${match.draft} />`
        : match.phase === "INFO_CHECK"
          ? html`<${Briefing} game=${game} match=${match} />`
          : match.phase === "BATTLE_CHECK"
            ? html`<section class="sheet"><${Opening} game=${game} match=${match} /></section>`
            : isFighting
              ? html`<${Fight} game=${game} match=${match} battle=${battle} />`
              : html`<${Prep} game=${game} match=${match} />`
    }
    <div class="tickers" role="log">
      ${notices
        .filter(({ kind }) => kind === "ticker")
        .slice(-2)
        .map(({ id, text }) => html`<p key=${id}>${text}</p>`)}
    </div>
    <${Dialogs} game=${game} match=${match} />
  </main>`;
}
