// Makes every check, off the page's thread: the file's kernel is a stranger's code, and may never return.
import { checkBattles } from "./battles.js";
import { checkDisputes, checkReceipts, checkSeal, headsOf } from "./chains.js";
import { readMatchFile } from "./file.js";
import { checkSeats, checkSeed, namesOf } from "./players.js";
import { checkPublication } from "./publication.js";

/** @import { Line } from "./file.js" */

/** False if it found a fault. @param {string} topic @param {() => Line | Line[] | Promise<Line[]>} work */
async function check(topic, work) {
  try {
    postMessage({ lines: [await work()].flat() });
    return true;
  } catch (error) {
    const { name, message } = /** @type {Error} */ (error);
    const text = name === "Error" && message.endsWith(".") ? message : `This part of the file is damaged (${message}).`;
    postMessage({ lines: [{ topic, state: "fault", text }] });
    return false;
  }
}

onmessage = async ({ data: { bytes, receipts } }) => {
  /** @type {any} */
  let file;
  /** @type {string[]} */
  let heads = [];
  let signed = new Set();
  const isWhole = await check("Record", async () => {
    file = await readMatchFile(bytes);
    heads = headsOf(file.manifest.match, file.log);
    const { mode, pack } = file.log[0].entry;
    postMessage({ match: { id: file.manifest.match, mode, pack, names: namesOf(file) } });
    return [checkSeal(file, heads)];
  });
  if (isWhole) {
    const fitsReceipts = await check("Receipts", () => checkReceipts(file, heads, receipts));
    const fitsPublicLog = await check("Public log", () => checkPublication(file, heads));
    // In a rewritten log the keys may not be the players', so what they signed can only show more faults.
    const keysHold = fitsReceipts && fitsPublicLog;
    await check("Seed", () => [checkSeed(file, heads)].filter(() => keysHold));
    await check("Moves", () => {
      const { lines, signedReports } = checkSeats(file);
      if (keysHold) signed = signedReports;
      return keysHold ? lines : [];
    });
    await check("Disputes", () => checkDisputes(file));
    await check("Battles", () => checkBattles(file, signed, () => postMessage({})));
  }
  postMessage({ isDone: true });
};
