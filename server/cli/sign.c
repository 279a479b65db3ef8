/* fxd sign */
#include "base/text.h"
#include "cli/commands.h"
#include "http/signature.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

/* Escapes what a browser would escape on the way, since the signature must match the URL as it is sent. */
static void append_escaped(struct buffer *out, const char *text, const char *kept)
{
    for (const unsigned char *at = (const unsigned char *)text; *at; at++)
        buffer_printf(out, (*at < 128 && isalnum(*at)) || strchr(kept, *at) ? "%c" : "%%%02X", *at);
}

/* The first word may be a URL or a target; the others are key=value pairs. Returns what precedes the target.
 */
static const char *build_target(struct arena *arena, struct words words, struct buffer *target)
{
    const char *origin = "", *route = words.count ? strstr(words.list[0], "/v1/render") : NULL;
    if (route && strcspn(words.list[0], "=") < (size_t)(route - words.list[0]))
        route = NULL;
    buffer_printf(target, SIGNED_PREFIX);
    if (route) {
        origin = arena_text(arena, words.list[0], (size_t)(route - words.list[0]));
        append_escaped(target, strchr(route, '?') ? strchr(route, '?') + 1 : "", "-._~:/,=&%+;@!$()*?");
    }
    for (int i = route != NULL; i < words.count; i++) {
        buffer_printf(target, target->size > strlen(SIGNED_PREFIX) ? "&" : "");
        append_escaped(target, words.list[i], "-._~:/,=");
    }
    return origin;
}

bool command_sign(struct arena *arena, struct words words, struct error *error)
{
    const char *lifetime = words_take_option(&words, "--expires-in");
    const struct settings *settings = settings_read(arena, &words, error);
    if (!settings)
        return false;
    struct buffer *target = buffer_new(arena);
    const char *origin = build_target(arena, words, target);
    if (target->size == strlen(SIGNED_PREFIX))
        return error_set(error, ERROR_MALFORMED_REQUEST,
                         "Give a /v1/render? URL, or key=value pairs, to sign.");
    if (lifetime) {
        char *end;
        long seconds = strtol(lifetime, &end, 10);
        if (*end || seconds <= 0 || seconds > INT32_MAX)
            return error_set(error, ERROR_INVALID_VALUE, "--expires-in is %.40s, but must be whole seconds.",
                             lifetime);
        buffer_printf(target, "&expires=%ld", time(NULL) + seconds);
    }
    const char *signed_target = signature_add(arena, settings->server.signing_keys, buffer_text(target));
    if (!signed_target)
        return error_set(error, ERROR_INVALID_VALUE, "Set FXD_SIGNING_KEYS to the server's keys.");
    return command_print(arena_printf(arena, "%s%s\n", origin, signed_target), error);
}
