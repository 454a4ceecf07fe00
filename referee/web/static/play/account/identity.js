// Which player this browser is: keeping that in the server's cookie, changing it, and forgetting it.
import { json } from "../../shared/api.js";
import { useLoaded } from "../../shared/ui.js";
import { useLayoutEffect, useRef, useState } from "../../vendor/preact.js";
import { showAddress, store } from "../store.js";

/** The first that matches, as browsers name each other too. @type {[RegExp, string][][]} */
const [BROWSERS, SYSTEMS] = [
  [[/Edg/, "Edge"], [/OPR/, "Opera"], [/Firefox|FxiOS/, "Firefox"], [/Chrom|CriOS/, "Chrome"], [/Safari/, "Safari"]],
  [[/iPhone/, "iPhone"], [/iPad/, "iPad"], [/Android/, "Android"], [/Windows/, "Windows"], [/Mac/, "Mac"], [/CrOS/, "ChromeOS"], [/Linux/, "Linux"]],
];

/** What the browser keeps for one player, and must not carry over to another. */
const PLAYERS_OWN = ["token", "name", "endorsement", "proofs", "departure", "lastRoom", "friendInvite", "loadout"];

/** Such as "Safari on iPhone". */
export function deviceLabel() {
  const [browser, system] = [BROWSERS, SYSTEMS].map((names) => names.find(([sign]) => sign.test(navigator.userAgent))?.[1]);
  return `${browser ?? "A browser"}${system ? ` on ${system}` : ""}`;
}

/** Safari deletes a site's storage after seven days, but not a cookie that its server set. @param {string} token */
export const remember = (token) => json("/api/browser/remember", token, { label: deviceLabel() }).catch(() => {});

/** Takes the token from that cookie. @returns whether it had one */
async function recall() {
  const { token } = await json("/api/browser/recall", undefined, {}).catch((error) => (error.isPassing ? Promise.reject(error) : {}));
  if (token && !store.get("token")) store.set("token", token);
  return !!token;
}

/** Connects whoever this browser was as the page opened, once it `mayConnect`.
 * Until that is known no name may be asked for, since a new player's cookie would replace the old.
 * @param {import("../game.js").Game} game @param {boolean} mayConnect @returns {{ error?: Error } | null} null once it is known */
export function useReturningPlayer(game, mayConnect) {
  const [wasStored] = useState(!!game.token);
  const { value: wasRecalled, error } = useLoaded(async () => !wasStored && recall(), []);
  const hasConnected = useRef(false);
  const isDue = mayConnect && (wasStored || !!wasRecalled);
  useLayoutEffect(() => {
    if (isDue && !hasConnected.current) game.client.connect();
    hasConnected.current ||= isDue;
  }, [isDue]);
  return wasStored || wasRecalled !== undefined ? null : { error };
}

/** Starts the page anew, so that nothing of the last player stays in it. @param {Record<string, unknown>} stored */
function restart(stored) {
  for (const key of PLAYERS_OWN) store.delete(key);
  for (const [key, value] of Object.entries(stored)) store.set(key, value);
  showAddress(location.pathname);
  location.reload();
}

/** @param {import("../game.js").Game} game @param {string} token @param {Wire.Signature | null} endorsement of this device's key */
export function become(game, token, endorsement) {
  game.client.close();
  restart({ token, endorsement });
}

/** @param {import("../game.js").Game} game @param {string} farewell for the first screen */
export function forget(game, farewell) {
  game.client.close();
  store.delete("deviceKey");
  restart({ farewell });
}
