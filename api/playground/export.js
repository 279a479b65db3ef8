/** The download. It is rendered whenever editing pauses, so that its size is known beforehand. */

import { find, make, titled } from "./dom.js";
import { adoptTargetCanvas } from "./preview.js";
import { report } from "./problems.js";
import { emit, exportedRequest, on, state } from "./store.js";
import { renderExact } from "./uploads.js";

const PAUSE_MILLISECONDS = 400;

const menu = find("select", "format");
const downloadButton = find("button", "download");

/** Holds the last download, which a browser may still be reading after the click. */
const link = make("a");

/** @type {import("./api.js").Catalogue} */
let catalogue;
let timer = 0;
let call = new AbortController();

/** @type {Promise<import("./api.js").Result | undefined> | undefined} for the request as it now stands */
let rendering;

export function exportFileName() {
  const { format, target, effect } = state.request;
  const name = format ?? catalogue.targets.find((entry) => entry.name === target)?.defaults.format;
  const { extension } = catalogue.formats.find((entry) => entry.name === name) ?? catalogue.formats[0];
  return `${effect.type === "none" ? "picture" : effect.type}.${extension}`;
}

/** @param {number} bytes */
function sizeInWords(bytes) {
  if (bytes < 1000) return `${bytes} bytes`;
  return bytes < 999500 ? `${Math.round(bytes / 1000)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;
}

/** @param {import("./api.js").Result} result */
function factsOf({ width, height, frames, adjusted }) {
  return [width && `${width} × ${height}`, frames > 1 && `${frames} frames`, adjusted && `adjusted: ${adjusted}`]
    .filter(Boolean).join(" · ");
}

/** @param {string} facts */
function showFacts(facts, size = "") {
  find("p", "result").textContent = facts;
  find("span", "result-size").textContent = size;
}

async function renderExport() {
  const request = exportedRequest();
  const { signal } = call;
  try {
    const result = await renderExact(request, signal);
    showFacts(factsOf(result), sizeInWords(result.blob.size));
    if (request.target) adoptTargetCanvas({ target: request.target, width: result.width, height: result.height });
    return result;
  } catch (error) {
    if (signal.aborted) return undefined;
    rendering = undefined;
    showFacts("");
    report("export", error);
    return undefined;
  }
}

function schedule() {
  clearTimeout(timer);
  call.abort();
  call = new AbortController();
  rendering = undefined;
  report("export");
  showFacts(state.valid ? "Rendering…" : "");
  downloadButton.disabled = !state.valid;
  if (state.valid) timer = setTimeout(() => (rendering ??= renderExport()), PAUSE_MILLISECONDS);
}

async function download() {
  const result = await (rendering ??= renderExport());
  if (!result) return;
  URL.revokeObjectURL(link.href);
  Object.assign(link, { href: URL.createObjectURL(result.blob), download: exportFileName() }).click();
}

/**
 * @param {string} label
 * @param {string} kind
 * @param {import("./api.js").Entry[]} entries
 * @param {(name: string) => string} caption
 */
function menuGroup(label, kind, entries, caption) {
  const options = entries.map(({ name, help }) =>
    make("option", { value: `${kind}:${name}`, title: help }, caption(name)));
  return make("optgroup", { label }, ...options);
}

function chooseFormat() {
  const [kind, name] = menu.value.split(":");
  state.still = kind === "still";
  state.request.format = kind === "target" ? undefined : name;
  state.request.target = kind === "target" ? name : undefined;
  emit("edit");
}

/** @param {import("./api.js").Catalogue} offered */
export function startExport(offered) {
  catalogue = offered;
  const stills = catalogue.formats.filter((format) => format.still);
  const animations = catalogue.formats.filter((format) => format.animation);
  menu.append(
    menuGroup("This frame", "still", stills, (name) => `${name.toUpperCase()}, this frame`),
    menuGroup("Animation", "animation", animations, (name) => `${name.toUpperCase()} animation`),
    menuGroup("Made to fit", "target", catalogue.targets, titled));
  menu.addEventListener("change", chooseFormat);
  downloadButton.addEventListener("click", download);
  on("edit", schedule);
  on("checked", () => downloadButton.disabled === state.valid && schedule());
  on("seek", () => state.still && schedule());
}
