// The server's API, under the token of one auditor, moderator or admin.
import { loadKernel } from "../client/kernel.js";
import { openBattle } from "../replay/viewer.js";
import { ApiError, api, download, json } from "../shared/api.js";
import { queryOf } from "./place.js";
import { storedToken } from "./session.js";

const UNAUTHORIZED = 401;
const ROLES = ["auditor", "moderator", "admin"];

/** Such as path`audit/matches/${id}`. @param {TemplateStringsArray} parts @param {(string | number)[]} values */
export const path = (parts, ...values) => String.raw(parts, ...values.map(encodeURIComponent));

export class ConsoleApi {
  /** Whose token it is, once `introduce` has returned. @type {{ name: string, role: string }} */
  me = { name: "", role: "" };
  #token;
  #onRefused;
  /** The last of each kind, as an auditor looks at one match at a time.
   * @type {Map<string, { key: string, value: any }>} */
  #kept = new Map();

  /** @param {string} token @param {(reason: string) => void} onRefused told when the token is no good */
  constructor(token, onRefused) {
    this.#token = token;
    this.#onRefused = onRefused;
  }

  introduce = async () => (this.me = await this.get("audit/me"));

  /** @param {string} role */
  may = (role) => ROLES.indexOf(this.me.role) >= ROLES.indexOf(role);

  /** @param {string} route @param {Record<string, unknown>} query @returns {Promise<any>} */
  get = (route, query = {}) => this.#signed((token) => json(`/api/${route}?${queryOf(query)}`, token));

  /** @param {string} route @param {object} body @returns {Promise<any>} */
  post = (route, body) => this.#signed((token) => json(`/api/${route}`, token, body));

  /** @param {string} id @returns {Promise<Wire.MatchView>} */
  match = (id) => this.#keep("match", id, () => this.get(path`audit/matches/${id}`), (view) => view.receipt);

  /** The match as its log alone tells it, which comes sooner. @param {string} id @returns {Promise<Wire.MatchView>} */
  outline = (id) => this.#keep("outline", id, () => this.get(path`audit/matches/${id}`, { replay: false }), (view) => view.receipt);

  /** @param {string} match */
  saveExport = (match) => this.#signed((token) => download(path`/api/audit/matches/${match}/export`, token));

  /** A battle, ready to play on the kernel and pack that were stored with its match.
   * @param {string} match @param {string} id */
  async battle(match, id) {
    /** @type {Wire.BattleView} */
    const view = await this.get(path`audit/matches/${match}/battles/${id}`);
    const [module, layout] = [view.module, view.layout].map((hash) => path`/api/audit/files/${hash}`);
    const [kernel, pack] = await Promise.all([
      this.#keep("kernel", module + layout, () => this.#signed((token) => loadKernel(api, module, layout, token))),
      this.#keep("pack", view.pack, () => this.get(path`audit/files/${view.pack}`)),
    ]);
    return openBattle(view, kernel, pack);
  }

  /** @template T @param {(token: string) => Promise<T>} request */
  async #signed(request) {
    try {
      if (storedToken() !== this.#token) throw new ApiError(UNAUTHORIZED, "you have signed out in another tab");
      return await request(this.#token);
    } catch (error) {
      if (error instanceof ApiError && error.status === UNAUTHORIZED) this.#onRefused(error.message);
      throw error;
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
