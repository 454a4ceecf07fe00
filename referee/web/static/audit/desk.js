// The audit API, under one auditor's token.
import { loadKernel } from "../client/kernel.js";
import { Playback } from "../battle/playback.js";
import { ApiError, api, download, json } from "../shared/api.js";
import { queryOf } from "./place.js";

const UNAUTHORIZED = 401;

/** @param {string[]} parts */
const pathOf = (...parts) => `/api/audit/${parts.map(encodeURIComponent).join("/")}`;

export class Desk {
  #token;
  #onRefused;
  /** The last of each kind, as an auditor looks at one match at a time.
   * @type {Map<string, { key: string, value: any }>} */
  #kept = new Map();

  /** @param {string} token @param {(error: Error) => void} onRefused told when the token is no good */
  constructor(token, onRefused) {
    this.#token = token;
    this.#onRefused = onRefused;
  }

  /** @returns {Promise<{ name: string }>} */
  me = () => this.#ask(pathOf("me"));

  /** @param {string} name @returns {Promise<{ id: string, name: string, created: number }[]>} */
  players = (name) => this.#ask(`${pathOf("players")}?${queryOf({ name })}`);

  /** @param {Record<string, unknown>} query @returns {Promise<Wire.MatchLine[]>} */
  matches = (query) => this.#ask(`${pathOf("matches")}?${queryOf(query)}`);

  /** @param {string} id @returns {Promise<Wire.MatchView>} */
  match = (id) => this.#keep("match", id, () => this.#ask(pathOf("matches", id)), (view) => view.receipt);

  /** The match as its log alone tells it, which comes sooner. @param {string} id @returns {Promise<Wire.MatchView>} */
  outline = (id) => this.#keep("outline", id, () => this.#ask(`${pathOf("matches", id)}?replay=false`), (view) => view.receipt);

  /** @param {string} match @returns {Promise<Wire.Report>} */
  audit = (match) => this.#ask(pathOf("matches", match, "audit"));

  /** @param {string} match */
  saveExport = (match) => this.#watch(download(pathOf("matches", match, "export"), this.#token));

  /** @param {Record<string, unknown>} query @returns {Promise<Wire.Case[]>} */
  disputes = (query) => this.#ask(`${pathOf("disputes")}?${queryOf(query)}`);

  /** @param {string} id @returns {Promise<Wire.Case>} */
  dispute = (id) => this.#ask(pathOf("disputes", id));

  /** @param {string} id @param {object} judgement @returns {Promise<Wire.Case>} */
  rule = (id, judgement) => this.#ask(pathOf("disputes", id, "rulings"), judgement);

  /** A battle, ready to play on the kernel and pack that were stored with its match.
   * @param {string} match @param {string} id */
  async battle(match, id) {
    /** @type {Wire.BattleView} */
    const view = await this.#ask(pathOf("matches", match, "battles", id));
    const [module, layout] = [pathOf("files", view.module), pathOf("files", view.layout)];
    const [kernel, pack] = await Promise.all([
      this.#keep("kernel", module + layout, () => this.#watch(loadKernel(api, module, layout, this.#token))),
      this.#keep("pack", view.pack, () => this.#ask(pathOf("files", view.pack))),
    ]);
    const playback = await Playback.open(kernel, view.state, view.spec, pack);
    playback.end = view.result.tick;
    return { view, playback };
  }

  /** @param {string} path @param {object} [body] */
  #ask(path, body) {
    return this.#watch(json(path, this.#token, body));
  }

  /** @template T @param {Promise<T>} request */
  async #watch(request) {
    try {
      return await request;
    } catch (error) {
      if (error instanceof ApiError && error.status === UNAUTHORIZED) this.#onRefused(error);
      throw error instanceof TypeError ? new Error("the server cannot be reached") : error;
    }
  }

  /** @template T @param {string} kind @param {string} key @param {() => Promise<T>} load
   * @param {(value: T) => unknown} isFinal @returns {Promise<T>} */
  async #keep(kind, key, load, isFinal = () => true) {
    const kept = this.#kept.get(kind);
    if (kept?.key === key) return kept.value;
    const value = await load();
    if (isFinal(value)) this.#kept.set(kind, { key, value });
    return value;
  }
}
