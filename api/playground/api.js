/** Calls to the server. Paths are relative, so the playground also works under a proxy's prefix. */

import { askForToken, currentToken } from "./token.js";

/**
 * @typedef {Record<string, any>} Request
 * @typedef {{name: string, help: string}} Entry
 * @typedef {Entry & {effect: Record<string, string>}} Preset
 * @typedef {Entry & {needs_source: boolean, has_mesh: boolean, default_at: number, presets: Preset[]}} Effect
 * @typedef {Entry & {extension: string, still: boolean, animation: boolean}} Format
 * @typedef {object} Catalogue
 * @property {Effect[]} effects
 * @property {Format[]} formats
 * @property {(Entry & {defaults: Request})[]} targets
 * @property {{name: string, source: string}[]} samples
 * @typedef {{blob: Blob, width: number, height: number, frames: number, adjusted: string | null}} Result
 */

/** A failure that the user is told about. */
export class Problem extends Error {
  /** @param {string} detail */
  constructor(detail, pointer = "") {
    super(detail);
    this.pointer = pointer;
  }
}

/** @param {Response} response */
async function problemIn(response) {
  const body = await response.json().catch(() => ({}));
  return new Problem(body.detail ?? `The server answered with status ${response.status}.`, body.pointer);
}

/**
 * @param {string} path
 * @param {RequestInit} options
 * @returns {Promise<Response>}
 */
async function call(path, options = {}) {
  const token = currentToken();
  const response = await fetch(path, { ...options, headers: token ? { Authorization: `Bearer ${token}` } : {} });
  if (response.status === 401) {
    if (token === currentToken()) await askForToken();
    return call(path, options);
  }
  if (!response.ok) throw await problemIn(response);
  return response;
}

/** @param {string} path */
export async function getJson(path) {
  return (await call(path)).json();
}

/**
 * @param {Request} request
 * @returns {Promise<Request>} the request with its defaults filled in
 */
export async function validate(request) {
  return (await call("v1/validate", { method: "POST", body: JSON.stringify(request) })).json();
}

/**
 * @param {Request} request
 * @param {[string, Blob][]} parts
 * @param {AbortSignal} [signal]
 * @returns {Promise<Result>}
 */
export async function render(request, parts, signal) {
  const body = new FormData();
  body.append("request", JSON.stringify(request));
  for (const [name, blob] of parts) body.append(name, blob, name);
  const response = await call("v1/render", { method: "POST", body, signal });
  return {
    blob: await response.blob(),
    width: Number(response.headers.get("X-Result-Width")),
    height: Number(response.headers.get("X-Result-Height")),
    frames: Number(response.headers.get("X-Result-Frames")),
    adjusted: response.headers.get("X-Fxd-Adjusted"),
  };
}
