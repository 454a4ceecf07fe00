// How a match ended for one player, in the same words on the result and in the list of past matches.

/** By the seal's reason. @type {Record<string, [headline: string, cause: string]>} */
const CLOSINGS = {
  operator: ["Closed by the operator", "The server's operator closed the room before the match was over."],
  idle: ["Closed", "The room was idle too long, and closed."],
  empty: ["Closed", "Everyone had left the room."],
  error: ["Stopped by a server error", "Nobody is counted as having lost."],
};

/** @param {{ ending: string, reason: string }} seal @param {Wire.OwnEnding | null | undefined} own
 * @returns {{ headline: string, cause: string, tone: string }} */
export function endingFor({ ending, reason }, own) {
  const isWon = ending === "victory";
  if (own?.left && !own.victory) {
    const after = isWon ? "The team went on to win." : reason === "abandoned" ? "" : "The team did not win.";
    return {
      headline: "Left",
      cause: `You left ${own.eliminatedRound ? `in round ${own.eliminatedRound}` : "before the first round"}. ${after}`,
      tone: "muted",
    };
  }
  if (ending === "closed" || reason === "error") {
    const [headline, cause] = CLOSINGS[reason.replace("the room was closed: ", "")] ?? [
      "Closed",
      `The server stopped the match: ${reason}.`,
    ];
    return { headline, cause, tone: "muted" };
  }
  const fall = own?.eliminatedRound && !own.victory ? `Your stronghold fell in round ${own.eliminatedRound}.` : "";
  if (isWon) return { headline: fall ? "Team victory" : "Victory", cause: fall, tone: "gold" };
  if (reason === "abandoned") return { headline: "Abandoned", cause: "Every player left.", tone: "muted" };
  return { headline: "Defeat", cause: reason === "defeat" ? fall : fall || "Every stronghold fell.", tone: "bad" };
}
