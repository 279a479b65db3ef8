/** A request in each spelling that can be pasted elsewhere. */

/** @typedef {import("./api.js").Request} Request */

/** @param {string} text */
function shellQuoted(text) {
  return `'${text.replaceAll("'", "'\\''")}'`;
}

/**
 * Dotted keys. An object's `type` is written as its value: effect=tear&effect.mask=claw.
 * @param {Request} object
 * @returns {[string, string][]}
 */
function pairsOf(object, prefix = "") {
  return Object.entries(object).flatMap(([name, value]) => {
    const key = name === "type" ? prefix.slice(0, -1) : prefix + name;
    if (value === undefined || value === null) return [];
    if (typeof value === "object" && !Array.isArray(value)) return pairsOf(value, `${key}.`);
    return [[key, typeof value === "string" ? value : JSON.stringify(value)]];
  });
}

/**
 * @param {Request} request
 * @param {string} endpoint
 */
export function asUrl(request, endpoint) {
  const query = pairsOf(request).map(([key, value]) => `${key}=${encodeURIComponent(value)}`).join("&");
  return `${endpoint}?${query.replaceAll("%3A", ":").replaceAll("%2C", ",")}`;
}

/**
 * One line for each of the request's own fields.
 * @param {Request} request
 */
export function asJson(request) {
  const fields = Object.entries(request).filter(([, value]) => value !== undefined);
  return `{\n${fields.map(([name, value]) => `  "${name}": ${JSON.stringify(value)}`).join(",\n")}\n}`;
}

/**
 * Inside double quotes, curl takes commas and semicolons as part of a file's name. The ./ keeps a file called
 * "-" from meaning standard input.
 * @param {import("./uploads.js").Upload} upload
 */
function fileOption({ part, file }) {
  return `-F ${shellQuoted(`${part}=@"./${file.name.replaceAll(/["\\]/g, "\\$&")}"`)}`;
}

/**
 * @param {Request} request
 * @param {string} endpoint
 * @param {{uploads: import("./uploads.js").Upload[], needsToken: boolean, output: string}} details
 */
export function asCurl(request, endpoint, { uploads, needsToken, output }) {
  const json = JSON.stringify(request);
  return [
    `curl --fail-with-body ${shellQuoted(endpoint)} -o ${output}`,
    ...(needsToken ? ['-H "Authorization: Bearer $FXD_TOKEN"'] : []),
    ...uploads.map(fileOption),
    uploads.length ? `--form-string ${shellQuoted(`request=${json}`)}` : `-d ${shellQuoted(json)}`,
  ].join(" \\\n  ");
}
