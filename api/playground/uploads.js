/** The user's own files. A request names each as `part:NAME`. */

import { render } from "./api.js";
import { make } from "./dom.js";
import { setValue } from "./store.js";

/** Previews send their pictures with every frame, so a file above this size is sent as a reduced copy. */
const LARGE_FILE_BYTES = 1 << 20;
const REDUCED = { width: 1280, height: 1280, fit: "inside", format: "webp", quality: 92 };

/** @typedef {{part: string, file: File, reduced: Promise<Blob>}} Upload */

/** @type {Map<string, Upload>} by the name that a request gives it */
const uploads = new Map();

/**
 * A file that cannot be reduced goes as it is, and any fault in it is then reported at its field.
 * @param {File} file
 * @returns {Promise<Blob>}
 */
async function reduce(file) {
  if (file.size <= LARGE_FILE_BYTES) return file;
  const copy = await render(REDUCED, [["source", file]]).then((result) => result.blob, () => file);
  return copy.size < file.size ? copy : file;
}

/**
 * Sets a picture field to a file.
 * @param {import("./store.js").Path} path
 * @param {File} file
 */
export function upload(path, file) {
  const part = String(path.at(-1));
  uploads.set(`part:${part}`, { part, file, reduced: reduce(file) });
  setValue(path, `part:${part}`);
}

/**
 * A hidden file input that sets a picture field. Click it to open the system's chooser.
 * @param {import("./store.js").Path} path
 */
export function uploadInput(path) {
  const input = make("input", { type: "file", accept: "image/*,.heic,.heif,.avif", hidden: "" });
  input.addEventListener("change", () => {
    if (input.files?.[0]) upload(path, input.files[0]);
    input.value = "";
  });
  return input;
}

/** @param {string} picture */
export function fileOf(picture) {
  return uploads.get(picture)?.file;
}

/** @param {import("./api.js").Request} request */
export function uploadsIn(request) {
  const text = JSON.stringify(request);
  return [...uploads].filter(([picture]) => text.includes(JSON.stringify(picture))).map(([, entry]) => entry);
}

/**
 * Renders with the files as they were given.
 * @param {import("./api.js").Request} request
 * @param {AbortSignal} signal
 */
export function renderExact(request, signal) {
  return render(request, uploadsIn(request).map(({ part, file }) => [part, file]), signal);
}

/**
 * Renders with reduced copies of large files.
 * @param {import("./api.js").Request} request
 * @param {AbortSignal} [signal]
 */
export async function renderDraft(request, signal) {
  /** @type {[string, Blob][]} */
  const parts = [];
  for (const { part, reduced } of uploadsIn(request)) parts.push([part, await reduced]);
  return render(request, parts, signal);
}
