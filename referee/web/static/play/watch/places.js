// The screens that have an address of their own: replays, records and profiles.
import { html, useEffect, useState } from "../../vendor/preact.js";
import { showAddress } from "../store.js";
import { ProfileScreen, RecordsScreen } from "./records.js";
import { ReplayScreen } from "./replay.js";

/** @import { Game } from "../game.js" */
/** What the address holds after its "#". @typedef {Record<string, string>} Place */

const KINDS = ["replay", "match", "records", "profile"];

/** @returns {Place | null} */
function currentPlace() {
  const place = Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
  return KINDS.some((kind) => kind in place) ? place : null;
}

export function usePlace() {
  const [place, setPlace] = useState(currentPlace);
  useEffect(() => {
    const follow = () => (showAddress(location.href), setPlace(currentPlace()));
    addEventListener("hashchange", follow);
    return () => removeEventListener("hashchange", follow);
  }, []);
  return place;
}

/** @param {{ game: Game, place: Place }} props */
export function PlaceScreen({ game, place }) {
  const Screen = "records" in place ? RecordsScreen : "profile" in place ? ProfileScreen : ReplayScreen;
  const isPlaying = game.state.room?.matchId;
  return html`<main class="stack place">
    <nav class="row wrap">
      <a class="button ${isPlaying ? "gold" : ""}" href="#">${isPlaying ? "Your match is running: back to it" : game.token ? "Back to the game" : "Play Stronghold"}</a>
      <span class="grow" />
      ${!("records" in place) && html`<a href="#records">Records</a>`}
      ${game.token && place.profile !== "" && html`<a href="#profile">Your profile</a>`}
    </nav>
    <${Screen} key=${location.hash} game=${game} place=${place} />
  </main>`;
}
