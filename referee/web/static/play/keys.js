// The keyboard's shortcuts in a match.
import { canAct, cast, dispose, focusBoard, heldPiece, letGo, ownPiece, select, shownFocus, turn } from "./handling.js";
import { refresh, toggleReady } from "./shop.js";

/** @import { Game } from "./game.js" */

/** Only a piece that is both selected and shown is sold. One that is merely shown is selected first. @param {Game} game */
function disposeOfShown(game) {
  const piece = ownPiece(game, shownFocus(game)?.uid);
  if (piece && piece === heldPiece(game)) dispose(game, piece);
  else if (piece) select(game, { uid: piece.uid });
}

/** @param {Game} game @param {KeyboardEvent} press */
export function shortcut(game, press) {
  const { match, me } = game.state;
  if (press.ctrlKey || press.metaKey || press.altKey || press.repeat || document.querySelector("dialog[open]")) return;
  const key = press.key.toLowerCase();
  if (key === "escape") return letGo(game);
  if (key === "g" && match?.phase === "PREP" && me?.alive) return toggleReady(game, me);
  if (!canAct(game)) return;
  if (/^[1-9]$/.test(key)) return game.ask({ t: "g.buy", slot: Number(key) - 1 });
  if (key === "d") return refresh(game);
  if (key === "f") return game.ask({ t: "g.freeze" });
  if (key === "l") return game.ask({ t: "g.levelUp" });
  if (key === "r") return turn(game);
  if (key === "c") return cast(game);
  if (key === "delete" || key === "backspace") return disposeOfShown(game);
  if (key.startsWith("arrow") && heldPiece(game) && !press.defaultPrevented) focusBoard();
}
