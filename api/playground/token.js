/** The bearer token, asked for when the server refuses a call. */

import { find } from "./dom.js";

const STORAGE_KEY = "fxd-token";

/** @type {Promise<void> | undefined} */
let asking;

export function currentToken() {
  return sessionStorage.getItem(STORAGE_KEY);
}

async function showDialog() {
  const dialog = find("dialog", "token-dialog");
  const input = find("input", "token");
  find("p", "token-problem").hidden = !currentToken();
  dialog.showModal();
  input.select();
  await new Promise((resolve) => (dialog.onclose = resolve));
  sessionStorage.setItem(STORAGE_KEY, input.value.trim());
}

/** Calls that are refused together share one dialog. */
export function askForToken() {
  asking ??= showDialog().finally(() => (asking = undefined));
  return asking;
}
