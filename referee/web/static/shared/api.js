// The API of the server that this page came from, and saving files.
import { Api } from "../client/http.js";

export { ApiError } from "../client/http.js";

/** A proxy may have put the site under a sub-path. */
export const api = new Api(new URL("../../..", import.meta.url));
export const addressOf = api.addressOf.bind(api);
export const call = api.call.bind(api);
export const json = api.json.bind(api);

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
