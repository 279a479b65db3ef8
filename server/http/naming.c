#include "http/naming.h"

#include "base/file.h"

#include <isa-l/crc64.h>
#include <nettle/umac.h>
#include <stdlib.h>

struct naming {
    struct digest build;
    struct umac128_ctx secret_sum; /* with a random key, and nothing added yet */
};

static bool digest_program(struct digest *digest, struct error *error)
{
    struct arena *scratch = arena_new();
    struct bytes program;
    bool read = file_read(scratch, "/proc/self/exe", &program, error);
    if (read)
        *digest = digest_of_parts(&program, 1);
    arena_free(scratch);
    return read;
}

struct naming *naming_new(struct arena *arena, struct error *error)
{
    struct naming *naming = ARENA_NEW(arena, struct naming);
    uint8_t secret[UMAC_KEY_SIZE];
    arc4random_buf(secret, sizeof secret);
    umac128_set_key(&naming->secret_sum, secret);
    return digest_program(&naming->build, error) ? naming : NULL;
}

struct result_names naming_apply(const struct naming *naming, const char *renderer, const struct order *order)
{
    uint64_t checksums[BINDING_MOST_PICTURES][2] = { 0 };
    uint8_t secret_sums[BINDING_MOST_PICTURES][UMAC128_DIGEST_SIZE] = { 0 };
    for (int slot = 0; slot < BINDING_MOST_PICTURES; slot++) {
        struct bytes picture = order->pictures[slot];
        if (picture.size == 0)
            continue;
        checksums[slot][0] = picture.size;
        checksums[slot][1] = crc64_ecma_refl(0, picture.data, picture.size);
        struct umac128_ctx sum = naming->secret_sum;
        umac128_update(&sum, picture.size, picture.data);
        umac128_digest(&sum, sizeof secret_sums[slot], secret_sums[slot]);
    }
    struct result_names names;
    const struct bytes public_parts[] = { BYTES_OF(naming->build), bytes_of_text(renderer), order->request,
                                          BYTES_OF(checksums) };
    names.tag = digest_of_parts(public_parts, COUNT_OF(public_parts));
    const struct bytes all_parts[] = { BYTES_OF(names.tag), BYTES_OF(secret_sums) };
    names.key = digest_of_parts(all_parts, COUNT_OF(all_parts));
    return names;
}
