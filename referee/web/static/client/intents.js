// Intents in normal form, which is how the server logs them and how both sides hash them.

/** Each intent's keys, with the default that is left out. `g.leave` is never hashed. @type {Record<string, Record<string, unknown>>} */
export const INTENTS = {
  "g.infoReady": { ready: true },
  "g.loadout": { loadout: null },
  "g.reroll": { revision: null },
  "g.rerollVote": { voteId: null, agree: null },
  "g.band": { bandId: null },
  "g.bandSkip": {},
  "g.bandFocus": { bandId: null },
  "g.buy": { slot: null },
  "g.refresh": {},
  "g.freeze": {},
  "g.levelUp": {},
  "g.sell": { uid: null },
  "g.move": { uid: null, to: null, facing: null },
  "g.equip": { itemUid: null, targetUid: null, replaceUid: null },
  "g.art": { itemUid: null, row: null, col: null, facing: "right" },
  "g.destroy": { uid: null },
  "g.reward": { idx: null },
  "g.choice": { idx: null, choiceId: null },
  "g.ready": { ready: true },
  "g.emote": { id: null },
  "g.autoplay": { on: null },
  "g.pause": { on: null },
};

/** @param {any} given @param {Record<string, unknown>} defaults @returns {Record<string, any>} */
const without = (given, defaults) =>
  Object.fromEntries(
    Object.entries(defaults).flatMap(([key, usual]) => ((given?.[key] ?? usual) === usual ? [] : [[key, given[key]]])),
  );

/** @param {Wire.Loadout} loadout */
function normalLoadout({ entries, ops, notOwned, picks }) {
  /** @param {object | undefined} rows @param {Record<string, unknown>} defaults */
  const each = (rows, defaults) =>
    Object.fromEntries(Object.entries(rows ?? {}).map(([key, row]) => [key, without(row, defaults)]));
  const parts = {
    entries: each(entries, { skill: 0, module: 0 }),
    ops: each(ops, { potential: null, training: null }),
    notOwned: Array.isArray(notOwned) ? [...new Set(notOwned)] : [],
    picks: each(picks, { skill: 0, module: 0, candidate: null }),
  };
  return Object.fromEntries(Object.entries(parts).filter(([, part]) => Object.keys(part).length));
}

/** Undefined for a request that is no intent. @param {Wire.ClientMessage} request @returns {Record<string, any> | undefined} */
export function normalIntent(request) {
  if (!Object.hasOwn(INTENTS, request.t)) return undefined;
  const intent = without(request, INTENTS[request.t]);
  if (intent.to)
    intent.to = without(
      intent.to,
      intent.to.area === "hand" ? { area: null, idx: null } : { area: null, row: null, col: null },
    );
  if (intent.loadout) intent.loadout = normalLoadout(intent.loadout);
  return { t: request.t, ...intent };
}
