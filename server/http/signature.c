#include "http/signature.h"

#include "base/digest.h"
#include "base/text.h"

#include <string.h>

#define MARKER "&signature="

static const char *sign(struct arena *arena, const char *key, size_t key_length, const char *text,
                        size_t length)
{
    struct digest mac = digest_hmac((struct bytes){ (const uint8_t *)key, key_length },
                                    (struct bytes){ (const uint8_t *)text, length });
    return digest_text(arena, &mac, sizeof mac.bytes);
}

const char *signature_add(struct arena *arena, const char *keys, const char *target)
{
    const char *key;
    size_t length;
    if (!text_next_entry(&keys, &key, &length))
        return NULL;
    return arena_printf(arena, "%s" MARKER "%s", target, sign(arena, key, length, target, strlen(target)));
}

bool signature_holds(struct arena *arena, const char *keys, const char *target)
{
    const char *marker = strrchr(target, '&'), *key;
    if (!text_starts_with(target, SIGNED_PREFIX) || !marker || !text_starts_with(marker, MARKER))
        return false;
    bool holds = false;
    for (size_t length; text_next_entry(&keys, &key, &length);)
        holds |= digest_secrets_match(marker + strlen(MARKER),
                                      sign(arena, key, length, target, (size_t)(marker - target)));
    return holds;
}
