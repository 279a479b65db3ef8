/** Choosing the picture: a sample, or a file that is picked, dropped or pasted. */

import { find, icon, titled } from "./dom.js";
import { emit, on, setValue, state } from "./store.js";
import { makeTile } from "./tile.js";
import { fileOf, renderDraft, upload, uploadInput } from "./uploads.js";

const PLAIN_SIDE = 768;

/** A source no larger than this is taken for pixel art, and enlarged by a whole factor to about 512. */
const SPRITE_SIDE = 128;
const ENLARGED_SIDE = 512;

/** The last picture chosen. It outlasts an effect that does without one. */
export const picture = {
  source: "",
  /** @type {File | undefined} */
  file: undefined,
  /** @type {Promise<import("./api.js").Result | undefined>} without an effect; undefined if it is faulty */
  plain: Promise.resolve(undefined),
};

/** @param {import("./api.js").Result | undefined} plain */
function suitPixelArt(plain) {
  const side = plain ? Math.max(plain.width, plain.height) : Infinity;
  const width = plain && side <= SPRITE_SIDE ? plain.width * Math.floor(ENLARGED_SIDE / side) : 0;
  if (width === state.spriteWidth) return;
  state.spriteWidth = width;
  emit("edit");
}

/** @returns {boolean} whether the request names a new picture */
function notePicture() {
  const source = state.request.source;
  if (!source || (source === picture.source && fileOf(source) === picture.file)) return false;
  const plain = renderDraft({ source, width: PLAIN_SIDE, height: PLAIN_SIDE, fit: "inside" }).catch(() => undefined);
  Object.assign(picture, { source, file: fileOf(source), plain });
  plain.then((result) => plain === picture.plain && suitPixelArt(result));
  return true;
}

function acceptDrops() {
  const veil = find("div", "drop");
  document.addEventListener("dragover", (event) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    veil.hidden = false;
  });
  document.addEventListener("dragleave", (event) => (veil.hidden ||= !event.relatedTarget));
  document.addEventListener("drop", (event) => {
    veil.hidden = true;
    if (!event.dataTransfer?.files[0]) return;
    event.preventDefault();
    upload(["source"], event.dataTransfer.files[0]);
  });
}

function acceptPastes() {
  document.addEventListener("paste", ({ clipboardData }) => {
    const text = clipboardData?.getData("text").trim() ?? "";
    const typing = document.activeElement?.matches("textarea, input:not([type=range])");
    if (clipboardData?.files[0]) upload(["source"], clipboardData.files[0]);
    else if (!typing && /^https?:\/\//.test(text)) setValue(["source"], text);
  });
}

/**
 * @param {import("./api.js").Catalogue} catalogue
 * @param {() => void} onNewPicture
 */
export function startSource({ samples, effects }, onNewPicture) {
  const input = uploadInput(["source"]);
  const own = makeTile("Yours", "Choose a file", () => input.click());
  own.element.classList.add("upload");
  own.thumb.prepend(icon("upload"));
  const tiles = samples.map(({ name, source }) => makeTile(titled(name), source, () => setValue(["source"], source)));
  find("div", "source-tiles").append(own.element, ...tiles.map((tile) => tile.element), input);
  samples.forEach(({ source }, index) => tiles[index].draw({ source }));

  const remove = find("button", "source-remove");
  remove.addEventListener("click", () => setValue(["source"], undefined));
  acceptDrops();
  acceptPastes();

  on("edit", () => {
    const { source, effect } = state.request;
    const isOwn = Boolean(source) && !samples.some((sample) => sample.source === source);
    const optional = !effects.find(({ name }) => name === effect?.type)?.needs_source;
    samples.forEach((sample, index) => tiles[index].press(sample.source === source));
    own.press(isOwn);
    remove.hidden = !source || !optional;
    const hint = optional ? "Optional for this effect." : "Or drop or paste a picture anywhere.";
    find("p", "source-note").textContent = isOwn ? fileOf(source)?.name ?? source : hint;
    if (!notePicture()) return;
    if (isOwn) own.draw({ source });
    onNewPicture();
  });
}
