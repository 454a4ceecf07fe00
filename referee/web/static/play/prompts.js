// One line that says what is going on, and what to do next.
import { plural } from "../shared/format.js";
import { heldPiece, scoutedId } from "./handling.js";
import { deployedCount, ownLook } from "./pieces.js";
import { fundsAtStake } from "./shop.js";
import { nameOf, namesOf } from "./team.js";

/** @import { Game } from "./game.js" */

/** @type {Record<Wire.Phase, string>} */
export const PHASE_NAMES = {
  INFO_CHECK: "Briefing",
  BAND_DRAFT: "Band draft",
  BATTLE_CHECK: "Setting out",
  ROUND_START: "New round",
  SP_DRAFT: "Card draft",
  PREP: "Prepare",
  COMBAT: "Battle",
  UNITE: "Unite",
  SETTLE: "Round over",
  FINAL_ASSAULT: "Final assault",
  HIDDEN_CORE: "Hidden core",
  RESULT: "Result",
};

/** @param {Game} game @param {Wire.PrivateView} me */
function whilePreparing(game, me) {
  const held = heldPiece(game);
  const funds = fundsAtStake(game, me);
  if (me.ready)
    return `You are ready${funds ? `, and will lose ${plural(funds, "unspent fund")}` : ""}. Waiting for the others.`;
  if (held) {
    const { name } = ownLook(game, held);
    if (held.ranges)
      return game.state.aim ? `Turn ${name} if you like, then press Cast.` : `Choose a tile for ${name}.`;
    if (held.kind === "item") return `Choose an operator to give ${name} to.`;
    return held.tile ? `Turn ${name} with the arrows, or choose another tile.` : `Choose a marked tile for ${name}.`;
  }
  if (me.personalChoice) return "Choose one of your cards.";
  if (me.shop.rewardOffer) return "Take your free reward.";
  if (me.temp.some(Boolean)) return "Your hand has overflowed. Place, use or sell the extra pieces.";
  const waits = me.hand.some((piece) => piece?.kind === "operator");
  if (waits && deployedCount(me) < me.deployCap) return "Drag an operator from your hand onto the board, or tap it.";
  if (!me.board.length) return "Buy an operator from the shop below.";
  return funds ? "Spend your funds, which do not carry over, then press Ready." : "Cover the lanes, then press Ready.";
}

/** @param {Game} game @param {Wire.PublicView} match */
function whileFighting(game, match) {
  const { unite, fields, overtimeAt } = match;
  if (match.paused) return "Paused.";
  if (unite) return `Unite! ${namesOf(match, unite.helpers)} must stop what got past ${namesOf(match, unite.leakers)}.`;
  if (overtimeAt && game.now > overtimeAt) return "Overtime! The team's life is draining.";
  if (match.bossHp) return "Bring the leader down before the team's life runs out.";
  const shown = fields.find(({ fieldId }) => fieldId === game.state.battle?.start.fieldId);
  if (shown && game.state.battle?.start.watch) return `Watching ${namesOf(match, shown.playerIds)}.`;
  if (shown?.progress.done)
    return fields.length > 1 ? "Your battle is over. Choose a teammate to watch." : "Your battle is over.";
  return "Each enemy that gets through, or still stands at 0:00, costs 1 life.";
}

/** @param {Wire.PublicView} match */
function afterBattle(match) {
  if (!match.uniteResult) return "The round is over.";
  const losses = Object.entries(match.uniteResult.charged).filter(([, life]) => life);
  return losses.length
    ? `${losses.map(([id, life]) => `${nameOf(match, id)} loses ${life} life`).join("; ")}.`
    : "The line held. Nobody loses life.";
}

/** @param {Game} game @param {Wire.PublicView} match */
export function promptFor(game, match) {
  const { me } = game.state;
  const draft = match.draft ?? match.sp;
  if (match.phase === "INFO_CHECK")
    return me && !me.ready ? "See what you are up against, then press Ready." : "Waiting for everyone to be ready.";
  if (draft?.turn === game.playerId)
    return match.draft ? "Your turn. A band sets your life and gives a lasting bonus." : "Your turn. Take a card.";
  if (draft?.turn)
    return `${nameOf(match, draft.turn)} is choosing.${match.draft && me && !me.bandId ? " You can select your band already." : ""}`;
  if (match.phase === "SETTLE" && me && !me.alive && game.state.brief?.losses.at(-1)?.round === match.round)
    return "Your stronghold has fallen.";
  if (match.phase === "SETTLE") return afterBattle(match);
  if (match.fields.length) return whileFighting(game, match);
  const other = match.round ? scoutedId(game, match) : undefined;
  if (other) return `${me && !me.alive ? "Your stronghold has fallen. " : ""}This is ${nameOf(match, other)}'s board.`;
  if (match.players.find(({ playerId }) => playerId === game.playerId)?.autoplay) return "A bot is playing for you.";
  return me && match.phase === "PREP" ? whilePreparing(game, me) : "Get ready…";
}
