// Anyone's check of a match file. Nothing that is dropped here leaves the browser.
import { html, render, useEffect, useState } from "../vendor/preact.js";
import { isMatchFile, readReceipts } from "./file.js";

/** @import { Line } from "./file.js" */
/** @typedef {{ lines: Line[], match?: any, isDone?: boolean, isStopped?: boolean }} Progress */

const MOST_FILE_BYTES = 64 << 20;
const STEP_SECONDS = 20;
const TOTAL_SECONDS = 180;
const STATES = {
  holds: ["good", "Holds"],
  word: ["gold", "Operator's word"],
  open: ["gold", "Not confirmed"],
  fault: ["bad", "Fault"],
};

/** Returns what stops it. @param {object} job @param {(progress: Progress) => void} show */
function startChecks(job, show) {
  const worker = new Worker(new URL("worker.js", import.meta.url), { type: "module" });
  /** @type {Progress} */
  let progress = { lines: [] };
  const giveUp = () => (stop(), show({ ...progress, isDone: true, isStopped: true }));
  const total = setTimeout(giveUp, TOTAL_SECONDS * 1000);
  let step = setTimeout(giveUp, STEP_SECONDS * 1000);
  const stop = () => (worker.terminate(), clearTimeout(step), clearTimeout(total));
  worker.onerror = giveUp;
  worker.onmessage = ({ data }) => {
    clearTimeout(step);
    step = setTimeout(giveUp, STEP_SECONDS * 1000);
    show((progress = { ...progress, ...data, lines: [...progress.lines, ...(data.lines ?? [])] }));
    if (data.isDone) stop();
  };
  show(progress);
  worker.postMessage(job);
  return stop;
}

/** With its tone. @param {Progress} progress */
function headingOf({ lines, isDone, isStopped }) {
  const states = new Set(lines.map(({ state }) => state));
  if (states.has("fault")) return ["bad", "This file does not hold"];
  if (isStopped) return ["gold", "Not confirmed: the checks ran out of time, or could not run"];
  if (!isDone) return ["muted", "Checking…"];
  return states.has("open") ? ["gold", "Not confirmed: no fault found, but not all could be checked"] : ["good", "No fault found"];
}

/** @param {{ progress: Progress }} props */
function Findings({ progress }) {
  const [{ lines, match }, [tone, heading]] = [progress, headingOf(progress)];
  const players = match?.names.map((/** @type {string} */ name, /** @type {number} */ n) => html`${n ? ", " : ""}<bdi>${name}</bdi>`);
  return html`<section class="panel stack">
    <h2 class=${tone} role="status">${heading}</h2>
    ${match && html`<p>Match <code>${match.id}</code>, ${match.mode}: ${players}</p>
      <p class="muted small">Pack <code>${match.pack}</code></p>`}
    <ul class="findings" aria-busy=${String(!progress.isDone)}>
      ${lines.map(
        ({ topic, state, text }) =>
          html`<li data-state=${state}>
            <strong>${topic}</strong><span class=${STATES[state][0]}>${STATES[state][1]}</span><p>${text}</p>
          </li>`,
      )}
    </ul>
  </section>`;
}

function Verify() {
  const [bytes, setBytes] = useState(/** @type {Uint8Array | null} */ (null));
  const [receipts, setReceipts] = useState(/** @type {object[]} */ ([]));
  const [errors, setErrors] = useState(/** @type {string[]} */ ([]));
  const [progress, setProgress] = useState(/** @type {Progress | null} */ (null));
  useEffect(() => (bytes ? startChecks({ bytes, receipts }, setProgress) : undefined), [bytes, receipts]);

  /** @param {FileList | null | undefined} files */
  async function take(files) {
    const [refused, found] = [[], []].map((each) => /** @type {any[]} */ (each));
    for (const file of Array.from(files ?? [])) {
      try {
        if (file.size > MOST_FILE_BYTES) throw new Error();
        const read = new Uint8Array(await file.arrayBuffer());
        if (isMatchFile(read)) setBytes(read);
        else found.push(...readReceipts(read));
      } catch {
        refused.push(`${file.name} is neither a match file nor a receipt, or is over ${MOST_FILE_BYTES >> 20} MB.`);
      }
    }
    if (found.length) setReceipts(found);
    setErrors(refused);
  }

  /** @param {DragEvent} event */
  const onDrop = (event) => (event.preventDefault(), take(event.dataTransfer?.files));
  return html`<main class="verify stack" onDragOver=${(/** @type {Event} */ event) => event.preventDefault()} onDrop=${onDrop}>
    <h1>Check a match</h1>
    <p>Drop a match file here, with your receipts if you played in it. They are checked in this browser, and sent nowhere.</p>
    <label class="panel drop">
      Match file and receipts
      <input type="file" multiple onChange=${(/** @type {any} */ event) => take(event.target.files)} />
    </label>
    ${errors.map((text) => html`<p class="bad" role="alert">${text}</p>`)}
    ${!bytes && receipts.length > 0 && html`<p class="muted">${receipts.length} receipts read. Now add the match file.</p>`}
    ${progress && html`<${Findings} progress=${progress} />`}
    <p class="muted small">
      This page checks the chain, the signatures, the seed and the public log, and runs each battle again on the kernel in the
      file. The match's rules (shops, drafts, life, and how each battle was set up) are replayed only by
      ${" "}<code>referee audit</code>. A page is only as honest as its server: to check an operator, use it on another's.
    </p>
  </main>`;
}

render(html`<${Verify} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
