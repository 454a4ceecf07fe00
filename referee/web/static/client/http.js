// The server's files and its HTTP API.

const ANSWER_MS = 60_000; // for the headers: an audit may wait its turn

export class ApiError extends Error {
  /** @param {number} status 0 if no answer came @param {string} message @param {string} [code] */
  constructor(status, message, code) {
    super(message);
    this.status = status;
    this.code = code;
  }

  /** Whether the same request may work a little later. */
  get isPassing() {
    return !this.status || this.status > 500;
  }
}

/** @returns {never} */
function unreachable() {
  throw new ApiError(0, "the server cannot be reached");
}

export class Api {
  #root;

  /** @param {string | URL} url of the server, with the sub-path that a proxy gives it */
  constructor(url) {
    this.#root = String(url).replace(/\/*$/, "");
  }

  /** @param {string} path from "/" */
  addressOf(path) {
    return this.#root + path;
  }

  /** A GET, or with a body a POST. @param {string} path @param {string} [token] @param {object} [body] @param {string} [method] */
  async call(path, token, body, method = body ? "POST" : "GET") {
    const waiting = new AbortController();
    const timer = setTimeout(() => waiting.abort(), ANSWER_MS);
    const response = await fetch(this.addressOf(path), {
      method,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      body: body && JSON.stringify(body),
      signal: waiting.signal,
    })
      .catch(unreachable)
      .finally(() => clearTimeout(timer));
    if (response.ok) return response;
    const refusal = await response.json().catch(() => ({}));
    throw new ApiError(response.status, refusal.msg ?? `the server answered ${response.status}`, refusal.code);
  }

  /** @param {string} path @param {string} [token] @param {object} [body] @param {string} [method] @returns {Promise<any>} */
  async json(path, token, body, method) {
    return JSON.parse(await (await this.call(path, token, body, method)).text().catch(unreachable));
  }

  /** @param {string} path @param {string} [token] */
  async bytes(path, token) {
    return new Uint8Array(await (await this.call(path, token)).arrayBuffer().catch(unreachable));
  }
}
