// Small pieces of the dialogs about a player's account.
import { sentence } from "../../shared/format.js";
import { html, useMemo, useState } from "../../vendor/preact.js";
import { encode } from "../../vendor/qr.js";

/** A request that the player sets off. @template {unknown[]} A @param {(...given: A) => Promise<unknown>} act */
export function useRequest(act) {
  const [{ busy, error }, setState] = useState({ busy: false, error: "" });
  /** @param {A} given */
  function run(...given) {
    setState({ busy: true, error: "" });
    act(...given).then(() => "", ({ message }) => sentence(message)).then((error) => setState({ busy: false, error }));
  }
  return { run, busy, failure: error && html`<p class="bad" role="alert">${error}</p>` };
}

/** @param {{ text: string }} props */
export function QrCode({ text }) {
  const { size, data } = useMemo(() => encode(text, { ecc: "M", border: 4 }), [text]);
  const path = data.flatMap((row, y) => row.map((isDark, x) => (isDark ? `M${x} ${y}h1v1h-1z` : ""))).join("");
  return html`<svg class="qr" role="img" aria-label="QR code" viewBox="0 0 ${size} ${size}"><path d=${path} /></svg>`;
}
