// A button that copies a text, also on a plain-HTTP site, where browsers give no clipboard.
import { html, useEffect, useState } from "../vendor/preact.js";

const SHOWN_MS = 2000;

/** @param {string} text @param {HTMLElement} beside inside any open dialog, as all else is inert then */
async function copy(text, beside) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const field = Object.assign(document.createElement("textarea"), { value: text });
    beside.after(field);
    field.select();
    const isCopied = document.execCommand("copy");
    field.remove();
    beside.focus();
    return isCopied;
  }
}

/** @param {{ label: string, text: () => string }} props */
export function CopyButton({ label, text }) {
  const [outcome, setOutcome] = useState("");
  useEffect(() => {
    const timer = setTimeout(() => setOutcome(""), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [outcome]);
  const press = async (/** @type {any} */ { currentTarget }) => setOutcome((await copy(text(), currentTarget)) ? "Copied" : "Not copied");
  return html`<button type="button" aria-live="polite" onClick=${press}>${outcome || label}</button>`;
}
