/** Buttons that show a thumbnail. */

import { button, make, showBlob } from "./dom.js";
import { renderDraft } from "./uploads.js";

/** Enough for the largest tile on a screen of twice the usual density. */
const THUMBNAIL_SIDE = 192;

/** Thumbnails are drawn one at a time, which leaves the server free for the preview. */
let queue = Promise.resolve();

/**
 * @param {string} caption
 * @param {string} help
 * @param {() => void} onPick
 */
export function makeTile(caption, help, onPick) {
  const image = make("img", { alt: "" });
  const thumb = make("span", { class: "thumb" }, image);
  const element = button({ class: "tile", title: help.replaceAll("`", "") }, onPick, thumb,
    make("span", { class: "caption" }, caption));
  let turn = 0;
  return {
    element,
    thumb,

    /** @param {boolean} pressed */
    press: (pressed) => element.setAttribute("aria-pressed", String(pressed)),

    /**
     * A thumbnail that fails stays blank: the preview meets the same fault, and reports it.
     * @param {import("./api.js").Request} request
     */
    draw(request) {
      const mine = ++turn;
      const sized = { width: THUMBNAIL_SIDE, height: THUMBNAIL_SIDE, fit: "cover", ...request };
      queue = queue
        .then(async () => {
          if (mine === turn && element.isConnected) await showBlob(image, (await renderDraft(sized)).blob);
        })
        .catch(() => image.removeAttribute("src"));
    },
  };
}
