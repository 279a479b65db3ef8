/* fxd help and fxd describe */
#include "base/text.h"
#include "cli/commands.h"
#include "describe/describe.h"

#include <string.h>

static const char USAGE[] =
    "fxd draws a paper tear, a hose or a disintegration, as a picture or an animation.\n"
    "\n"
    "  fxd serve [--SETTING VALUE]...\n"
    "      Serve the API and the playground, by default at http://127.0.0.1:8080\n"
    "  fxd render [PICTURE] [REQUEST.json] [KEY=VALUE]... -o OUTPUT\n"
    "      Render without a server. The output's extension picks the format; - is standard input or output.\n"
    "      fxd render photo.jpg effect=tear effect.mask=claw width=640 -o torn.webp\n"
    "  fxd sign [URL] [KEY=VALUE]... [--expires-in SECONDS]\n"
    "      Sign a GET /v1/render URL with the first of FXD_SIGNING_KEYS.\n"
    "  fxd health\n"
    "      Succeed only if the server on this machine can render.\n"
    "  fxd describe openapi|reference\n"
    "      Print the OpenAPI description, or the reference in Markdown.\n"
    "  fxd --version\n"
    "  fxd help TOPIC\n"
    "      List the fields of request, settings";

static const char *usage(struct arena *arena)
{
    struct buffer *text = buffer_new(arena);
    buffer_printf(text, "%s", USAGE);
    for (const struct schema *const *effect = effect_schemas; *effect; effect++)
        if ((*effect)->param_count)
            buffer_printf(text, ", %s", (*effect)->name);
    buffer_printf(text, ".\n");
    return buffer_text(text);
}

bool command_help(struct arena *arena, struct words words, struct error *error)
{
    if (words.count == 0)
        return command_print(usage(arena), error);
    const char *topic = words.list[0];
    if (strcmp(topic, settings_schema.name) == 0)
        return command_print(describe_settings_help(arena, &settings_schema), error);
    if (strcmp(topic, request_schema.name) == 0)
        return command_print(describe_help(arena, &request_schema), error);
    struct suggestion suggestion = { .typed = topic };
    suggestion_offer(&suggestion, settings_schema.name);
    suggestion_offer(&suggestion, request_schema.name);
    for (const struct schema *const *effect = effect_schemas; *effect; effect++) {
        if (strcmp(topic, (*effect)->name) == 0)
            return command_print(describe_help(arena, *effect), error);
        suggestion_offer(&suggestion, (*effect)->name);
    }
    return error_set(error, ERROR_INVALID_VALUE, "There is no help on `%.60s`. Try `fxd help%s%s`.", topic,
                     suggestion.best ? " " : "", suggestion.best ? suggestion.best : "");
}

bool command_describe(struct arena *arena, struct words words, struct error *error)
{
    const char *what = words.count == 1 ? words.list[0] : "";
    if (strcmp(what, "openapi") == 0)
        return command_print(describe_openapi(arena), error);
    if (strcmp(what, "reference") == 0)
        return command_print(describe_reference(arena, &settings_schema), error);
    return error_set(error, ERROR_MALFORMED_REQUEST, "`fxd describe` takes openapi or reference.");
}
