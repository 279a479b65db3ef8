/* SHA-256, HMAC, base64 and random names, through nettle and the kernel. */
#pragma once

#include "base/buffer.h"

struct digest {
    uint8_t bytes[32];
};

/* Of the parts and their sizes, so that moving a byte from one part to the next changes it. */
struct digest digest_of_parts(const struct bytes *parts, int count);

struct digest digest_hmac(struct bytes key, struct bytes message);

/* Compares in a time that tells nothing about either text's content. */
bool digest_secrets_match(const char *a, const char *b);

/* Unpadded base64url of the first `size` bytes. */
const char *digest_text(struct arena *arena, const struct digest *digest, size_t size);

/* Either alphabet, padded or not. */
bool base64_read(struct arena *arena, const char *text, struct bytes *decoded);

/* `size` unguessable bytes, at most 32, in hexadecimal. */
const char *digest_random_name(struct arena *arena, size_t size);
