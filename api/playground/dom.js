/** Making and finding elements. Text always goes in as text, never as markup. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, string>} attributes
 * @param {(Node | string)[]} children
 */
export function make(tag, attributes = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} id
 */
export function find(tag, id) {
  return /** @type {HTMLElementTagNameMap[Tag]} */ (document.querySelector(`${tag}#${id}`));
}

/**
 * @param {string} tag
 * @param {Record<string, string>} attributes
 * @param {Node[]} children
 */
export function makeSvg(tag, attributes, ...children) {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

/** @param {string} name of a symbol in index.html */
export function icon(name) {
  return makeSvg("svg", { class: "icon", "aria-hidden": "true" }, makeSvg("use", { href: `#icon-${name}` }));
}

/**
 * @param {Record<string, string>} attributes
 * @param {() => void} onClick
 * @param {(Node | string)[]} children
 */
export function button(attributes, onClick, ...children) {
  const element = make("button", { type: "button", ...attributes }, ...children);
  element.addEventListener("click", onClick);
  return element;
}

/**
 * @param {string} name
 * @param {string} label
 * @param {() => void} onClick
 */
export function iconButton(name, label, onClick, className = "square") {
  return button({ class: className, title: label, "aria-label": label }, onClick, icon(name));
}

/**
 * Buttons of which one is pressed, at first the first.
 * @param {string} label
 * @param {string[]} names
 * @param {(name: string) => void} onPick
 */
export function segments(label, names, onPick) {
  const buttons = names.map((name, index) =>
    button({ "aria-pressed": String(index === 0) }, () => {
      buttons.forEach((other, place) => other.setAttribute("aria-pressed", String(place === index)));
      onPick(name);
    }, name));
  return make("div", { class: "segments", role: "group", "aria-label": label }, ...buttons);
}

/**
 * Moves a slider, or only redraws its track.
 * @param {HTMLInputElement} slider
 */
export function setSlider(slider, value = slider.valueAsNumber) {
  slider.value = String(value);
  const least = Number(slider.min);
  slider.style.setProperty("--share", String((slider.valueAsNumber - least) / (Number(slider.max) - least)));
}

/**
 * Resolves once the picture is on show, and frees the one before.
 * @param {HTMLImageElement} image
 * @param {Blob} blob
 */
export async function showBlob(image, blob) {
  const previous = image.src;
  image.src = URL.createObjectURL(blob);
  await new Promise((resolve) => (image.onload = image.onerror = resolve));
  URL.revokeObjectURL(previous);
}

/**
 * Where a pointer is within an element, as shares of its width and height.
 * @param {Element} element
 * @param {MouseEvent} event
 */
export function pointerShares(element, event) {
  const box = element.getBoundingClientRect();
  return [(event.clientX - box.left) / box.width, (event.clientY - box.top) / box.height];
}

/** @type {Record<string, number[] | undefined>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

/**
 * "second_color" as "Second color".
 * @param {string} name
 */
export function titled(name) {
  return name.charAt(0).toUpperCase() + name.slice(1).replaceAll(/[_-]/g, " ");
}

/**
 * The server's prose, in which backticks mark code.
 * @param {string} text
 */
export function prose(text) {
  return text.split("`").map((part, index) => (index % 2 ? make("code", {}, part) : part));
}
