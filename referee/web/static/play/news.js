// What a change to the room means, in words.
import { isolated, words } from "../shared/format.js";

/** @type {Record<Wire.Departure, (room: string) => string>} */
export const DEPARTURES = {
  left: () => "",
  kicked: (room) => `The host removed you from room ${room}.`,
  banned: (room) => `You were taken out of room ${room} by a ban.`,
  expired: (room) => `You were away too long, and lost your place in room ${room}.`,
  empty: (room) => `Room ${room} closed, as its last player left.`,
  idle: (room) => `Room ${room} was idle too long, and closed.`,
  operator: (room) => `The server's operator closed room ${room}.`,
  error: (room) => `Room ${room} closed after a server error.`,
};

/** @param {Wire.RoomState} room */
const peopleIn = ({ seats, spectators }) =>
  [...seats.filter((seat) => seat && !seat.isBot), ...spectators].filter((each) => each !== null);

/** @param {Wire.RoomState} room @param {string | undefined} playerId */
export const seatIn = (room, playerId) => room.seats.find((seat) => seat?.playerId === playerId) ?? undefined;

/** @param {Wire.RoomState} before @param {Wire.RoomState} room @param {string | undefined} own */
export function roomNews(before, room, own) {
  const [were, are] = [peopleIn(before), peopleIn(room)];
  const lines = [];
  for (const { playerId, name, connected } of were) {
    const who = isolated(name);
    if (are.some((each) => each.playerId === playerId)) {
      if (playerId !== own && seatIn(before, playerId) && !seatIn(room, playerId))
        lines.push(`${who} gave up their seat, and is watching.`);
    } else if (room.kicked.includes(playerId)) lines.push(`The host removed ${who}.`);
    else lines.push(connected ? `${who} left.` : `${who} was away, and is out of the room.`);
  }
  const host = seatIn(room, room.hostId ?? undefined);
  if (host && room.hostId !== before.hostId)
    lines.push(room.hostId === own ? "You are the host now." : `${isolated(host.name)} is the host now.`);
  if (room.difficulty !== before.difficulty && room.hostId !== own) {
    const undone = seatIn(before, own)?.ready ? ", which takes back your Ready" : "";
    lines.push(`The host changed the difficulty to ${words(room.difficulty)}${undone}.`);
  }
  return lines;
}

/** What happens to one who has not acted when the clock runs out. @type {Partial<Record<Wire.Phase, string>>} */
const TIMEOUTS = {
  BAND_DRAFT: "Time ran out, so a band was taken for you.",
  SP_DRAFT: "Time ran out, so a card was taken for you.",
  PREP: "Time ran out, and your squad fights as it stood.",
};

/** @param {Wire.PublicView} before @param {Wire.PublicView} match @param {string | undefined} own @param {number} now match time */
export function timeoutNews(before, match, own, now) {
  const isAwaited = (/** @type {Wire.PublicView} */ { players, phase }) =>
    players.some(({ playerId, status }) => playerId === own && status === (phase === "PREP" ? "acting" : "deciding"));
  const isLate = before.deadline > 0 && now >= before.deadline;
  const hasPassed = match.phase !== before.phase || match.round !== before.round || !isAwaited(match);
  return isLate && isAwaited(before) && hasPassed ? TIMEOUTS[before.phase] : undefined;
}

/** @param {Wire.PublicView} before @param {Wire.PublicView} match @param {string | undefined} own */
export function rerollNews(before, match, own) {
  if (match.revision === before.revision) return undefined;
  const wasReady = before.players.some(({ playerId, status }) => playerId === own && status === "ready");
  return `Another opening was drawn${wasReady ? ", which takes back your Ready" : ""}.`;
}
