/**
 * The request that is being edited. Events: `edit` when it changes, `checked` once the server has validated
 * it, and `seek` when only the progress moves.
 */

/**
 * @typedef {(string | number)[]} Path
 * @typedef {"edit" | "checked" | "seek"} Topic
 */

export const state = {
  /** @type {import("./api.js").Request} only what the user chose */
  request: {},
  /** @type {import("./api.js").Request} the last valid request, with its defaults filled in */
  resolved: {},
  valid: false,
  progress: 0,
  /** Whether the export is the frame at `progress`, and not an animation. */
  still: true,
  /** The width to which a source of pixel art is enlarged; 0 for any other. */
  spriteWidth: 0,
};

const events = new EventTarget();

/**
 * @param {Topic} topic
 * @param {() => void} listener
 * @param {AbortSignal} [signal] stops the listening
 */
export function on(topic, listener, signal) {
  events.addEventListener(topic, listener, { signal });
}

/** @param {Topic} topic */
export function emit(topic) {
  events.dispatchEvent(new Event(topic));
}

/**
 * @param {any} tree
 * @param {Path} path
 */
function lookUp(tree, path) {
  return path.reduce((node, key) => node?.[key], tree) ?? undefined;
}

/** @param {Path} path */
export function isChosen(path) {
  return lookUp(state.request, path) !== undefined;
}

/**
 * What the user chose, else what the server filled in, else undefined.
 * @param {Path} path
 */
export function valueAt(path) {
  return lookUp(state.request, path) ?? lookUp(state.resolved, path);
}

/**
 * What must stand in the request before something inside it can be set. The server merges objects with a
 * preset's, but takes lists and keyframes whole.
 * @param {Path} path
 */
function containerFor(path) {
  const current = valueAt(path);
  if (Array.isArray(current) || current?.keys) return structuredClone(current);
  return current?.type ? { type: current.type } : {};
}

/**
 * A copy of the request with one value changed.
 * @param {Path} path
 * @param {unknown} value undefined goes back to the default
 */
export function requestWith(path, value) {
  const request = structuredClone(state.request);
  let node = request;
  path.slice(0, -1).forEach((key, depth) => (node = node[key] ??= containerFor(path.slice(0, depth + 1))));
  const key = path[path.length - 1];
  if (value === undefined) delete node[key];
  else node[key] = value;
  return request;
}

/**
 * @param {Path} path
 * @param {unknown} value
 */
export function setValue(path, value) {
  state.request = requestWith(path, value);
  emit("edit");
}

/**
 * The request that is downloaded and copied.
 * @returns {import("./api.js").Request}
 */
export function exportedRequest() {
  const request = { ...state.request };
  if (state.spriteWidth && request.source) {
    request.filter ??= "nearest";
    if (!request.height && !request.target) request.width ??= state.spriteWidth;
  }
  return state.still ? { ...request, at: state.progress } : request;
}
