#include "base/digest.h"

#include <nettle/base16.h>
#include <nettle/base64.h>
#include <nettle/hmac.h>
#include <nettle/memops.h>
#include <stdlib.h>
#include <string.h>

struct digest digest_of_parts(const struct bytes *parts, int count)
{
    struct sha256_ctx hash;
    sha256_init(&hash);
    for (int i = 0; i < count; i++) {
        sha256_update(&hash, sizeof parts[i].size, (const uint8_t *)&parts[i].size);
        if (parts[i].size)
            sha256_update(&hash, parts[i].size, parts[i].data);
    }
    struct digest digest;
    sha256_digest(&hash, sizeof digest.bytes, digest.bytes);
    return digest;
}

struct digest digest_hmac(struct bytes key, struct bytes message)
{
    struct hmac_sha256_ctx hmac;
    hmac_sha256_set_key(&hmac, key.size, key.data);
    hmac_sha256_update(&hmac, message.size, message.data);
    struct digest digest;
    hmac_sha256_digest(&hmac, sizeof digest.bytes, digest.bytes);
    return digest;
}

bool digest_secrets_match(const char *a, const char *b)
{
    struct bytes texts[] = { bytes_of_text(a), bytes_of_text(b) };
    struct digest first = digest_of_parts(&texts[0], 1), second = digest_of_parts(&texts[1], 1);
    return memeql_sec(&first, &second, sizeof first);
}

const char *digest_text(struct arena *arena, const struct digest *digest, size_t size)
{
    char *text = arena_alloc(arena, BASE64_ENCODE_LENGTH(size) + BASE64_ENCODE_FINAL_LENGTH + 1);
    struct base64_encode_ctx encoder;
    base64url_encode_init(&encoder);
    base64_encode_final(&encoder, text + base64_encode_update(&encoder, text, size, digest->bytes));
    text[strcspn(text, "=")] = '\0';
    return text;
}

bool base64_read(struct arena *arena, const char *text, struct bytes *decoded)
{
    /* A query turns + into a space, and some encoders write the URL-safe alphabet. */
    size_t length = strlen(text), size = 0;
    char *digits = arena_text(arena, text, length);
    for (size_t i = 0; i < length; i++)
        digits[i] = digits[i] == ' ' || digits[i] == '-' ? '+' : digits[i] == '_' ? '/' : digits[i];
    struct base64_decode_ctx decoder;
    base64_decode_init(&decoder);
    bool valid = base64_decode_update(&decoder, &size, (uint8_t *)digits, length, digits);
    *decoded = (struct bytes){ (const uint8_t *)digits, size };
    return valid;
}

const char *digest_random_name(struct arena *arena, size_t size)
{
    struct digest random;
    arc4random_buf(random.bytes, size);
    char *text = arena_alloc(arena, BASE16_ENCODE_LENGTH(size) + 1);
    base16_encode_update(text, size, random.bytes);
    return text;
}
