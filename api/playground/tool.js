/** The pane beside the preview, which holds one editor at a time. */

import { button, find, make } from "./dom.js";
import { on } from "./store.js";

const pane = find("div", "tool");

/** @type {AbortController | undefined} */
let session;

export function closeTool() {
  session?.abort();
  pane.hidden = true;
  pane.replaceChildren();
}

/**
 * @param {HTMLElement} opener gets the focus back; the pane closes if its row goes away
 * @param {{title: string, hint: string, controls: Node[], surface: HTMLElement}} parts
 * @returns {AbortSignal} aborted when the pane closes
 */
export function openTool(opener, { title, hint, controls, surface }) {
  closeTool();
  session = new AbortController();
  const finish = () => {
    closeTool();
    opener.focus();
  };
  const done = button({ class: "primary" }, finish, "Done");
  pane.append(
    make("div", { class: "bar" }, make("h2", {}, title), done),
    make("div", { class: "bar" }, ...controls),
    make("div", { class: "frame" }, surface),
    make("p", { class: "note" }, hint));
  pane.setAttribute("aria-label", title);
  pane.hidden = false;
  pane.addEventListener("keydown", (event) => event.key === "Escape" && finish(), { signal: session.signal });
  pane.scrollIntoView({ block: "nearest" });
  done.focus();
  on("checked", () => opener.isConnected || closeTool(), session.signal);
  return session.signal;
}
