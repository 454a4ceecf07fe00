// The auditor's console: signing in, and which screen is shown.
import { sentence } from "../shared/format.js";
import { Icon, withFields } from "../shared/ui.js";
import { html, render, useEffect, useLayoutEffect, useMemo, useState } from "../vendor/preact.js";
import { BattleScreen } from "./battle.js";
import { Desk } from "./desk.js";
import { DisputeScreen } from "./dispute.js";
import { MatchScreen } from "./match.js";
import { Loaded } from "./parts.js";
import { linkTo, readAddress } from "./place.js";
import { Queue } from "./queue.js";
import { Search } from "./search.js";

/** @import { Place } from "./place.js" */

const TOKEN_KEY = "referee.auditor";
const STORES = [sessionStorage, localStorage];

/** @param {{ refusal: string, onToken: (token: string, store: Storage) => void }} props */
function SignIn({ refusal, onToken }) {
  const submit = withFields(({ token, stay }) => onToken(token.trim(), stay ? localStorage : sessionStorage));
  return html`<main class="sign-in"><form class="panel stack" onSubmit=${submit}>
    <h1 class="row"><span class="gold"><${Icon} name="eye" /></span> Referee console</h1>
    <label class="field">Auditor's token
      <input name="token" type="password" required autofocus pattern=" *[!-~]+ *" title="The token, and nothing else" />
    </label>
    <label class="row"><input name="stay" type="checkbox" /> Stay signed in on this device</label>
    ${refusal && html`<p class="bad" role="alert">${sentence(refusal)}</p>`}
    <button class="primary">Sign in</button>
    <p class="small muted">The operator issues a token with <code>referee auditors add NAME</code>.</p>
  </form></main>`;
}

/** @param {{ desk: Desk, place: Place }} props */
function Screen({ desk, place }) {
  if (place.dispute) return html`<${DisputeScreen} desk=${desk} id=${place.dispute} />`;
  if (place.disputes) return html`<${Queue} desk=${desk} place=${place} />`;
  if (place.match) return html`<${place.battle ? BattleScreen : MatchScreen} desk=${desk} place=${place} />`;
  return html`<${Search} desk=${desk} place=${place} />`;
}

/** @param {{ desk: Desk, place: Place, onSignOut: () => void }} props */
function Console({ desk, place, onSignOut }) {
  const inDisputes = Boolean(place.dispute || place.disputes);
  const screen = [place.dispute, inDisputes, place.match, place.battle].join();
  useLayoutEffect(() => {
    scrollTo(0, 0);
    document.querySelector("main")?.focus({ preventScroll: true });
  }, [screen]);
  return html`<header class="masthead row">
      <b class="row"><span class="gold"><${Icon} name="eye" /></span> Referee console</b>
      <nav class="tabs grow" aria-label="Sections">
        <a href="#" aria-current=${!inDisputes}>Matches</a>
        <a href=${linkTo({ disputes: "open" })} aria-current=${inDisputes}>Disputes</a>
      </nav>
      <${Loaded} load=${desk.me} keys=${[desk]} show=${(/** @type {{ name: string }} */ { name }) => html`<bdi class="muted clip">${name}</bdi>`} />
      <button class="quiet" onClick=${onSignOut}>Sign out</button>
    </header>
    <main class="sheet stack" tabindex="-1" key=${screen}><${Screen} desk=${desk} place=${place} /></main>`;
}

function App() {
  const [{ place, token: linked }, setAddress] = useState(readAddress);
  const [{ token, refusal }, setSession] = useState(() => {
    const stored = STORES.map((store) => store.getItem(TOKEN_KEY)).find(Boolean);
    return { token: linked ?? stored, refusal: "" };
  });

  /** @param {string} token @param {Storage} store */
  function signIn(token, store) {
    store.setItem(TOKEN_KEY, token);
    setSession({ token, refusal: "" });
  }

  /** A stored token other than this one belongs to another tab. */
  function signOut(refusal = "") {
    for (const store of STORES) if (store.getItem(TOKEN_KEY) === token) store.removeItem(TOKEN_KEY);
    setSession((now) => (now.token === token ? { token: null, refusal } : now));
  }

  useLayoutEffect(() => addEventListener("hashchange", () => setAddress(readAddress())), []);
  useEffect(() => void (linked && signIn(linked, sessionStorage)), [place]);
  const desk = useMemo(() => token && new Desk(token, (error) => signOut(error.message)), [token]);
  if (!desk) return html`<${SignIn} refusal=${refusal} onToken=${signIn} />`;
  return html`<${Console} key=${token} desk=${desk} place=${place} onSignOut=${() => signOut()} />`;
}

render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
