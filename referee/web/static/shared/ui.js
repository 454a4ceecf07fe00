// Small components and hooks for every page. Templates put strings in as text, never as markup.
import { html, useEffect, useLayoutEffect, useRef, useState } from "../vendor/preact.js";
import { ApiError } from "./api.js";
import { ENEMY_EYES, ICONS, enemyLook } from "./art.js";
import { sentence, words } from "./format.js";

const RETRY_MS = 2000;

/** @param {{ name: string }} props */
export const Icon = ({ name }) =>
  html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path d=${ICONS[name]} /></svg>`;

/** @param {{ enemy?: Pick<Wire.Enemy, "type" | "rank"> }} props */
export function EnemyIcon({ enemy }) {
  const { body, colour } = enemyLook(enemy);
  return html`<svg class="icon enemy" viewBox="-1 -1 26 26" aria-hidden="true">
    <path d=${body} fill=${colour} stroke=${enemy?.rank === "elite" ? "#fff" : "none"} />
    <path d=${ENEMY_EYES} fill="#1a0d12" stroke="none" />
  </svg>`;
}

/** A pack's text, in which **this** stands out. @param {{ text?: string }} props */
export function Emphasis({ text = "" }) {
  const parts = text.split(/\*\*(.+?)\*\*/s).map((part, index) => (index % 2 ? html`<strong>${part}</strong>` : part));
  return html`<span class="described">${parts}</span>`;
}

/** @param {{ share: number, tone?: string }} props */
export const Meter = ({ share, tone = "good" }) =>
  html`<div class="meter ${tone}"><div style=${{ width: `${100 * Math.min(Math.max(share, 0), 1)}%` }} /></div>`;

/** @param {{ rows: [label: string, value: unknown, tone?: string][] }} props */
export const Facts = ({ rows }) =>
  html`<dl class="facts">
    ${rows.map(([label, value, tone]) => html`<div><dt>${label}</dt><dd class=${tone}>${value}</dd></div>`)}
  </dl>`;

/** Isolated, so that no name can reorder the text around it. @param {{ seats: Wire.Seat[] }} props */
export const Names = ({ seats }) => seats.map(({ name }, index) => html`${index ? ", " : ""}<bdi>${name}</bdi>`);

/** @type {Record<Wire.VerdictKind, string>} */
export const VERDICT_TONES = {
  verified: "good",
  bounded: "info",
  mismatch: "bad",
  out_of_bounds: "bad",
  unreported: "muted",
  server_run: "muted",
};

/** @param {{ verdict: Wire.VerdictKind, count?: number }} props */
export const VerdictBadge = ({ verdict, count }) =>
  html`<span class="badge ${VERDICT_TONES[verdict]}" data-verdict=${verdict}>
    ${verdict === "verified" && html`<${Icon} name="check" />`}${words(verdict)}${count ? ` ×${count}` : ""}
  </span>`;

/** A modal dialog, open for as long as it is rendered.
 * @param {{ title: string, onClose: () => void, wide?: boolean, children?: unknown }} props */
export function Dialog({ title, onClose, wide, children }) {
  const element = useRef(/** @type {HTMLDialogElement | null} */ (null));
  useLayoutEffect(() => {
    const dialog = element.current;
    dialog?.showModal();
    return () => dialog?.close();
  }, []);
  return html`<dialog ref=${element} class=${wide ? "wide" : ""} aria-label=${title} onCancel=${onClose}>
    <header class="row">
      <h2 class="grow">${title}</h2>
      <button class="quiet" aria-label="Close" onClick=${onClose}><${Icon} name="close" /></button>
    </header>
    ${children}
  </dialog>`;
}

/** Runs `load` whenever `keys` change. Both `value` and `error` are undefined while it runs.
 * While the server is out of reach or busy, it tries again by itself.
 * @template T @param {() => Promise<T>} load @param {unknown[]} keys @returns {{ value?: T, error?: Error }} */
export function useLoaded(load, keys) {
  const [outcome, setOutcome] = useState({ keys, result: {} });
  useEffect(() => {
    let current = true;
    const settle = (/** @type {object} */ result) => current && setOutcome({ keys, result });
    function attempt() {
      if (!current) return;
      load().then(
        (value) => settle({ value }),
        (error) => {
          settle({ error });
          if (error instanceof ApiError && error.isPassing) setTimeout(attempt, RETRY_MS);
        },
      );
    }
    attempt();
    return () => void (current = false);
  }, keys);
  return outcome.keys.every((key, index) => Object.is(key, keys[index])) ? outcome.result : {};
}

/** What stands in for something that is not loaded. @param {{ error?: Error }} props */
export function Pending({ error }) {
  if (!error) return html`<p class="muted">Loading…</p>`;
  return html`<p class="bad" role="alert">${sentence(error.message)}${error instanceof ApiError && error.isPassing && " Trying again…"}</p>`;
}

/** Renders the component again every `ms`. @param {number} ms */
export function useTicking(ms) {
  const [, setCount] = useState(0);
  useEffect(() => {
    const timer = setInterval(() => setCount((count) => count + 1), ms);
    return () => clearInterval(timer);
  }, [ms]);
}

/** A submit handler that gets the form's fields. @param {(fields: Record<string, string>) => unknown} handle */
export const withFields = (handle) => (/** @type {SubmitEvent} */ event) => {
  event.preventDefault();
  const data = new FormData(/** @type {HTMLFormElement} */ (event.target), event.submitter);
  handle(/** @type {Record<string, string>} */ (Object.fromEntries(data)));
};
