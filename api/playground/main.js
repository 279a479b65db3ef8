/** Starts the parts, and has the server check each edit. */

import { getJson, validate } from "./api.js";
import { startCode } from "./code.js";
import { find } from "./dom.js";
import { startExport } from "./export.js";
import { startForm } from "./form.js";
import { chooseEffect, redrawGallery, startGallery } from "./gallery.js";
import { latest } from "./latest.js";
import { startPreview } from "./preview.js";
import { report } from "./problems.js";
import { startSource } from "./source.js";
import { emit, exportedRequest, on, setValue, state } from "./store.js";

const FIRST_PICTURE = "sample:poster";

async function check() {
  const inspector = find("section", "inspector");
  inspector.setAttribute("aria-busy", "true");
  let fault;
  try {
    state.resolved = await validate(exportedRequest());
  } catch (error) {
    fault = error;
  }
  state.valid = !fault;
  emit("checked");
  report("check", fault);
  inspector.setAttribute("aria-busy", "false");
}

async function start() {
  /** @type {[any, import("./api.js").Catalogue]} */
  const [description, catalogue] = await Promise.all([getJson("openapi.json"), getJson("v1/effects")]);
  const effects = catalogue.effects.toSorted((a, b) => Number(!a.presets.length) - Number(!b.presets.length));

  startSource(catalogue, redrawGallery);
  setValue(["source"], FIRST_PICTURE);
  startGallery(effects);
  startForm(description.components.schemas);
  startPreview(catalogue);
  startExport(catalogue);
  startCode();
  on("edit", latest(check));
  chooseEffect(effects[0]);
}

start().catch((error) => report("check", error));
