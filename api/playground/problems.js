/** Shows each error at the field that it points to: the innermost element with a fitting data-pointer. */

import { Problem } from "./api.js";
import { find, make, prose } from "./dom.js";

/** @type {Record<"check" | "preview" | "export", Problem | undefined>} in order of precedence */
const problems = { check: undefined, preview: undefined, export: undefined };

const message = make("p", { id: "problem", class: "problem", role: "alert" });

/** @param {string} pointer */
function homeOf(pointer) {
  for (let rest = pointer; ; rest = rest.replace(/\/?[^/]*$/, "")) {
    const home = document.querySelector(`[data-pointer="${CSS.escape(rest)}"]`);
    if (home) return home;
  }
}

function show() {
  const problem = Object.values(problems).find(Boolean);
  find("div", "stage").classList.toggle("faulty", Boolean(problems.check ?? problems.preview));
  if (!problem) return message.remove();

  const home = homeOf(problem.pointer);
  message.replaceChildren(...prose(problem.message));
  if (message.parentElement === home) return;
  home.insertBefore(message, home.querySelector(":scope > .nested"));
  for (let fold = home.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null)
    fold.open = true;
  message.scrollIntoView({ block: "nearest" });
}

/**
 * @param {keyof problems} origin
 * @param {unknown} [error] left out, the origin's last error is over
 */
export function report(origin, error) {
  if (error instanceof DOMException && error.name === "AbortError") return;
  problems[origin] = !error || error instanceof Problem
    ? /** @type {Problem | undefined} */ (error)
    : new Problem(`The server could not be reached (${error}).`);
  show();
}
