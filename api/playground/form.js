/** Rows of controls, built from the served schema. Nothing here knows any one effect. */

import { openAnchors } from "./anchors.js";
import { button, find, icon, iconButton, make, prose, titled } from "./dom.js";
import { INPUTS, optionMenu } from "./inputs.js";
import { isChosen, on, setValue, valueAt } from "./store.js";

/**
 * @typedef {import("./store.js").Path} Path
 * @typedef {object} Spec a property's x-control
 * @property {string} kind
 * @property {boolean} [common]
 * @property {boolean} [keyframes]
 * @property {number[]} [range] for a list, of its length
 * @property {string} [schema]
 * @property {Spec} [element]
 * @property {{name: string, help: string, schema?: string}[]} [options]
 * @typedef {{path: Path, label: string, spec: Spec}} Field
 * @typedef {{element: HTMLElement, update: () => void, nested?: HTMLElement}} Control
 * @typedef {{description: string, "x-control"?: Spec}} Property
 */

/** The rest of the page sets these fields of the request. */
const SET_ELSEWHERE = ["source", "effect", "format", "target", "at"];

/** @type {Record<string, {properties: Record<string, Property>, enum?: (string | null)[]}>} */
let schemas = {};

/**
 * @param {HTMLElement} element
 * @param {Control[]} controls
 * @returns {Control}
 */
function gathered(element, controls) {
  return { element, update: () => controls.forEach((control) => control.update()) };
}

/**
 * A control that is rebuilt when its shape changes, and otherwise left in place with its focus.
 * @param {() => unknown} shapeOf
 * @param {() => Control} build
 * @returns {Control}
 */
function reshaping(shapeOf, build, className = "") {
  const element = make("div", { class: className });
  /** @type {{shape: unknown, control: Control} | undefined} */
  let built;
  return {
    element,
    update() {
      const shape = shapeOf();
      if (!built || built.shape !== shape) {
        const hadFocus = element.contains(document.activeElement);
        built = { shape, control: build() };
        element.replaceChildren(built.control.element);
        built.control.update();
        if (hadFocus) [...element.querySelectorAll("button")].at(-1)?.focus();
      }
      built.control.update();
    },
  };
}

/**
 * A table's rows: the common ones, and the rest folded away.
 * @param {string | undefined} schema
 * @param {Path} path
 * @param {string[]} omitted
 * @returns {Control}
 */
function table(schema, path, omitted = []) {
  const rows = Object.entries(schema ? schemas[schema].properties : {}).flatMap(([name, property]) => {
    const spec = property["x-control"];
    if (!spec || omitted.includes(name)) return [];
    const field = { path: [...path, name], label: titled(name), spec };
    return [{ common: spec.common, ...row(field, property.description) }];
  });
  const folded = rows.some(({ common }) => common) ? rows.filter(({ common }) => !common) : [];
  const element = make("div", {}, ...rows.filter((entry) => !folded.includes(entry)).map((entry) => entry.element));
  if (folded.length)
    element.append(make("details", {}, make("summary", {}, `${folded.length} more`),
      ...folded.map((entry) => entry.element)));
  return gathered(element, rows);
}

/**
 * The rows of whichever type a variant has.
 * @param {Field} field
 */
function variantTable({ path, spec }, className = "") {
  const schemaOf = () => spec.options?.find(({ name }) => name === valueAt([...path, "type"]))?.schema;
  return reshaping(schemaOf, () => table(schemaOf(), path), className);
}

/**
 * @param {Field} field
 * @returns {Control}
 */
function variantControl(field) {
  const menu = optionMenu(field, (type) => setValue(field.path, { type }));
  const rows = variantTable(field, "nested");
  return {
    element: menu.element,
    nested: rows.element,
    update() {
      menu.show(valueAt([...field.path, "type"]));
      rows.update();
    },
  };
}

/**
 * @param {Field} field
 * @returns {Control}
 */
function objectControl({ path, spec }) {
  const rows = table(spec.schema, path);
  rows.element.className = "nested";
  return rows;
}

/**
 * Items, each with a button that removes it, and a button that adds one.
 * @param {Path} path
 * @param {number[]} range of the list's length
 * @param {(index: number) => Control} itemAt
 * @param {(items: any[]) => unknown[]} grown the list with one more item
 */
function itemList(path, [least, most], itemAt, grown) {
  const items = () => /** @type {unknown[]} */ (valueAt(path) ?? []);
  return reshaping(() => items().length, () => {
    const controls = items().map((_, index) => itemAt(index));
    const lines = controls.map(({ element }, index) => {
      const remove = iconButton("remove", "Remove", () => setValue(path, items().toSpliced(index, 1)));
      remove.disabled = controls.length <= least;
      return make("div", { class: "item" }, element, remove);
    });
    const add = button({}, () => setValue(path, grown(items())), icon("add"), "Add");
    add.disabled = controls.length >= most;
    return gathered(make("div", { class: "control" }, ...lines, add), controls);
  });
}

/**
 * Something valid to start from where there is no value yet.
 * @param {Spec} spec
 */
function starterFor({ kind, range = [0, 1] }) {
  const number = Math.min(range[1], Math.max(range[0], 1));
  /** @type {Record<string, unknown>} */
  const starters = { object: {}, color: "#ffffff", xy: [number, number], xyz: [number, number, number] };
  return starters[kind] ?? number;
}

/**
 * @param {Field} field
 * @returns {Control}
 */
function listControl(field) {
  const { path, label, spec } = field;
  const element = /** @type {Spec} */ (spec.element);
  if (element.kind === "xyz") {
    const open = button({}, () => openAnchors(field, open));
    const update = () => open.replaceChildren(icon("points"), `Drag ${valueAt(path)?.length ?? 0} points`);
    return { element: open, update };
  }
  return itemList(path, spec.range ?? [0, 0],
    (index) => controlFor({ path: [...path, index], label: `${label} ${index + 1}`, spec: element }),
    (items) => [...items, (element.kind === "object" ? undefined : items.at(-1)) ?? starterFor(element)]);
}

/**
 * The new key stands before the last, where it has room to move without breaking their order.
 * @param {[number, unknown][]} keys
 */
function withAnotherKey(keys) {
  const [progress, value] = keys[keys.length - 1];
  const earlier = keys.at(-2)?.[0] ?? 0;
  return keys.toSpliced(-1, 0, [Number(((earlier + progress) / 2).toFixed(3)), structuredClone(value)]);
}

/**
 * @param {Field} field
 * @returns {Control}
 */
function keyframesControl({ path, label, spec }) {
  const keys = itemList([...path, "keys"], [1, Infinity], (index) => {
    const key = [...path, "keys", index];
    const rows = [
      row({ path: [...key, 0], label: "At", spec: { kind: "number", range: [0, 1] } }, "The progress of this key."),
      row({ path: [...key, 1], label, spec: { ...spec, keyframes: false } }, "The value at that progress."),
    ];
    return gathered(make("div", {}, ...rows.map(({ element }) => element)), rows);
  }, withAnotherKey);
  const options = (schemas.Easing.enum ?? []).flatMap((name) => (name ? [{ name, help: "" }] : []));
  const easing = row({ path: [...path, "easing"], label: "Easing", spec: { kind: "choice", options } },
    "How the value moves from each key to the next.");
  return gathered(make("div", { class: "nested" }, keys.element, easing.element), [keys, easing]);
}

/** @param {Path} path */
function isKeyframed(path) {
  return Array.isArray(valueAt(path)?.keys);
}

/**
 * @param {Field} field
 * @returns {Control}
 */
function controlFor(field) {
  /** @type {typeof INPUTS} */
  const builders = { ...INPUTS, variant: variantControl, object: objectControl, list: listControl };
  const build = builders[field.spec.kind];
  if (!field.spec.keyframes) return build(field);
  return reshaping(() => isKeyframed(field.path), () => (isKeyframed(field.path) ? keyframesControl : build)(field));
}

/** @param {Field} field */
function toggleKeyframes({ path, spec }) {
  const value = valueAt(path) ?? starterFor(spec);
  setValue(path, isKeyframed(path) ? value.keys[0][1] : { keys: [[0, value], [1, structuredClone(value)]] });
}

/**
 * A control with its name, which opens its help, and room for an error.
 * @param {Field} field
 * @param {string} help
 * @returns {Control}
 */
function row(field, help) {
  const { path, label, spec } = field;
  const control = controlFor(field);
  const note = make("p", { class: "note", hidden: "" }, ...prose(help));
  const name = button({ class: "label", title: help.replaceAll("`", ""), "aria-expanded": "false" }, () => {
    note.hidden = !note.hidden;
    name.setAttribute("aria-expanded", String(!note.hidden));
  }, label);
  const animate = iconButton("keyframe", `Keyframes for ${label.toLowerCase()}`,
    () => toggleKeyframes(field), "animate");
  const reset = iconButton("reset", `Reset ${label.toLowerCase()}`, () => {
    name.focus();
    setValue(path, undefined);
  }, "reset");
  const element = make("div", { class: "row", "data-pointer": `/${path.join("/")}` },
    make("div", { class: "name" }, name, ...(spec.keyframes ? [animate] : []), reset),
    make("div", { class: "control" }, control.element), note, ...(control.nested ? [control.nested] : []));
  return {
    element,
    update() {
      reset.hidden = !isChosen(path) || typeof path.at(-1) === "number";
      element.classList.toggle("changed", !reset.hidden);
      const holdsRows = (spec.element?.kind === "object" && valueAt(path)?.length > 0) || spec.kind === "object";
      element.classList.toggle("stacked", holdsRows || isKeyframed(path));
      control.update();
    },
  };
}

/** @param {typeof schemas} served the OpenAPI description's schemas */
export function startForm(served) {
  schemas = served;
  const spec = /** @type {Spec} */ (schemas.Request.properties.effect["x-control"]);
  const effect = variantTable({ path: ["effect"], label: "Effect", spec });
  const request = table("Request", [], SET_ELSEWHERE);
  find("div", "effect-form").append(effect.element);
  find("div", "request-form").append(request.element);
  on("checked", () => [effect, request].forEach((form) => form.update()));
}
