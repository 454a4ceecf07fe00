// A player's devices, recovery code and data.
import { CopyButton } from "../../replay/copy.js";
import { addressOf, download, json, save } from "../../shared/api.js";
import { dateTime, isolated, plural } from "../../shared/format.js";
import { Dialog, Icon, Pending, useLoaded } from "../../shared/ui.js";
import { html, useState } from "../../vendor/preact.js";
import { forget } from "./identity.js";
import { useRequest } from "./parts.js";

/** @import { Game } from "../game.js" */
/** @typedef {{ game: Game, known: Wire.Devices, onChange: () => void }} Props */

const UNDER_BAN = ". The ban stays, with what moderators wrote and the hashes of your devices and addresses";

/** @param {Wire.DeviceLine} device */
const labelOf = ({ label }) => label || "A program, or an older page";

/** @param {Props} props */
function DeviceList({ game, known: { devices, recoveryCreated }, onChange }) {
  const remove = useRequest(async (/** @type {Wire.DeviceLine} */ device) => {
    const wayBack = devices.length > 1 || recoveryCreated
      ? "You can come back with a code from another device, or with your recovery code."
      : "You have no other device and no recovery code, so you could never be this player again.";
    const question = device.current
      ? { title: "Sign out here?", text: wayBack, label: "Sign out" }
      : {
          title: `Remove ${isolated(labelOf(device))}?`,
          text: `It is signed out at once.${device.madeRecoveryCode ? " Your recovery code was made on it and stops working too, so make a new one." : ""}`,
          label: "Remove",
        };
    if (!(await game.confirm(question))) return;
    await json(`/api/me/devices/${device.id}`, game.token, undefined, "DELETE");
    if (device.current) forget(game, "You are signed out.");
    else onChange();
  });
  return html`<ul class="stack tight" aria-label="Devices">${devices.map((device) => html`<li class="row" key=${device.id}>
      <span class="grow"><b><bdi>${labelOf(device)}</bdi></b> ${device.current && html`<span class="badge good">This one</span>`}
        <br /><span class="small muted">Added ${dateTime(device.created)}${device.seen && !device.current && `, seen ${dateTime(device.seen)}`}</span></span>
      <button class="danger" disabled=${remove.busy} onClick=${() => remove.run(device)}>${device.current ? "Sign out" : "Remove"}</button>
    </li>`)}</ul>
    ${remove.failure}
    <div class="row wrap">
      <button class="primary grow" onClick=${() => game.set({ dialog: "addDevice" })}>Add a device</button>
      <button onClick=${() => game.set({ dialog: "enterCode" })}>Enter a code</button>
    </div>`;
}

/** @param {Props & { code: string, onMade: (code: string) => void }} props */
function Recovery({ game, known: { recoveryCreated }, code, onMade }) {
  const make = useRequest(async () => {
    const question = { title: "Make a new recovery code?", text: "The one that you have stops working.", label: "Replace it" };
    if (!recoveryCreated || (await game.confirm(question))) onMade((await json("/api/me/recovery-code", game.token, {})).code);
  });
  return html`<h3 class="account">Recovery code</h3>
    ${code
      ? html`<p class="code long" role="status" aria-label="Recovery code">${code}</p>
        <p class="small muted">It is shown only now. Whoever has it can play as you, so keep it as you would a password.</p>
        <div class="row"><${CopyButton} label="Copy" text=${() => code} />
          <button onClick=${() => save(`Recovery code for ${addressOf("/")}\n${code}\n`, "stronghold-recovery-code.txt")}><${Icon} name="download" />Save</button></div>`
      : html`<p class="small ${recoveryCreated ? "muted" : "gold"}">${recoveryCreated
          ? `You made one on ${dateTime(recoveryCreated)}.`
          : "You have none. It gets you back in after clearing the browser or losing your device."}</p>
        <button disabled=${make.busy} onClick=${() => make.run()}>Make a recovery code</button>`}
    ${make.failure}`;
}

/** @param {{ game: Game }} props */
function OwnData({ game }) {
  const fetching = useRequest(() => download("/api/me/data", game.token));
  const erasing = useRequest(async () => {
    const text = `${game.state.room ? "You leave your room. " : ""}Your names, notes, loadout, replay links and place in the records are erased${game.state.refusal?.code === "BANNED" ? UNDER_BAN : ", and every device is signed out"}. Your matches stay, without your name. This cannot be undone.`;
    if (!(await game.confirm({ title: "Erase your data?", text, label: "Erase for good" }))) return;
    if (game.state.room) await game.leave();
    /** @type {Wire.OwnErasure} */
    const { signedOut, kept } = await json("/api/me/data", game.token, undefined, "DELETE");
    const rest = kept.length ? ` Your name is signed into ${plural(kept.length, "older match", "older matches")}, which only the server's operator can delete.` : "";
    if (signedOut) return forget(game, `Your data is erased.${rest}`);
    game.set({ dialog: null });
    game.notify({ kind: "toast", tone: "good", text: `Your data is erased. The ban still holds.${rest}` });
  });
  return html`<h3 class="account">Your data</h3>
    <div class="row wrap">
      <button class="grow" disabled=${fetching.busy} onClick=${() => fetching.run()}><${Icon} name="download" />Download</button>
      <button class="grow danger" disabled=${erasing.busy} onClick=${() => erasing.run()}>Erase</button>
    </div>
    ${fetching.failure}${erasing.failure}`;
}

/** @param {{ game: Game, onClose: () => void }} props */
export function AccountDialog({ game, onClose }) {
  const [changes, setChanges] = useState(0);
  const [code, setCode] = useState("");
  const { value: known, error } = useLoaded(() => json("/api/me/devices", game.token), [changes, code]);
  const props = { game, known, onChange: () => (setCode(""), setChanges(changes + 1)) };
  return html`<${Dialog} title="Devices and data" onClose=${onClose}>
    ${known
      ? html`<${DeviceList} ...${props} /><${Recovery} ...${props} code=${code} onMade=${setCode} />`
      : html`<${Pending} error=${error} />`}
    <${OwnData} game=${game} />
  <//>`;
}
