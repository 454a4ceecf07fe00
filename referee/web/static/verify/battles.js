// Runs each battle again on the file's own kernel, and holds its outcome and accusations against that.
import { Battle, kernelFrom } from "../client/kernel.js";
import { need } from "./chains.js";
import { inflate } from "./file.js";
import { namesOf } from "./players.js";

/** @import { Line, LogRecord } from "./file.js" */

const CUT = 3; // of a result's `ending`
const LAST_TICK = 2 ** 31 - 1;
const MOST_RECORD_BYTES = 8 << 20;
const MOST_PAGES = 4096; // of WebAssembly memory
const NOT_COUNTERS = ["t", "battleId", "epoch", "simId", "tick", "digest", "signature"];

/** A log leaves out keys that have their default value. @param {any} logged @param {any} actual @returns {boolean} */
function agrees(logged, actual) {
  if (typeof logged !== "object" || !actual) return logged === actual;
  return logged.length === actual.length && Object.keys(logged).every((key) => agrees(logged[key], actual[key]));
}

/** A false report may name any tick of 64 bits, and the kernel takes 32. @param {number | bigint} tick */
const reachable = (tick) => Math.max(0, Math.min(Number(tick), LAST_TICK));

/** @param {Battle} battle @param {any} result @param {boolean} mayBeCut */
function endsAs(battle, result, mayBeCut) {
  battle.restart();
  if (mayBeCut && result.ending === CUT) battle.cutAt(reachable(result.tick));
  else battle.runTo(LAST_TICK);
  return agrees(result, battle.report());
}

/** @param {Battle} battle @param {any} report @param {boolean} mayBeCut */
function isTrue(battle, report, mayBeCut) {
  if (report.result)
    return endsAs(battle, report.result, mayBeCut) && battle.tick === report.tick && battle.checkpoint.digest === report.digest;
  battle.restart();
  battle.runTo(reachable(report.tick));
  const { digest, report: actual } = battle.checkpoint;
  const counters = Object.fromEntries(Object.entries(report).filter(([key]) => !NOT_COUNTERS.includes(key)));
  return actual.tick === report.tick && digest === report.digest && agrees(counters, actual.counters);
}

/** `onBattle` is told before each run. @param {any} file @param {Set<number>} signedReports @param {() => void} onBattle */
export async function checkBattles(file, signedReports, onBattle) {
  const [header, names] = [file.log[0].entry, namesOf(file)];
  const kernels = new Map();
  /** @type {Map<string, () => Promise<Battle>>} */
  const battles = new Map();
  /** @type {Line[]} */
  const accusations = [];
  /** @type {Map<string, { seq: number, report: any }>} */
  const failed = new Map();
  let [release, count, credited] = [header.release, 0, 0];
  /** @type {string[]} */
  let undecided = [];

  /** @param {string} id */
  const begun = (id) => {
    const begin = battles.get(id);
    need(begin, `Battle ${id} has no starting record.`);
    onBattle();
    return begin();
  };

  for (const { seq, kind, entry } of /** @type {LogRecord[]} */ (file.log)) {
    if (kind === "upgrade") release = entry;
    else if (kind === "state") undecided = [];
    else if (kind === "battle") {
      const { module, layout } = release;
      if (!kernels.has(module)) kernels.set(module, await kernelFrom(file.blobs[module].slice(), file.blobs[layout]));
      const kernel = kernels.get(module);
      need(kernel.layout.memoryPages <= MOST_PAGES, "The file's kernel asks for too much memory.");
      battles.set(entry.battle_id, async () => new Battle(kernel, await inflate(entry.state, MOST_RECORD_BYTES)));
      if (!undecided.includes(entry.battle_id)) undecided.push(entry.battle_id);
    } else if (kind === "outcome" && entry.results && header.format === 1 && header.verify === "bounds") credited++;
    else if (kind === "outcome") {
      // A field that the referee could not run has no record, and a result of tick 0 with no enemy.
      const results = (entry.results ?? [entry.result]).filter((/** @type {any} */ each) => each.tick || each.counters.total);
      for (const [index, result] of results.entries()) {
        const id = entry.battleId ?? undecided[index];
        need(endsAs(await begun(id), result, true), `Battle ${id} does not end as the log says.`);
        count++;
      }
    } else if (kind === "report" && entry.failed) failed.set(`${entry.report.battleId} ${entry.seat}`, { seq, ...entry });
    else if (kind === "verdict" && ["mismatch", "out_of_bounds"].includes(entry.verdict)) {
      const who = `${names[entry.seat]} in round ${entry.round}`;
      const grounds = failed.get(`${entry.battleId} ${entry.seat}`);
      need(grounds, `${who} is accused with no report.`);
      const battle = await begun(entry.battleId);
      const isBaseless = entry.verdict === "mismatch" && isTrue(battle, grounds.report, false);
      need(!isBaseless, `${who} is accused of a report that is true.`);
      const isProven = signedReports.has(grounds.seq) && !isTrue(battle, grounds.report, true);
      const text = isProven ? `${who} signed a false report.` : `${who} is accused, but is not shown to have signed anything false.`;
      accusations.push({ topic: "Accusation", state: isProven ? "holds" : "word", text });
    }
  }
  const skipped = credited ? " A boss round that was credited from reports is not among them." : "";
  /** @type {Line} */
  const line = { topic: "Battles", state: "holds", text: `${count} battles were run again, and end as logged.${skipped}` };
  return [line, ...accusations];
}
