// Why life was lost, in words.
import { listed, plural, words } from "../shared/format.js";
import { html } from "../vendor/preact.js";

/** @param {number} count */
const enemies = (count) => plural(count, "enemy", "enemies");

/** @param {Wire.LifeLoss} loss */
export const leakCount = ({ leaked }) => Object.values(leaked).reduce((sum, count) => sum + count, 0);

/** @param {Wire.TeamLoss} loss */
export function teamLossText({ life, leaks, toEnemies, toOvertime, toAbilities }) {
  const ofEnemies =
    typeof toAbilities === "number"
      ? [
          leaks && `${toEnemies - toAbilities} to ${enemies(leaks)} that got through`,
          toAbilities && `${toAbilities} to the leader's abilities`,
        ]
      : [toEnemies && `${toEnemies} to ${leaks ? `leaks (${leaks} so far) or ` : ""}the leader's abilities`];
  return `The team had ${life} life, and lost ${listed([...ofEnemies, toOvertime && `${toOvertime} to overtime`]) || "none"}.`;
}

/** @param {Wire.Pack | null} pack @param {Wire.LifeLoss} loss */
function cause(pack, loss) {
  if (loss.team)
    return teamLossText(loss.team) + (loss.team.life > loss.lost + loss.life ? " Each player bears a share." : "");
  const [count, cap] = [leakCount(loss), pack?.match.limits.lifeLossPerRound ?? Infinity];
  const billed = loss.afterUnite ?? count;
  const what = `${enemies(count)} got through${loss.timedOut ? " or still stood at 0:00" : ""}`;
  if (!billed) return `${what}, and teammates stopped ${count > 1 ? "them all" : "it"}.`;
  const help = typeof loss.afterUnite === "number" ? `, and ${billed} got past your teammates too` : "";
  return `${what}${help}. Each costs 1 life${billed > cap && loss.life ? `, but a round costs ${cap} at most` : ""}.`;
}

/** @param {{ pack: Wire.Pack | null, loss: Wire.LifeLoss }} props */
export const LossLine = ({ pack, loss }) =>
  html`<b class=${loss.lost ? "bad" : "good"}>Round ${loss.round}: ${loss.lost ? `−${loss.lost} life, ${loss.life || "none"} left` : "no life lost"}.</b> ${cause(pack, loss)}`;

/** @param {{ pack: Wire.Pack | null, losses: Wire.LifeLoss[] }} props */
export const Losses = ({ pack, losses }) =>
  html`<ul class="stack tight losses" aria-label="Life lost">${losses.map((loss) => {
    const kinds = Object.entries(loss.leaked).map(
      ([key, count]) => `${pack?.enemies[key]?.name ?? words(key)} ×${count}`,
    );
    return html`<li><${LossLine} pack=${pack} loss=${loss} /> <span class="muted small">${kinds.join(", ")}</span></li>`;
  })}</ul>`;
