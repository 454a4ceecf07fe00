// All that the page knows, and how each frame from the server changes it.

/** What is pointed at. @typedef {{ uid?: number, slot?: number, offer?: number, bond?: string, enemy?: string, unit?: number, wave?: true }} Focus */
/** @typedef {{ start: Wire.Start, arrived: number, end: number }} ShownBattle */
/** @typedef {{ id: number, text: string, tone: string, playerId?: string, kind: "toast" | "ticker" | "emote" }} Notice */
/** @typedef {{ title: string, text: string, label: string, isOfPhase?: boolean, answer: (yes: boolean) => void }} Question */
/** @typedef {ReturnType<typeof initialState>} State */

/** @template T @returns {T | null} */
const none = () => null;

export const outOfMatch = () => ({
  /** @type {Wire.PublicView | null} */ match: none(),
  /** @type {Wire.PrivateView | null} */ me: none(),
  /** @type {Wire.BriefView | null} */ brief: none(),
  /** @type {Wire.UnitStatsView | null} */ stats: none(),
  /** @type {Wire.ScoutView | null} */ scouted: none(),
  /** @type {string | null} whose board is looked at; for one who is not playing, also whose battles */ scouting:
    none(),
  /** @type {ShownBattle | null} */ battle: none(),
  /** @type {Wire.Pool | null} */ pool: none(),
  /** @type {Wire.Verdict[]} */ verdicts: [],
  /** @type {string | null} */ matchPack: none(),
  ...emptyHanded(),
});

const outOfRoom = () => ({ room: null, loadout: {}, news: [], ...outOfMatch() });

export const emptyHanded = () => ({
  /** @type {Focus | null} */ selected: none(),
  /** @type {Focus | null} */ hovered: none(),
  /** @type {number | null} the piece that was selected before */ previous: none(),
  /** @type {{ tile: [number, number], facing: Wire.Facing } | null} of an art */ aim: none(),
  /** @type {{ item: number, target: number } | null} */ replacing: none(),
  dragging: false,
});

export const initialState = () => ({
  /** @type {import("../client/link.js").LinkStatus} */ link: "closed",
  /** @type {import("../client/link.js").Refusal | null} of our hello */ refusal: none(),
  /** @type {Wire.Welcome | null} */ welcome: none(),
  /** @type {Wire.Pack | null} */ pack: none(),
  /** @type {Error | null} */ packError: none(),
  /** @type {Wire.RoomState | null} */ room: none(),
  /** @type {Wire.Loadout} */ loadout: {},
  /** @type {Wire.LoadoutState | null} the answer to the last import */ imported: none(),
  /** @type {Wire.Sheets | null} */ sheets: none(),
  /** @type {Wire.ResultView | null} */ result: none(),
  /** @type {Wire.Receipt | null} of that result */ seal: none(),
  /** @type {Wire.DisputeFiled | null} */ filed: none(),
  /** @type {Notice[]} */ notices: [],
  /** @type {string[]} what has happened in this room, oldest first */ news: [],
  /** @type {string | null} */ dialog: none(),
  /** @type {Question | null} */ question: none(),
  /** @type {string} from the last link that was opened */ linkedRoom: "",
  awaitsRoom: false,
  clock: { at: 0, rate: 0, arrived: 0 },
  ...outOfMatch(),
});

/** @param {State} state @param {Wire.ServerMessage} frame @param {number} now @returns {Partial<State>} */
export function changesFrom(state, frame, now) {
  switch (frame.t) {
    case "welcome":
      return {
        welcome: frame,
        refusal: null,
        awaitsRoom: !!frame.roomCode,
        ...(frame.roomCode ? {} : outOfRoom()),
      };
    case "room.state": {
      const sameMatch = frame.matchId === state.room?.matchId;
      // The pack of a match is named on entering it, which may be before the room says so.
      const reset = sameMatch ? {} : { ...outOfMatch(), dialog: null, matchPack: frame.matchId && state.matchPack };
      return { room: frame, ...reset, result: frame.matchId ? null : state.result };
    }
    case "room.closed":
      return { ...outOfRoom(), awaitsRoom: false, dialog: null };
    case "room.loadoutState":
      return { loadout: frame.loadout, imported: typeof frame.kept === "number" ? frame : null };
    case "room.sheets":
      return { sheets: frame };
    case "m.pack":
      return { matchPack: frame.packHash };
    case "m.clock":
      return { clock: { at: frame.at, rate: frame.rate, arrived: now } };
    case "m.public":
      return { match: frame, ...(frame.phase === state.match?.phase ? {} : onNewPhase(state, frame)) };
    case "m.private":
      return { me: frame, ...(isOtherWare(state, frame) ? { selected: null } : {}) };
    case "m.brief":
      return { brief: frame, loadout: frame.loadout };
    case "m.field":
      return { scouted: frame };
    case "m.unitStats":
      return { stats: frame };
    case "m.receipt":
      return { seal: frame.receipt };
    case "m.result":
      return { result: frame };
    case "b.start": {
      const end = state.battle?.start.battleId === frame.battleId ? state.battle.end : Infinity;
      return { battle: { start: frame, arrived: now, end } };
    }
    case "b.end":
      return state.battle?.start.battleId === frame.battleId ? { battle: { ...state.battle, end: frame.tick } } : {};
    case "b.pool":
      return { pool: frame };
    case "b.verdict": {
      const others = state.verdicts.filter(({ battleId, seat }) => battleId !== frame.battleId || seat !== frame.seat);
      return { verdicts: [...others, frame] };
    }
    default:
      return {};
  }
}

/** The card that a focus names, in the shop or among the rewards. @param {Wire.PrivateView | null} me @param {Focus | null} focus */
export const wareAt = (me, focus) =>
  me?.shop.slots[focus?.slot ?? -1] ?? me?.shop.rewardOffer?.slots[focus?.offer ?? -1];

/** A tap buys the selected card, so one that the player has not seen must not be selected. @param {State} state @param {Wire.PrivateView} me */
function isOtherWare(state, me) {
  const [before, after] = [wareAt(state.me, state.selected), wareAt(me, state.selected)];
  return before?.id !== after?.id || before?.sold !== after?.sold;
}

/** @param {State} state @param {Wire.PublicView} match @returns {Partial<State>} */
function onNewPhase({ dialog, me, scouting, pool }, match) {
  return {
    ...emptyHanded(),
    scouting: me?.alive ? null : scouting,
    pool: match.bossHp && match.fields.length ? pool : null,
    dialog: dialog === "loadout" ? null : dialog,
  };
}
