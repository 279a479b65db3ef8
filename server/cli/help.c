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

static bool print_usage(void)
{
    fputs(USAGE, stdout);
    for (const struct schema *const *effect = effect_schemas; *effect; effect++)
        if ((*effect)->param_count)
            printf(", %s", (*effect)->name);
    return puts(".") >= 0;
}

bool command_help(struct arena *arena, struct words words, struct error *error)
{
    if (words.count == 0)
        return print_usage();
    const char *topic = words.list[0];
    if (strcmp(topic, settings_schema.name) == 0)
        return fputs(describe_settings_help(arena, &settings_schema), stdout) >= 0;
    if (strcmp(topic, request_schema.name) == 0)
        return fputs(describe_help(arena, &request_schema), stdout) >= 0;
    struct suggestion suggestion = { .typed = topic };
    suggestion_offer(&suggestion, settings_schema.name);
    suggestion_offer(&suggestion, request_schema.name);
    for (const struct schema *const *effect = effect_schemas; *effect; effect++) {
        if (strcmp(topic, (*effect)->name) == 0)
            return fputs(describe_help(arena, *effect), stdout) >= 0;
        suggestion_offer(&suggestion, (*effect)->name);
    }
    return error_set(error, ERROR_INVALID_VALUE, "There is no help on `%.60s`. Try `fxd help%s%s`.", topic,
                     suggestion.best ? " " : "", suggestion.best ? suggestion.best : "");
}

bool command_describe(struct arena *arena, struct words words, struct error *error)
{
    const char *what = words.count == 1 ? words.list[0] : "";
    if (strcmp(what, "openapi") == 0)
        return fputs(describe_openapi(arena), stdout) >= 0;
    if (strcmp(what, "reference") == 0)
        return fputs(describe_reference(arena, &settings_schema), stdout) >= 0;
    return error_set(error, ERROR_MALFORMED_REQUEST, "`fxd describe` takes openapi or reference.");
}
