/** Painting a picture parameter over the source: black strokes on white, kept in the request as a data URL. */

import { ARROWS, button, make, pointerShares, segments, setSlider, showBlob } from "./dom.js";
import { picture } from "./source.js";
import { setValue, valueAt } from "./store.js";
import { openTool } from "./tool.js";

/** Pixels along the longer side. The effects add their own fine detail, and the request stays short. */
const MASK_SIDE = 256;
const INK = "#5b3df5";

/** Shares of the picture. */
const KEY_STEP = 0.03;
const BRUSH = { min: "0.03", max: "0.5", step: "0.01", value: "0.18" };

/** @type {Map<string, HTMLCanvasElement>} the strokes behind the last painting, by its data URL */
const paintings = new Map();

/** @param {HTMLCanvasElement} canvas */
function contextOf(canvas) {
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
}

/**
 * The strokes in black on white.
 * @param {HTMLCanvasElement} strokes
 */
function flattened(strokes) {
  const sheet = make("canvas", { width: String(strokes.width), height: String(strokes.height) });
  const context = contextOf(sheet);
  context.drawImage(strokes, 0, 0);
  context.globalCompositeOperation = "source-in";
  context.fillRect(0, 0, sheet.width, sheet.height);
  context.globalCompositeOperation = "destination-over";
  context.fillStyle = "white";
  context.fillRect(0, 0, sheet.width, sheet.height);
  return sheet.toDataURL();
}

class Brush {
  ring = make("div", { class: "brush" });
  size = make("input", { type: "range", "aria-label": "Brush size", title: "Brush size", ...BRUSH });
  place = [0.5, 0.5];
  erases = false;

  /** @param {HTMLCanvasElement} canvas */
  constructor(canvas) {
    this.canvas = canvas;
    this.size.addEventListener("input", () => this.moveTo(this.place, false));
    this.moveTo(this.place, false);
  }

  /**
   * @param {number[]} place as shares of the picture
   * @param {boolean} paints
   */
  moveTo(place, paints) {
    const { width, height } = this.canvas;
    const diameter = this.size.valueAsNumber * Math.min(width, height);
    if (paints) {
      const context = contextOf(this.canvas);
      context.globalCompositeOperation = this.erases ? "destination-out" : "source-over";
      context.strokeStyle = INK;
      context.lineWidth = diameter;
      context.lineCap = "round";
      context.beginPath();
      context.moveTo(this.place[0] * width, this.place[1] * height);
      // A line of no length draws nothing, and a click should leave a dot.
      context.lineTo(place[0] * width + 0.01, place[1] * height);
      context.stroke();
    }
    this.place = place;
    setSlider(this.size);
    Object.assign(this.ring.style, {
      left: `${place[0] * 100}%`,
      top: `${place[1] * 100}%`,
      width: `${(diameter / width) * 100}%`,
    });
  }
}

/**
 * @param {HTMLElement} easel
 * @param {Brush} brush
 * @param {() => void} commit
 */
function followHand(easel, brush, commit) {
  easel.addEventListener("pointerdown", (event) => {
    easel.setPointerCapture(event.pointerId);
    brush.moveTo(pointerShares(easel, event), false);
    brush.moveTo(brush.place, true);
  });
  easel.addEventListener("pointermove", (event) =>
    brush.moveTo(pointerShares(easel, event), easel.hasPointerCapture(event.pointerId)));
  easel.addEventListener("lostpointercapture", commit);
  easel.addEventListener("keydown", (event) => {
    const arrow = ARROWS[event.key];
    if (!arrow) return;
    event.preventDefault();
    const place = brush.place.map((share, axis) => Math.min(1, Math.max(0, share + arrow[axis] * KEY_STEP)));
    brush.moveTo(place, event.shiftKey);
    if (event.shiftKey) commit();
  });
}

/**
 * @param {import("./form.js").Field} field
 * @param {HTMLElement} opener
 */
export async function openPainter({ path, label }, opener) {
  const plain = await picture.plain;
  if (!plain) return;
  const scale = MASK_SIDE / Math.max(plain.width, plain.height);
  const canvas = make("canvas", {
    width: String(Math.ceil(plain.width * scale)),
    height: String(Math.ceil(plain.height * scale)),
  });
  const earlier = paintings.get(valueAt(path));
  if (earlier) contextOf(canvas).drawImage(earlier, 0, 0, canvas.width, canvas.height);

  const commit = () => {
    const url = flattened(canvas);
    paintings.clear();
    paintings.set(url, canvas);
    setValue(path, url);
  };
  const clear = () => {
    contextOf(canvas).clearRect(0, 0, canvas.width, canvas.height);
    commit();
  };
  const brush = new Brush(canvas);
  const image = make("img", { alt: "", draggable: "false" });
  const easel = make("div", { class: "easel fitted checked", tabindex: "0", role: "application", "aria-label": label },
    image, canvas, brush.ring);
  easel.style.setProperty("--aspect", String(plain.width / plain.height));
  followHand(easel, brush, commit);

  const modes = segments("Brush", ["Paint", "Erase"], (mode) => (brush.erases = mode === "Erase"));
  const closed = openTool(opener, {
    title: `Paint the ${label.toLowerCase()}`,
    hint: "The effect takes what you paint. By keyboard: arrows move the brush, and paint with Shift.",
    controls: [modes, brush.size, button({}, clear, "Clear")],
    surface: easel,
  });
  closed.addEventListener("abort", () => URL.revokeObjectURL(image.src));
  await showBlob(image, plain.blob);
}
