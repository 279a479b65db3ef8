/** The panel that shows the request as curl, JSON or a URL, for copying. */

import { find, make, prose, segments } from "./dom.js";
import { exportFileName } from "./export.js";
import { asCurl, asJson, asUrl } from "./snippets.js";
import { exportedRequest, on } from "./store.js";
import { currentToken } from "./token.js";
import { uploadsIn } from "./uploads.js";

const COPIED_MILLISECONDS = 1500;

/** A painted picture is copied whole, but shown cut short. */
const LONG_DATA = /(base64,[\w+/=%]{64,})/;

const code = find("pre", "code");
let spelling = "curl";

/** @returns {[text: string, note: string]} */
function snippet() {
  const request = exportedRequest();
  const endpoint = new URL("v1/render", location.href).href;
  const uploads = uploadsIn(request);
  const needsToken = Boolean(currentToken());
  const uploadNote = uploads.length ? `Put your picture's address in place of \`part:${uploads[0].part}\`.` : "";
  if (spelling === "JSON") return [asJson(request), uploadNote];
  if (spelling === "URL")
    return [asUrl(request, endpoint), uploadNote || (needsToken ? "Needs the token, or `fxd sign`." : "")];
  const command = asCurl(request, endpoint, { uploads, needsToken, output: exportFileName() });
  return [command, uploads.length ? "Run it in the folder that holds your picture." : ""];
}

function show() {
  const [text, note] = snippet();
  const parts = text.split(LONG_DATA)
    .map((part, index) => (index % 2 ? make("span", { class: "elided" }, part) : part));
  code.replaceChildren(...parts);
  find("p", "code-note").replaceChildren(...prose(note));
}

/** navigator.clipboard is missing from a page served over plain HTTP by another machine; this is not. */
function copy() {
  const label = find("span", "copy-text");
  getSelection()?.selectAllChildren(code);
  if (!document.execCommand("copy")) return;
  getSelection()?.removeAllRanges();
  label.textContent = "Copied";
  setTimeout(() => (label.textContent = "Copy"), COPIED_MILLISECONDS);
}

export function startCode() {
  find("div", "code-tabs").replaceWith(segments("Spelling", ["curl", "JSON", "URL"], (name) => {
    spelling = name;
    show();
  }));
  find("button", "copy").addEventListener("click", copy);
  on("edit", show);
  on("seek", show);
}
