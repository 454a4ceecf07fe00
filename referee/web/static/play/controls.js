// Controls that several screens have, and what keeps all of them safe from a slip of the hand.
import { words } from "../shared/format.js";
import { html, useLayoutEffect, useRef, useState } from "../vendor/preact.js";

const DOUBLE_CLICK_MS = 500;
/** @type {Wire.Difficulty[]} */
const DIFFICULTIES = ["FUNNY", "NORMAL", "HARD", "ABYSS"];

/** @param {{ value: Wire.Difficulty, onChange: (value: Wire.Difficulty) => void, disabled?: boolean }} props */
export const DifficultyPicker = ({ value, onChange, disabled }) =>
  html`<div class="segments" role="group" aria-label="Difficulty">
    ${DIFFICULTIES.map(
      (each) =>
        html`<button aria-pressed=${each === value} disabled=${disabled && each !== value} onClick=${() => disabled || onChange(each)}>${words(each)}</button>`,
    )}
  </div>`;

/** It cannot be taken back for a moment, as not every browser counts a double tap.
 * @param {{ ready: boolean, onClick: () => void, disabled?: boolean, title?: string }} props */
export function ReadyButton({ ready, onClick, ...rest }) {
  const [isSettled, setSettled] = useState(true);
  useLayoutEffect(() => {
    setSettled(!ready);
    const timer = setTimeout(() => setSettled(true), DOUBLE_CLICK_MS);
    return () => clearTimeout(timer);
  }, [ready]);
  return html`<button class="ready ${ready ? "" : "primary"}" aria-disabled=${!isSettled} onClick=${() => isSettled && onClick()} ...${rest}>
    ${ready ? "Not ready" : "Ready"}
  </button>`;
}

/** A double click is one click, whatever has come to lie under its second half. `data-repeats` opts out. */
export function ignoreDoubleClicks() {
  /** @param {MouseEvent} click */
  function ignore(click) {
    const button = /** @type {Element} */ (click.target).closest("button");
    if (click.detail < 2 || !button || button.hasAttribute("data-repeats")) return;
    click.preventDefault();
    click.stopPropagation();
  }
  addEventListener("click", ignore, { capture: true });
}

/** When what the keyboard was on goes away, the focus passes to what held it, and not to the top of the page. */
export function useKeptFocus() {
  const path = useRef(/** @type {EventTarget[]} */ ([]));
  useLayoutEffect(() => {
    addEventListener("focusin", (event) => {
      path.current = /** @type {Element} */ (event.target).matches(":focus-visible") ? event.composedPath() : [];
    });
  }, []);
  useLayoutEffect(() => {
    const [last, ...holders] = /** @type {HTMLElement[]} */ (path.current);
    const isGone = last && (!last.isConnected || last.matches(":disabled"));
    if (!isGone || ![document.body, last].includes(/** @type {HTMLElement} */ (document.activeElement))) return;
    const holder = holders.find((each) => each.isConnected);
    if (!holder) return;
    holder.tabIndex = -1;
    holder.focus({ preventScroll: true });
  });
}
