// The server's HTTP API.

/** Where a path of the server is for this browser: a proxy may have put the site under a sub-path. @param {string} path */
export const addressOf = (path) => new URL(`../../..${path}`, import.meta.url).href;

export class ApiError extends Error {
  /** @param {number} status @param {string} message */
  constructor(status, message) {
    super(message);
    this.status = status;
  }
}

/** A GET, or with a body a POST. @param {string} path @param {string} [token] @param {object} [body] */
export async function call(path, token, body) {
  const response = await fetch(addressOf(path), {
    method: body ? "POST" : "GET",
    headers: token ? { authorization: `Bearer ${token}` } : {},
    body: body && JSON.stringify(body),
  });
  if (response.ok) return response;
  const refusal = await response.json().catch(() => ({}));
  throw new ApiError(response.status, refusal.msg ?? `the server answered ${response.status}`);
}

/** @param {string} path @param {string} [token] @param {object} [body] @returns {Promise<any>} */
export const json = async (path, token, body) => (await call(path, token, body)).json();

/** Hands the user a file. @param {Blob | string} content @param {string} name */
export function save(content, name) {
  const href = URL.createObjectURL(new Blob([content]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/** Saves a response under the name that the server gives it. @param {string} path @param {string} token */
export async function download(path, token) {
  const response = await call(path, token);
  const name = /filename="(.+)"/.exec(response.headers.get("content-disposition") ?? "")?.[1];
  save(await response.blob(), name ?? "download");
}
