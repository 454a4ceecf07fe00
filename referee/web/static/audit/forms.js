// The forms by which the console's user acts. What they have written outlives the page, until it is sent.
import { CopyButton } from "../replay/copy.js";
import { words } from "../shared/format.js";
import { Dialog, withFields } from "../shared/ui.js";
import { html, useState } from "../vendor/preact.js";
import { Failure } from "./parts.js";
import { drafts } from "./session.js";

/** @typedef {Record<string, string>} Fields */

const DAY = 86_400;
/** @type {[seconds: number | "", label: string][]} */
export const LENGTHS = [[3600, "An hour"], [DAY, "A day"], [7 * DAY, "A week"], [30 * DAY, "30 days"], ["", "For ever"]];

/** Something that the user sets off. @template {unknown[]} A @param {(...given: A) => Promise<unknown>} act */
export function useAction(act) {
  const [state, setState] = useState(/** @type {{ busy?: boolean, error?: Error }} */ ({}));
  /** @param {A} given */
  function run(...given) {
    setState({ busy: true });
    act(...given).then(() => setState({}), (error) => setState({ error }));
  }
  return { ...state, run };
}

/** @param {{ label: string, name: string, value?: unknown, options: (string | [unknown, string])[] }} props */
export const Choice = ({ label, name, value = "", options }) =>
  html`<label class="field">${label} <select name=${name}>
    ${options.map((each) => (typeof each === "string" ? [each, words(each)] : each))
      .map(([key, text]) => html`<option value=${key} selected=${String(key) === String(value)}>${text}</option>`)}
  </select></label>`;

/** A form with one written `text`. Its buttons' `value` is the field `choice`.
 * @param {{ draft: string, label: string, optional?: boolean, buttons: [label: string, style: string, value?: string][],
 *   send: (fields: Fields) => Promise<unknown>, hint?: unknown, children?: unknown }} props */
export function WrittenForm({ draft, label, optional, buttons, send, hint, children }) {
  const [text, setText] = useState(() => drafts.get(draft));
  const write = (/** @type {string} */ next) => (drafts.set(draft, next), setText(next));
  const sending = useAction(async (/** @type {Fields} */ fields) => {
    await send(fields);
    write("");
  });
  return html`<form class="stack" onSubmit=${withFields(sending.run)}>
    ${children}
    <label class="field">${label}
      <textarea name="text" rows="2" required=${!optional} maxlength="2000" value=${text} onInput=${(/** @type {any} */ event) => write(event.target.value)} />
    </label>
    <${Failure} error=${sending.error} />
    <div class="row wrap">
      ${buttons.map(([name, style, value]) => html`<button class=${style} name="choice" value=${value} disabled=${sending.busy}>${name}</button>`)}
      ${hint && html`<span class="small muted">${hint}</span>`}
    </div>
  </form>`;
}

/** A button that opens such a form in a dialog. What `send` gives, if `done` shows it, stays until that is closed.
 * @param {{ name: string, title: string, style?: string, label?: string, optional?: boolean,
 *   send: (fields: Fields) => Promise<any>, done?: (answer: any) => unknown, onDone: () => void, children?: unknown }} props */
export function Order({ name, title, style = "", label = "Reason", optional, send, done, onDone, children }) {
  const [stage, setStage] = useState(/** @type {{ title?: string, result?: unknown }} */ ({}));
  /** @param {Fields} fields */
  async function submit(fields) {
    const answer = await send(fields);
    setStage(done ? { title, result: done(answer) } : {});
    onDone();
  }
  // A list may move under an open dialog, which must not then act on another row.
  return html`<button class=${style} onClick=${() => setStage({ title })}>${name}</button>
    ${(stage.result || stage.title === title) && html`<${Dialog} title=${stage.title} onClose=${() => setStage({})}>
      ${stage.result ?? html`<${WrittenForm} draft=${title} label=${label} optional=${optional} buttons=${[[name, style || "primary"]]} send=${submit}>${children}<//>`}
    <//>`}`;
}

/** @param {string} label @param {string} secret */
export const shownOnce = (label, secret) =>
  html`<p>This ${label} cannot be shown again.</p>
    <p class="row"><code class="grow" aria-label=${words(label)}>${secret}</code><${CopyButton} label="Copy" text=${() => secret} /></p>`;
