/* Everything that is told about the parameter tables. Each text ends with the arena. */
#pragma once

#include "base/arena.h"
#include "param/schema.h"

/* JSON for GET /v1/effects: the effects, presets, formats, targets and samples that this machine offers. */
const char *describe_catalogue(struct arena *arena);

/* JSON for GET /openapi.json; the same on every machine. */
const char *describe_openapi(struct arena *arena);

/* Terminal text for one table and those nested in it. The request's table only names the effects. */
const char *describe_help(struct arena *arena, const struct schema *schema);

/* The setting max_frames as "--max-frames" and as "FXD_MAX_FRAMES". */
const char *describe_flag(struct arena *arena, const char *setting);
const char *describe_variable(struct arena *arena, const char *setting);

/* Terminal text that shows each row under both of those names. */
const char *describe_settings_help(struct arena *arena, const struct schema *settings);

/* Markdown for docs/reference.md: the request, the effects, the settings and the errors. */
const char *describe_reference(struct arena *arena, const struct schema *settings);
