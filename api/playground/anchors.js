/** Dragging a list of points, in one plane at a time. */

import { validate } from "./api.js";
import { ARROWS, button, make, makeSvg, pointerShares, segments } from "./dom.js";
import { on, requestWith, setValue, valueAt } from "./store.js";
import { openTool } from "./tool.js";

/** @type {Record<string, {axis: number, sign: number}[]>} what runs to the right, and what runs down */
const VIEWS = {
  Front: [{ axis: 0, sign: 1 }, { axis: 1, sign: -1 }],
  Top: [{ axis: 0, sign: 1 }, { axis: 2, sign: 1 }],
  Side: [{ axis: 2, sign: -1 }, { axis: 1, sign: -1 }],
};

/** The plane's side over the points' extent, and shares of that side. */
const ROOM = 1.35;
const KEY_STEP = 0.02;
const NEW_POINT_REACH = 0.2;

const GROUP_SIZES = [1, 2, 3];

class Plane {
  line = makeSvg("polyline", {});
  element = make("div", { class: "plane fitted" }, makeSvg("svg", { viewBox: "0 0 1 1" }, this.line));
  /** @type {HTMLButtonElement[]} */
  handles = [];
  view = VIEWS.Front;
  middle = [0, 0, 0];
  side = 1;
  current = 0;

  /** @param {import("./store.js").Path} path */
  constructor(path) {
    this.path = path;
    this.frame();
  }

  /** @returns {number[][]} a copy; a keyframed point counts as its first key */
  points() {
    return (valueAt(this.path) ?? []).map((/** @type {any} */ point) => {
      const [x, y, z = 0] = Array.isArray(point) ? point : point.keys[0][1];
      return [x, y, z];
    });
  }

  /** Not while dragging, which would move the ground under the hand. */
  frame() {
    const axes = [0, 1, 2].map((axis) => this.points().map((point) => point[axis]));
    this.middle = axes.map((values) => (Math.min(...values) + Math.max(...values)) / 2);
    this.side = ROOM * Math.max(...axes.map((values) => Math.max(...values) - Math.min(...values))) || 1;
    this.draw();
  }

  /** @param {number} coordinate */
  rounded(coordinate) {
    return Number(coordinate.toFixed(Math.max(0, 3 - Math.floor(Math.log10(this.side)))));
  }

  /** @param {number[]} point */
  sharesOf(point) {
    return this.view.map(({ axis, sign }) => 0.5 + (sign * (point[axis] - this.middle[axis])) / this.side);
  }

  /**
   * @param {number[]} point
   * @param {number[]} shares
   */
  placed(point, shares) {
    const moved = [...point];
    this.view.forEach(({ axis, sign }, index) => {
      const share = Math.min(1, Math.max(0, shares[index]));
      moved[axis] = this.rounded(this.middle[axis] + sign * (share - 0.5) * this.side);
    });
    return moved;
  }

  /**
   * @param {number} index
   * @param {number[]} shares
   */
  move(index, shares) {
    setValue([...this.path, index], this.placed(this.points()[index], shares));
  }

  /**
   * Some curves take their points in groups, so this makes the smallest change that the server accepts.
   * @param {(count: number) => unknown[]} changedBy
   */
  async resize(changedBy) {
    const lists = GROUP_SIZES.map(changedBy);
    const accepted = await Promise.allSettled(lists.map((list) => validate(requestWith(this.path, list))));
    const list = lists.find((_, index) => accepted[index].status === "fulfilled");
    if (list) setValue(this.path, list);
  }

  /** After the current point: on the way to the next one, or onwards from the end. */
  add() {
    const [here, next] = this.points().slice(this.current++);
    const goal = next ?? this.placed(here, this.sharesOf(here).map((share) => share + NEW_POINT_REACH));
    const toward = (/** @type {number} */ share) =>
      here.map((value, axis) => this.rounded(value + (goal[axis] - value) * share));
    return this.resize((count) => valueAt(this.path).toSpliced(this.current, 0,
      ...Array.from({ length: count }, (_, index) => toward((index + 1) / (count + 1)))));
  }

  remove() {
    const points = valueAt(this.path);
    return this.resize((count) => points.toSpliced(Math.min(this.current, points.length - count), count));
  }

  /** @param {number} index */
  makeHandle(index) {
    const handle = make("button", { type: "button", class: "anchor" });
    const select = () => {
      this.current = index;
      this.draw();
    };
    handle.addEventListener("focus", select);
    handle.addEventListener("pointerdown", (event) => {
      handle.setPointerCapture(event.pointerId);
      select();
    });
    handle.addEventListener("pointermove", (event) => {
      if (handle.hasPointerCapture(event.pointerId)) this.move(index, pointerShares(this.element, event));
    });
    handle.addEventListener("keydown", (event) => {
      const arrow = ARROWS[event.key];
      if (!arrow) return;
      event.preventDefault();
      this.move(index, this.sharesOf(this.points()[index]).map((share, axis) => share + arrow[axis] * KEY_STEP));
    });
    return this.element.appendChild(handle);
  }

  draw() {
    const points = this.points();
    this.handles.splice(points.length).forEach((handle) => handle.remove());
    this.current = Math.min(this.current, points.length - 1);
    this.line.setAttribute("points", points.map((point) => this.sharesOf(point)).join(" "));
    points.forEach((point, index) => {
      const handle = (this.handles[index] ??= this.makeHandle(index));
      const [left, top] = this.sharesOf(point);
      Object.assign(handle.style, { left: `${left * 100}%`, top: `${top * 100}%` });
      handle.title = `Point ${index + 1}: ${point.join(", ")}`;
      handle.setAttribute("aria-current", String(index === this.current));
    });
  }
}

/**
 * @param {import("./form.js").Field} field
 * @param {HTMLElement} opener
 */
export function openAnchors({ path, label }, opener) {
  const plane = new Plane(path);
  const views = segments("View", Object.keys(VIEWS), (name) => {
    plane.view = VIEWS[name];
    plane.frame();
  });
  const closed = openTool(opener, {
    title: `Drag the ${label.toLowerCase()}`,
    hint: "Change the view to move a point in depth. By keyboard: Tab picks a point, and arrows move it.",
    controls: [views, button({}, () => plane.add(), "Add"), button({}, () => plane.remove(), "Remove")],
    surface: plane.element,
  });
  on("edit", () => plane.draw(), closed);
  on("checked", () => plane.draw(), closed);
}
