// The card that explains whatever is pointed at, with what can be done to it.
import { enemyLook, tierColour } from "../shared/art.js";
import { compact, words } from "../shared/format.js";
import { Emphasis, EnemyIcon, Facts, Icon } from "../shared/ui.js";
import { html } from "../vendor/preact.js";
import { TurnButtons } from "./board.js";
import { canAct, cast, dispose, heldPiece, isSame, letGo, ownPiece, put, shownFocus } from "./handling.js";
import { BondTags, Token, lookOf, ownLook, ownPieces, switchedOff } from "./pieces.js";
import { take } from "./shop.js";
import { wareAt } from "./state.js";
import { Caveats, Talents, modulesOf, passage } from "./texts.js";

/** @import { Game } from "./game.js" */
/** @import { Look } from "./pieces.js" */

/** @type {[keyof Wire.Stats, string][]} */
const STATS = [
  ["health", "Health"],
  ["attack", "Attack"],
  ["defence", "Defence"],
  ["resist", "Resist"],
  ["block", "Block"],
  ["cost", "Cost"],
];

/** Stats that bonds and items change are coloured. @param {{ sheet: Wire.UnitSheet }} props */
export function SheetFacts({ sheet: { base, deployed } }) {
  const rows = STATS.map(([stat, label]) => {
    const [plain, actual] = [base[stat] ?? 0, (deployed ?? base)[stat] ?? 0];
    return [label, compact(actual), actual > plain ? "good" : actual < plain ? "bad" : ""];
  });
  return html`<${Facts} rows=${rows} />`;
}

/** @param {{ offsets: [number, number][] }} props */
export function RangePicture({ offsets }) {
  const [xs, ys] = [offsets.map(([, column]) => column), offsets.map(([row]) => -row)];
  const [left, top] = [Math.min(...xs), Math.min(...ys)];
  const box = [left, top, Math.max(Math.max(...xs) - left + 1, 3), Math.max(Math.max(...ys) - top + 1, 1)];
  return html`<svg class="range" viewBox=${box.join(" ")} role="img" aria-label="Range">
    ${offsets.map(([row, column]) => html`<rect x=${column} y=${-row} width="0.85" height="0.85" rx="0.15" class=${row || column ? "" : "own"} />`)}
  </svg>`;
}

/** @param {{ look: Look, piece?: Partial<Wire.PieceView>, sheet?: Wire.UnitSheet }} props */
export const Heading = ({ look, piece, sheet }) =>
  html`<header class="row heading">
    <${Token} look=${look} piece=${{ kind: piece?.kind, elite: piece?.elite }} />
    <div class="grow">
      <h2>${look.name}</h2>
      <p class="small" style=${{ color: tierColour(look.tier) }}>
        ${look.role === "summon" ? "Summon" : `${piece?.elite ? "Elite, tier" : "Tier"} ${look.tier} ${look.role}`}
      </p>
    </div>
    ${sheet && html`<${RangePicture} offsets=${sheet.ranges.right} />`}
  </header>`;

/** @param {Wire.Pack} pack @param {{ id: string, elite?: boolean }} piece */
export function itemText(pack, { id, elite }) {
  const item = pack.items?.[id];
  return (elite && item?.eliteText) || item?.text || "";
}

/** @param {{ game: Game, piece: Partial<Wire.PieceView> & { kind: Wire.PieceKind, id: string }, look: Look, children?: unknown }} props */
function PieceCard({ game: { pack, state }, piece, look, children }) {
  const isOwn = (/** @type {Wire.UnitSheet} */ { uid, id }) =>
    piece.uid ? uid === piece.uid : uid === null && id === piece.id;
  const sheet = piece.kind === "item" ? undefined : state.stats?.units.find(isOwn);
  const { fighter } = look;
  const grower = state.loadout.picks?.[piece.id]?.candidate ?? piece.id;
  const trait = pack.operators[piece.id]?.trait;
  const module = typeof sheet?.module === "number" ? modulesOf(look)[sheet.module] : undefined;
  const entry =
    piece.kind === "item" ? pack.items?.[piece.id] : piece.kind === "summon" ? pack.summons?.[piece.id] : undefined;
  const text =
    piece.kind === "item" ? itemText(pack, piece) : piece.kind === "summon" && pack.summons?.[piece.id]?.text;
  return html`<${Heading} look=${look} piece=${piece} sheet=${sheet} />
    ${children}
    <${BondTags} pack=${pack} ids=${[...look.bonds, ...(piece.grantedBonds ?? [])]} owned=${state.me?.bonds} out=${switchedOff(state.match)} />
    ${text && html`<p><${Emphasis} text=${text} /></p>`}
    <${Caveats} entry=${entry} />
    ${piece.ranges && html`<p class="small muted">Arts left this round: ${state.me?.artsLeft}</p>`}
    ${piece.dueRound && html`<p class="small bad">Lost when round ${piece.dueRound}'s battle begins, unless you make room.</p>`}
    ${sheet && html`<${SheetFacts} sheet=${sheet} />`}
    ${sheet && passage("Skill", ((piece.elite && fighter?.eliteForm) || fighter)?.skills[sheet.skill ?? 0])}
    <${Talents} fighter=${fighter} elite=${piece.elite} module=${module} potential=${state.scouting ? null : state.loadout.ops?.[grower]?.potential} />
    ${passage("Module", module)}
    ${fighter && passage("Trait", trait && { ...trait, text: (piece.elite && trait.eliteText) || trait.text })}
    ${piece.items?.map((item) => passage(lookOf(pack, item).name + (item.elite ? " ★" : ""), { text: itemText(pack, item), differs: pack.items?.[item.id]?.differs }))}`;
}

/** @param {{ game: Game, piece: Wire.PieceView }} props */
function PieceActions({ game, piece }) {
  const other = ownPiece(game, game.state.previous);
  const [mover, stander] = piece.tile ? [other, piece] : [piece, other];
  const canSwap = other && other !== piece && mover && mover.kind !== "item" && stander?.tile;
  const facing = game.state.aim?.facing ?? piece.facing;
  return html`<div class="row wrap actions">
    ${facing && html`<${TurnButtons} game=${game} facing=${facing} />`}
    ${piece.ranges && html`<button class="primary" disabled=${!game.state.aim} onClick=${() => cast(game)}>Cast</button>`}
    ${piece.tile && html`<button onClick=${async () => (await game.ask({ t: "g.move", uid: piece.uid, to: { area: "hand" } })) && letGo(game)}>Withdraw</button>`}
    ${piece.kind !== "summon" && html`<button class="danger" onClick=${() => dispose(game, piece)}>${piece.kind === "item" ? "Destroy" : "Sell"}</button>`}
    ${canSwap && html`<button onClick=${() => put(game, mover, { tile: stander.tile ?? undefined })}>Swap with ${ownLook(game, other).name}</button>`}
  </div>`;
}

/** @param {{ game: Game, id: string }} props */
export function BondCard({ game: { pack, state }, id }) {
  const bond = pack.bonds[id];
  const owned = new Set(state.me ? ownPieces(state.me).map((piece) => piece.id) : []);
  const members = Object.entries(pack.operators)
    .filter(([key, { bonds, hidden }]) => bonds.includes(id) && !hidden && !state.match?.bannedOperators.includes(key))
    .sort(([, one], [, other]) => one.tier - other.tier);
  return html`<h2>${bond.name}</h2>
    <p class="small muted">${bond.core ? "Core bond" : "Add-on bond"}, at ${bond.thresholds.join(" and ")}</p>
    ${switchedOff(state.match).includes(id) && html`<p class="small bad">Switched off in this match: it cannot become active.</p>`}
    <p class="small"><${Emphasis} text=${bond.text} /></p>
    <${Caveats} entry=${{ differs: bond.differs }} />
    <p class="tags">${members.map(
      ([key, { name, tier }]) =>
        html`<span style=${{ color: tierColour(tier) }}>${owned.has(key) && "✓ "}${name}</span>`,
    )}</p>`;
}

/** @param {{ enemy: Wire.Enemy }} props */
export const EnemyCard = ({ enemy }) =>
  html`<header class="row heading">
      <${EnemyIcon} enemy=${enemy} />
      <div><h2>${enemy.name}</h2>
        <p class="small muted">${[enemyLook(enemy).name, enemy.rank === "elite" && words(enemy.rank), enemy.flying && "Flies"].filter(Boolean).join(" · ")}</p>
      </div>
    </header>
    ${enemy.text && html`<p><${Emphasis} text=${enemy.text} /></p>`}
    <${Caveats} entry=${enemy} />`;

/** Null if what was pointed at is gone. @param {Game} game */
export function detailsOf(game) {
  const { selected, me, scouting, scouted } = game.state;
  const focus = shownFocus(game);
  if (!focus) return null;
  if (focus.bond) return html`<${BondCard} game=${game} id=${focus.bond} />`;
  if (focus.enemy) return html`<${EnemyCard} enemy=${game.pack.enemies[focus.enemy]} />`;
  const theirs = scouting || !me?.alive ? scouted?.units.find(({ uid }) => uid === focus.uid) : undefined;
  if (theirs)
    return html`<${PieceCard} game=${game} piece=${theirs} look=${lookOf(game.pack, theirs, scouted?.fighters[theirs.id])} />`;
  const slot = wareAt(me, focus);
  const piece = ownPiece(game, focus.uid) ?? (slot?.sold ? undefined : slot);
  if (!piece) return null;
  return html`<${PieceCard} game=${game} piece=${piece} look=${ownLook(game, piece)}>
    ${piece === heldPiece(game) && html`<${PieceActions} game=${game} piece=${piece} />`}
    ${
      slot &&
      isSame(selected, focus) &&
      canAct(game) &&
      html`<button class="primary" onClick=${() => take(game, focus)}>
      ${focus.slot === undefined ? "Take" : html`Buy <${Icon} name="coin" />${slot.price}`}
    </button>`
    }
  <//>`;
}
