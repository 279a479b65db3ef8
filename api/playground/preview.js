/** The picture on the stage: a still while scrubbing, and an animation while playing. */

import { find, setSlider, showBlob } from "./dom.js";
import { latest } from "./latest.js";
import { report } from "./problems.js";
import { picture } from "./source.js";
import { emit, exportedRequest, on, state } from "./store.js";
import { renderDraft } from "./uploads.js";

/** The longer side, in pixels. */
const MOST_STILL_SIDE = 1024;
const ANIMATION_SIDE = 560;
const ANIMATION_QUALITY = 85;

/** An emoji blown up to the whole stage would only look blurred. */
const MOST_MAGNIFICATION = 2.5;

const stage = find("div", "stage");
const image = find("img", "preview");
const slider = find("input", "progress");
const playButton = find("button", "play");
const playhead = find("div", "playhead");

let playing = false;
let animationCall = new AbortController();

/** @type {import("./api.js").Effect[]} */
let effects = [];

/** @type {{target?: string, width?: number, height?: number}} */
let targetCanvas = {};

/**
 * A target settles the canvas on the server, so the preview learns it from the export.
 * @param {typeof targetCanvas} canvas
 */
export function adoptTargetCanvas(canvas) {
  const isNew = JSON.stringify(canvas) !== JSON.stringify(targetCanvas);
  targetCanvas = canvas;
  if (isNew) refresh();
}

/**
 * The request's own canvas, reduced to `side` if it is larger; with no size given, one that fills `side`.
 * @param {number} side
 */
async function canvasWithin(side) {
  const { target, effect } = state.request;
  const { width, height } = target && target === targetCanvas.target ? targetCanvas : exportedRequest();
  const followsSource = effects.find(({ name }) => name === effect.type)?.needs_source;
  const plain = followsSource ? await picture.plain : undefined;
  const aspect = plain ? plain.width / plain.height : 1;
  if (!width && !height) return aspect >= 1 ? { width: side } : { height: side };
  const scale = Math.min(1, side / Math.max(width ?? height * aspect, height ?? width / aspect));
  return { width: width && Math.ceil(width * scale), height: height && Math.ceil(height * scale) };
}

async function previewRequest() {
  const stageSide = Math.round(Math.max(stage.clientWidth, stage.clientHeight) * devicePixelRatio);
  const canvas = await canvasWithin(playing ? ANIMATION_SIDE : Math.min(stageSide, MOST_STILL_SIDE));
  const output = playing
    ? { format: "webp", quality: ANIMATION_QUALITY, plays: 0, at: undefined }
    : { format: "png", at: state.progress };
  return { ...exportedRequest(), target: undefined, max_bytes: undefined, ...canvas, ...output };
}

/** @param {number} frames 1 for a still */
function showTime(frames) {
  playhead.getAnimations().forEach((animation) => animation.cancel());
  if (!playing) return;
  // With no effect and no duration, the source keeps its own timing, which the reply does not tell.
  if (frames === 1 || (state.resolved.effect.type === "none" && !state.resolved.duration)) return;
  const seconds = frames / state.resolved.fps + 2 * state.resolved.hold;
  playhead.animate({ transform: ["scaleX(0)", "scaleX(1)"] }, { duration: seconds * 1000, iterations: Infinity });
  find("output", "progress-text").value = `${seconds.toFixed(1)} s`;
}

const redraw = latest(async () => {
  if (!state.valid) return;
  stage.setAttribute("aria-busy", "true");
  try {
    animationCall = new AbortController();
    const result = await renderDraft(await previewRequest(), playing ? animationCall.signal : undefined);
    await showBlob(image, result.blob);
    image.style.setProperty("--aspect", String(result.width / result.height));
    image.style.maxWidth = `${result.width * MOST_MAGNIFICATION}px`;
    image.hidden = false;
    showTime(result.frames);
    report("preview");
  } catch (error) {
    report("preview", error);
  }
  stage.setAttribute("aria-busy", "false");
});

/** A still that is under way is worth showing, but an animation would hold up the next one. */
function refresh() {
  animationCall.abort();
  setSlider(slider, state.progress);
  find("output", "progress-text").value = playing ? "" : `${Math.round(state.progress * 100)}%`;
  playButton.setAttribute("aria-pressed", String(playing));
  redraw();
}

/** @param {import("./api.js").Catalogue} catalogue */
export function startPreview(catalogue) {
  effects = catalogue.effects;
  slider.addEventListener("input", () => {
    playing = false;
    state.progress = slider.valueAsNumber;
    emit("seek");
  });
  playButton.addEventListener("click", () => {
    playing = !playing;
    refresh();
  });
  on("checked", refresh);
  on("seek", refresh);
}
