// Picking pieces up and putting them down, by drag, tap or key. The server judges every move.
import { ownPieces } from "./pieces.js";
import { emptyHanded } from "./state.js";

/** @import { Game } from "./game.js" */
/** @import { Focus } from "./state.js" */
/** Where a piece can be put; elements carry it in `data-place`.
 * @typedef {{ tile?: [number, number], hand?: number, shop?: true, uid?: number }} Place */

const DRAG_PIXELS = 6;
/** @type {Record<Wire.Facing, Wire.Facing>} */
const CLOCKWISE = { right: "down", down: "left", left: "up", up: "right" };

/** @param {Game} game */
export const canAct = ({ state: { match, me, scouting } }) =>
  match?.phase === "PREP" && !!me?.alive && !me.ready && !scouting;

/** Whose board is shown, if it is not the player's own. @param {Game} game @param {Wire.PublicView} match */
export function scoutedId({ state: { me, scouting } }, match) {
  const living = match.players.filter(({ alive }) => alive).map(({ playerId }) => playerId);
  return living.find((id) => id === scouting) ?? (me?.alive ? undefined : living[0]);
}

/** @param {Game} game @param {number | null | undefined} uid */
export const ownPiece = ({ state: { me } }, uid) => (me ? ownPieces(me).find((piece) => piece.uid === uid) : undefined);

/** The selected piece, if it can be moved now. @param {Game} game */
export const heldPiece = (game) => (canAct(game) ? ownPiece(game, game.state.selected?.uid) : undefined);

/** What the details are of. @param {Game} game */
export const shownFocus = ({ state: { hovered, selected, dragging } }) => (!dragging && hovered) || selected;

/** @param {Game} game */
export const letGo = (game) => game.set(emptyHanded());

/** @param {Game} game @param {Focus} selected */
export const select = (game, selected) => game.set({ selected, previous: game.state.selected?.uid ?? null, aim: null });

/** @param {Focus | null} one @param {Focus} other */
export const isSame = (one, other) => JSON.stringify(one) === JSON.stringify(other);

/** Handlers that show an element's details while the mouse or the keyboard is on it. @param {Game} game @param {Focus | null} focus */
export const pointing = (game, focus) => ({
  onPointerEnter: (/** @type {PointerEvent} */ event) => event.pointerType === "mouse" && game.set({ hovered: focus }),
  onPointerLeave: () => game.state.hovered && game.set({ hovered: null }),
  onFocus: (/** @type {any} */ event) => event.target.matches(":focus-visible") && game.set({ hovered: focus }),
  onBlur: () => game.state.hovered && game.set({ hovered: null }),
});

/** For what can only be looked at. @param {Game} game @param {Focus} focus */
export const inspectable = (game, focus) => ({
  ...pointing(game, focus),
  onClick: () => (isSame(game.state.selected, focus) ? letGo(game) : select(game, focus)),
});

/** @param {Game} game @param {Wire.PieceView} piece */
export async function dispose(game, { kind, uid }) {
  if (await game.ask({ t: kind === "item" ? "g.destroy" : "g.sell", uid })) letGo(game);
}

/** @param {Game} game @param {number} itemUid @param {number} targetUid @param {number} [replaceUid] */
export async function equip(game, itemUid, targetUid, replaceUid) {
  const isFull = (ownPiece(game, targetUid)?.items?.length ?? 0) >= game.pack.match.limits.equipment;
  if (isFull && replaceUid === undefined) return game.set({ replacing: { item: itemUid, target: targetUid } });
  if (await game.ask({ t: "g.equip", itemUid, targetUid, replaceUid }))
    game.set({ ...emptyHanded(), selected: { uid: targetUid } });
}

/** @param {Game} game */
export async function cast(game) {
  const [art, { aim }] = [heldPiece(game), game.state];
  if (!art || !aim) return;
  const [row, col] = aim.tile;
  if (document.activeElement?.matches(".actions :focus-visible")) focusBoard(); // that button is about to go
  if (await game.ask({ t: "g.art", itemUid: art.uid, row, col, facing: aim.facing })) letGo(game);
}

/** Turns the held piece or the aimed art; without `facing`, clockwise. @param {Game} game @param {Wire.Facing} [facing] */
export function turn(game, facing) {
  const [piece, { aim }] = [heldPiece(game), game.state];
  if (aim) return game.set({ aim: { ...aim, facing: facing ?? CLOCKWISE[aim.facing] } });
  if (!piece?.tile) return;
  const [row, col] = piece.tile;
  game.ask({
    t: "g.move",
    uid: piece.uid,
    to: { area: "board", row, col },
    facing: facing ?? CLOCKWISE[piece.facing ?? "right"],
  });
}

/** @param {Game} game @param {Wire.PieceView} piece @param {Place} place */
export async function put(game, piece, { tile, hand, shop, uid }) {
  const target = ownPiece(game, uid);
  if (uid === piece.uid) return;
  if (shop) return piece.kind === "operator" && dispose(game, piece);
  if (piece.ranges && tile) return game.set({ aim: { tile, facing: game.state.aim?.facing ?? "right" } });
  if (piece.kind === "item" && !piece.ranges && target?.kind === "operator") return equip(game, piece.uid, target.uid);
  if (tile) return game.ask({ t: "g.move", uid: piece.uid, to: { area: "board", row: tile[0], col: tile[1] } });
  if (hand !== undefined && (await game.ask({ t: "g.move", uid: piece.uid, to: { area: "hand", idx: hand } })))
    letGo(game);
}

/** A tap on another piece selects it, and never swaps by surprise. @param {Game} game @param {Place} place */
function tap(game, place) {
  const held = heldPiece(game);
  if (place.uid !== undefined && place.uid === game.state.selected?.uid) return letGo(game);
  const isUse = held?.kind === "item" && (held.ranges ? place.tile : ownPiece(game, place.uid)?.kind === "operator");
  const isMove = place.uid === undefined && (held?.kind !== "item" || !place.tile);
  if (held && (isUse || isMove)) return put(game, held, place);
  return place.uid === undefined ? letGo(game) : select(game, { uid: place.uid });
}

/** @param {Game} game @param {Wire.PieceView} piece @param {PointerEvent} press */
function drag(game, piece, press) {
  const source = /** @type {HTMLElement} */ (press.currentTarget);
  const ghost = document.createElement("div");
  const following = new AbortController();
  const { signal } = following;
  signal.addEventListener("abort", () => ghost.remove());
  // A finger is captured by what it first touched, which would hide the tiles that it crosses.
  /** @type {Element} */ (press.target).releasePointerCapture(press.pointerId);

  addEventListener(
    "pointermove",
    ({ clientX, clientY }) => {
      if (!ghost.isConnected) {
        if (Math.hypot(clientX - press.clientX, clientY - press.clientY) < DRAG_PIXELS) return;
        ghost.className = "ghost";
        ghost.append(source.querySelector(".token")?.cloneNode(true) ?? "");
        document.body.append(ghost);
        game.set({ ...emptyHanded(), selected: { uid: piece.uid }, dragging: true });
      }
      ghost.style.translate = `${clientX}px ${clientY}px`;
    },
    { signal },
  );

  addEventListener(
    "pointerup",
    ({ clientX, clientY }) => {
      const under = ghost.isConnected && document.elementFromPoint(clientX, clientY)?.closest("[data-place]");
      following.abort();
      if (under && canAct(game)) put(game, piece, JSON.parse(under.getAttribute("data-place") ?? "{}"));
      // Later than the click that ends a drag.
      setTimeout(() => game.state.dragging && game.set({ dragging: false }));
    },
    { signal },
  );

  addEventListener("pointercancel", () => (following.abort(), game.set({ dragging: false })), { signal });
}

/** The attributes of a tile or slot. @param {Game} game @param {Place} where @param {Wire.PieceView | null} [piece] on it */
export function placeProps(game, where, piece) {
  const place = { ...where, uid: piece?.uid };
  return {
    ...pointing(game, piece ? { uid: piece.uid } : null),
    "data-repeats": true,
    "data-place": JSON.stringify(place),
    "aria-pressed": piece ? game.state.selected?.uid === piece.uid : undefined,
    onClick: () => game.state.dragging || tap(game, place),
    onPointerDown: (/** @type {PointerEvent} */ press) =>
      piece && !press.button && canAct(game) && drag(game, piece, press),
  };
}

/** On the held piece or its aim, or else on the first tile that can take it. */
export function focusBoard() {
  const cells = ['.cell[aria-pressed="true"]', ".cell.aimed", ".cell.allowed", ".cell"].map((each) =>
    document.querySelector(each),
  );
  /** @type {HTMLElement | null | undefined} */ (cells.find(Boolean))?.focus();
}
