/** One control for each kind of value that holds no further parameters. */

import { button, icon, iconButton, make, setSlider, titled } from "./dom.js";
import { openPainter } from "./painter.js";
import { sliderScale } from "./scale.js";
import { setValue, valueAt } from "./store.js";
import { fileOf, uploadInput } from "./uploads.js";

/**
 * @typedef {import("./form.js").Field} Field
 * @typedef {import("./form.js").Control} Control
 */

/** @param {(Node | string)[]} children */
function line(...children) {
  return make("div", { class: "line" }, ...children);
}

/**
 * Leaves alone what is being typed.
 * @param {HTMLInputElement | HTMLTextAreaElement} box
 * @param {string | number | undefined} value
 */
function fill(box, value) {
  if (box !== document.activeElement) box.value = String(value ?? "");
}

/**
 * A slider and a box. The box takes any number, so that the server can say what is wrong with it.
 * @param {Field} field
 * @param {(value: number | undefined) => void} onChange
 */
function numberLine({ label, spec }, onChange, axis = "") {
  const scale = sliderScale(spec.range ?? [0, 1], spec.kind === "integer");
  const name = `${label} ${axis}`.trim();
  const slider = make("input", { type: "range", min: "0", max: String(scale.steps), "aria-label": name });
  const box = make("input", { type: "number", step: "any", placeholder: "Auto", "aria-label": name });
  slider.addEventListener("input", () => {
    setSlider(slider);
    box.value = String(scale.valueAt(slider.valueAsNumber));
    onChange(box.valueAsNumber);
  });
  box.addEventListener("change", () => onChange(box.value === "" ? undefined : box.valueAsNumber));
  return {
    element: line(...(axis ? [make("span", { class: "axis" }, axis)] : []), slider, box),
    /** @param {number | undefined} value */
    show(value) {
      const position = value === undefined ? 0 : scale.positionOf(value) || 0;
      // Where neighbouring positions round to one value, putting the slider back would trap its arrow keys.
      setSlider(slider, scale.valueAt(slider.valueAsNumber) === value ? undefined : position);
      slider.setAttribute("aria-valuetext", String(value ?? "Auto"));
      slider.classList.toggle("unset", value === undefined);
      fill(box, value);
    },
  };
}

/**
 * @param {Field} field
 * @returns {Control}
 */
function numberControl(field) {
  const { element, show } = numberLine(field, (value) => setOrKeep(field, value));
  return { element, update: () => show(valueAt(field.path)) };
}

/**
 * Emptying a box goes back to the default, which the item of a list does not have.
 * @param {Field} field
 * @param {unknown} value
 */
function setOrKeep({ path }, value) {
  if (value !== undefined || typeof path.at(-1) === "string") setValue(path, value);
}

/**
 * @param {string[]} axes
 * @returns {(field: Field) => Control}
 */
function vectorControl(axes) {
  return (field) => {
    const components = () => {
      const value = valueAt(field.path);
      return axes.map((_, index) => (Array.isArray(value) ? value[index] ?? 0 : value));
    };
    const lines = axes.map((axis, index) => numberLine(field, (value) => {
      if (value === undefined) return setOrKeep(field, undefined);
      const vector = components().map((component) => component ?? value).with(index, value);
      // The ends of a span push each other along.
      if (field.spec.kind === "span" && vector[0] > vector[1]) vector.fill(value);
      return setValue(field.path, vector);
    }, axis));
    return {
      element: make("div", { class: "control" }, ...lines.map(({ element }) => element)),
      update: () => components().forEach((value, index) => lines[index].show(value)),
    };
  };
}

/**
 * For a value that is one number or two.
 * @param {string[]} axes
 * @returns {(field: Field) => Control}
 */
function splittableControl(axes) {
  return (field) => {
    const { path, label } = field;
    const single = numberControl(field);
    const both = vectorControl(axes)(field);
    const toggle = button({ class: "toggle" }, () => {
      const value = valueAt(path) ?? field.spec.range?.[0];
      setValue(path, Array.isArray(value) ? value[0] : [value, value]);
    });
    return {
      element: line(make("div", { class: "control" }, single.element, both.element), toggle),
      update() {
        const isSplit = Array.isArray(valueAt(path));
        single.element.hidden = isSplit;
        both.element.hidden = !isSplit;
        toggle.replaceChildren(icon(isSplit ? "join" : "split"));
        toggle.title = `${isSplit ? "One number" : "Two numbers"} for ${label.toLowerCase()}`;
        (isSplit ? both : single).update();
      },
    };
  };
}

/**
 * @param {Field} field
 * @returns {Control}
 */
function booleanControl({ path, label }) {
  const input = make("input", { type: "checkbox", role: "switch", "aria-label": label });
  input.addEventListener("change", () => setValue(path, input.checked));
  return { element: input, update: () => (input.checked = Boolean(valueAt(path))) };
}

/**
 * @param {Field} field
 * @returns {Control}
 */
function textControl(field) {
  const box = make("textarea", { spellcheck: "false", "aria-label": field.label });
  box.addEventListener("input", () => setOrKeep(field, box.value || undefined));
  return { element: box, update: () => fill(box, valueAt(field.path)) };
}

/**
 * A menu of the field's options. Its last entry stands for any other value, and shows only then.
 * @param {Field} field
 * @param {(name: string) => void} onPick
 */
export function optionMenu({ label, spec }, onPick) {
  const options = spec.options ?? [];
  const other = make("option", { value: "", hidden: "", disabled: "" });
  const element = make("select", { "aria-label": label },
    ...options.map(({ name, help }) => make("option", { value: name, title: help }, titled(name))), other);
  element.addEventListener("change", () => onPick(element.value));
  return {
    element,
    /** @param {string | undefined} value */
    show(value, otherCaption = "Auto") {
      other.textContent = otherCaption;
      element.value = options.find(({ name }) => name === value)?.name ?? "";
    },
  };
}

/**
 * @param {Field} field
 * @returns {Control}
 */
function choiceControl(field) {
  const { element, show } = optionMenu(field, (name) => setValue(field.path, name));
  return { element, update: () => show(valueAt(field.path)) };
}

/**
 * @param {Field} field
 * @param {Node[]} extras
 * @returns {Control}
 */
function colorControl(field, ...extras) {
  const picker = make("input", { type: "color", "aria-label": `Pick ${field.label.toLowerCase()}` });
  const swatch = make("span", { class: "swatch" }, picker);
  const box = make("input", { type: "text", spellcheck: "false", placeholder: "Auto", "aria-label": field.label });
  let alphaDigits = "";
  picker.addEventListener("input", () => setValue(field.path, picker.value + alphaDigits));
  box.addEventListener("change", () => setOrKeep(field, box.value.trim() || undefined));
  return {
    element: line(swatch, box, ...extras),
    update() {
      const value = valueAt(field.path) ?? "";
      const color = /^[\da-f]+$/i.test(value) ? `#${value}` : value;
      const [, opaque, alpha] = /^(#[\da-f]{6})([\da-f]{2})?$/i.exec(color) ?? [];
      if (opaque) picker.value = opaque;
      alphaDigits = alpha ?? "";
      swatch.style.setProperty("--swatch", CSS.supports("color", color) ? color : "transparent");
      fill(box, fileOf(value)?.name ?? value);
    },
  };
}

/** @param {Field} field */
function backdropControl(field) {
  const input = uploadInput(field.path);
  return colorControl(field, iconButton("upload", "Choose a picture", () => input.click()), input);
}

/**
 * @param {Field} field
 * @returns {Control}
 */
function pictureControl(field) {
  const menu = optionMenu(field, (name) => setValue(field.path, name));
  const input = uploadInput(field.path);
  const paint = button({}, () => openPainter(field, paint), icon("brush"), "Paint");
  const actions = line(paint, button({}, () => input.click(), icon("upload"), "Upload"), input);
  return {
    element: make("div", { class: "control" }, menu.element, actions),
    update() {
      const value = valueAt(field.path);
      menu.show(value, value?.startsWith("data:") ? "Painted" : fileOf(value)?.name ?? value);
    },
  };
}

/** @type {Record<string, (field: Field) => Control>} by the `kind` in the schema's x-control */
export const INPUTS = {
  boolean: booleanControl,
  integer: numberControl,
  number: numberControl,
  choice: choiceControl,
  text: textControl,
  color: colorControl,
  xy: vectorControl(["x", "y"]),
  xyz: vectorControl(["x", "y", "z"]),
  span: splittableControl(["min", "max"]),
  pair: splittableControl(["1", "2"]),
  picture: pictureControl,
  backdrop: backdropControl,
};
