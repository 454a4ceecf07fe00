// The console: signing in, and which screen is shown.
import { sentence } from "../shared/format.js";
import { Icon, withFields } from "../shared/ui.js";
import { html, render, useLayoutEffect, useMemo, useState } from "../vendor/preact.js";
import { ConsoleApi } from "./api.js";
import { Appeals } from "./appeals.js";
import { BattleScreen } from "./battle.js";
import { Clients } from "./clients.js";
import { DisputeScreen } from "./dispute.js";
import { Disputes } from "./disputes.js";
import { Invites } from "./invites.js";
import { Log } from "./log.js";
import { MatchScreen } from "./match.js";
import { Matches } from "./matches.js";
import { Loaded } from "./parts.js";
import { linkTo, readAddress } from "./place.js";
import { PlayerScreen } from "./player.js";
import { Players } from "./players.js";
import { Rooms } from "./rooms.js";
import { forgetToken, signIn, signOut, storedToken } from "./session.js";
import { Staff } from "./staff.js";

/** @import { Place } from "./place.js" */

/** @type {{ name: string, role: string, home: Place, screen: unknown }[]} */
const SECTIONS = [
  { name: "Matches", role: "auditor", home: {}, screen: Matches },
  { name: "Disputes", role: "auditor", home: { disputes: "open" }, screen: Disputes },
  { name: "Players", role: "moderator", home: { page: "players" }, screen: Players },
  { name: "Appeals", role: "moderator", home: { page: "appeals" }, screen: Appeals },
  { name: "Clients", role: "moderator", home: { page: "clients" }, screen: Clients },
  { name: "Rooms", role: "moderator", home: { page: "rooms" }, screen: Rooms },
  { name: "Invites", role: "moderator", home: { page: "invites" }, screen: Invites },
  { name: "Log", role: "moderator", home: { page: "log" }, screen: Log },
  { name: "Staff", role: "admin", home: { page: "staff" }, screen: Staff },
];
const [MATCHES, DISPUTES, PLAYERS] = SECTIONS;

/** @param {Place} place */
function routeOf(place) {
  const paged = place.page && SECTIONS.find(({ home }) => home.page === place.page);
  if (paged) return paged;
  if (place.dispute) return { ...DISPUTES, screen: DisputeScreen };
  if (place.disputes) return DISPUTES;
  if (place.match) return { ...MATCHES, screen: place.battle ? BattleScreen : MatchScreen };
  return Object.keys(place).join() === "player" ? { ...PLAYERS, role: "auditor", screen: PlayerScreen } : MATCHES;
}

/** @param {{ refusal: string, onToken: (token: string, stay: boolean) => void }} props */
function SignIn({ refusal, onToken }) {
  const submit = withFields(({ token, stay }) => onToken(token.trim(), Boolean(stay)));
  return html`<main class="sign-in"><form class="panel stack" onSubmit=${submit}>
    <h1 class="row"><span class="gold"><${Icon} name="eye" /></span> Referee console</h1>
    <label class="field">Auditor's token
      <input name="token" type="password" required autofocus pattern=" *[!-~]+ *" title="The token, and nothing else" />
    </label>
    <label class="row"><input name="stay" type="checkbox" /> Stay signed in on this device</label>
    ${refusal && html`<p class="bad" role="alert">${sentence(refusal)}</p>`}
    <button class="primary">Sign in</button>
    <p class="small muted">Moderators and admins sign in here too. The operator issues a token with <code>referee auditors add NAME</code>.</p>
  </form></main>`;
}

/** @param {{ api: ConsoleApi, place: Place, onSignOut: () => void }} props */
function Console({ api, place, onSignOut }) {
  const route = routeOf(place);
  const key = [route.name, place.dispute, place.match, place.battle, route.screen === PlayerScreen && place.player].join();
  useLayoutEffect(() => {
    scrollTo(0, 0);
    document.querySelector("main")?.focus({ preventScroll: true });
  }, [key]);
  return html`<header class="masthead row">
      <b class="row"><span class="gold"><${Icon} name="eye" /></span> Referee console</b>
      <nav class="tabs grow" aria-label="Sections">
        ${SECTIONS.map(({ name, role, home }) => api.may(role) && html`<a href=${linkTo(home)} aria-current=${name === route.name}>${name}</a>`)}
      </nav>
      <span class="muted clip who"><bdi>${api.me.name}</bdi>, ${api.me.role}</span>
      <button class="quiet" onClick=${onSignOut}>Sign out</button>
    </header>
    <main class="sheet stack" tabindex="-1" key=${key}>
      ${api.may(route.role)
        ? html`<${route.screen} api=${api} place=${place} />`
        : html`<p class="empty" role="alert">This page needs the role ${route.role}, and yours is ${api.me.role}.</p>`}
    </main>`;
}

/** A token in the address signs in. */
function visit() {
  const { place, token } = readAddress();
  if (token) signIn(token, false);
  return { place, token: storedToken(), refusal: "" };
}

function App() {
  const [{ place, token, refusal }, setState] = useState(visit);
  const update = (refusal = "") => setState((now) => ({ ...now, token: storedToken(), refusal }));
  useLayoutEffect(() => {
    addEventListener("hashchange", () => setState(visit()));
    addEventListener("storage", () => setState((now) => ({ ...now, token: storedToken() })));
  }, []);
  const api = useMemo(() => token && new ConsoleApi(token, (reason) => (forgetToken(token), update(reason))), [token]);
  if (!api) {
    const enter = (/** @type {string} */ given, /** @type {boolean} */ stay) => (signIn(given, stay), update());
    return html`<${SignIn} refusal=${refusal} onToken=${enter} />`;
  }
  return html`<${Loaded} key=${token} load=${api.introduce} keys=${[api]}
    show=${() => html`<${Console} api=${api} place=${place} onSignOut=${() => (signOut(), update())} />`} />`;
}

render(html`<${App} />`, /** @type {HTMLElement} */ (document.getElementById("app")));
