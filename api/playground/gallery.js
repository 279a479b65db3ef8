/** Effects and their presets, as thumbnails of the chosen picture. */

import { find, prose, titled } from "./dom.js";
import { picture } from "./source.js";
import { emit, on, state, valueAt } from "./store.js";
import { makeTile } from "./tile.js";
import { closeTool } from "./tool.js";

/** @typedef {{effect: import("./api.js").Effect, choice: Record<string, string>, tile: ReturnType<makeTile>}} Entry */

/** @type {Entry[]} */
let effectEntries = [];
/** @type {Entry[]} */
let presetEntries = [];

/** @param {Entry} entry */
function draw({ effect, choice, tile }) {
  tile.draw({ source: effect.needs_source ? picture.source : undefined, effect: choice });
}

export function redrawGallery() {
  [...effectEntries, ...presetEntries].filter(({ effect }) => effect.needs_source).forEach(draw);
}

/**
 * @param {import("./api.js").Effect} effect
 * @param {Record<string, string>} choice
 * @param {import("./api.js").Entry} about
 * @returns {Entry}
 */
function makeEntry(effect, choice, { name, help }) {
  return { effect, choice, tile: makeTile(titled(name), help, () => chooseEffect(effect, choice)) };
}

/** @param {import("./api.js").Effect} effect */
function showPresets(effect) {
  find("h2", "effect-name").textContent = titled(effect.name);
  find("p", "effect-help").replaceChildren(...prose(effect.help));
  presetEntries = effect.presets.map((preset) => makeEntry(effect, preset.effect, preset));
  find("section", "preset-section").hidden = presetEntries.length === 0;
  find("div", "presets").replaceChildren(...presetEntries.map(({ tile }) => tile.element));
  presetEntries.forEach(draw);
}

/**
 * Starts afresh from an effect or preset, keeping the picture, canvas and timing.
 * @param {import("./api.js").Effect} effect
 * @param {Record<string, string>} choice
 */
export function chooseEffect(effect, choice = { type: effect.name }) {
  closeTool();
  if (state.request.effect?.type !== effect.name) {
    state.progress = effect.default_at;
    state.request.source = effect.needs_source ? picture.source : undefined;
    showPresets(effect);
  }
  state.request.effect = { ...choice };
  emit("edit");
}

/** @param {import("./api.js").Effect[]} effects */
export function startGallery(effects) {
  effectEntries = effects.map((effect) => makeEntry(effect, { type: effect.name }, effect));
  find("div", "effects").append(...effectEntries.map(({ tile }) => tile.element));
  effectEntries.forEach(draw);
  on("checked", () => {
    for (const { choice, tile } of [...effectEntries, ...presetEntries])
      tile.press(Object.entries(choice).every(([name, value]) => valueAt(["effect", name]) === value));
  });
}
