/* Whatever goes into a stream, by either method, inflates to the same bytes. */
#include "arena_fixture.h"
#include "encode/deflater.h"

#include <isa-l/igzip_lib.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

enum { LARGE = 300000 };

/* `methods` has a letter for each equal piece: r for runs, m for matches. Returns the stream's size. */
static size_t assert_round_trip(const uint8_t *data, size_t size, const char *methods)
{
    struct arena *arena = arena_new();
    struct deflater *deflater = deflater_new(arena);
    struct buffer *stream = buffer_new(arena);
    deflater_begin(deflater, stream);
    for (size_t i = 0, count = strlen(methods); i < count; i++) {
        size_t start = size * i / count, end = size * (i + 1) / count;
        deflater_add(deflater, (struct bytes){ data + start, end - start },
                     methods[i] == 'r' ? DEFLATE_RUNS : DEFLATE_MATCHES, end == size);
    }
    struct inflate_state *state = ARENA_NEW(arena, struct inflate_state);
    uint8_t *inflated = arena_alloc(arena, size + 1);
    isal_inflate_init(state);
    state->crc_flag = ISAL_ZLIB;
    state->next_in = stream->data;
    state->avail_in = stream->size;
    state->next_out = inflated;
    state->avail_out = size + 1;
    assert_int_equal(isal_inflate(state), ISAL_DECOMP_OK);
    assert_int_equal(state->block_state, ISAL_BLOCK_FINISH);
    assert_int_equal(state->total_out, size);
    assert_memory_equal(inflated, data, size);
    size_t packed = stream->size;
    arena_free(arena);
    return packed;
}

static void runs_of_every_length(void **state)
{
    uint8_t *data = arena_alloc(*state, LARGE);
    size_t size = 0;
    for (int length = 1; length < 560; size += length++) {
        memset(data + size, length, length);
        assert_round_trip(data + size, length, "r");
    }
    assert_true(assert_round_trip(data, size, "r") < size / 10);
}

/* The bursts of noise are too rare to be sampled, so their bytes have the longest codes. */
static void methods_mix(void **state)
{
    uint8_t *data = arena_alloc(*state, LARGE);
    unsigned seed = 1;
    for (size_t i = 0; i < LARGE; i++)
        data[i] = i % (LARGE / 3) > LARGE / 3 - 200 ? rand_r(&seed) : __builtin_ctz(rand_r(&seed) | 1 << 20);
    static const char *const orders[] = { "r", "m", "rm", "mr", "mmrrmr", "rmrmm" };
    for (int i = 0; i < COUNT_OF(orders); i++)
        assert_true(assert_round_trip(data, LARGE, orders[i]) < LARGE / 2);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(runs_of_every_length),
        cmocka_unit_test(methods_mix),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
