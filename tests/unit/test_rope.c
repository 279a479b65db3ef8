#include "base/blob.h"
#include "base/descriptor.h"
#include "base/memfile.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>
#include <unistd.h>

#include <cmocka.h>

#include "arena_fixture.h"

/* "AD" with parts of "..bcef" spliced in, or NULL. */
static struct blob *spliced(struct arena *arena, const struct splice *splices, int count, int claimed_count)
{
    struct error error;
    int file = memfile_new(&error), source = memfile_new(&error);
    assert_int_equal(write(file, "AD", 2), 2);
    assert_int_equal(write(source, "..bcef..", 8), 8);
    assert_int_equal(write(source, splices, count * sizeof *splices), count * sizeof *splices);
    struct blob *blob = blob_map_spliced(file, source, claimed_count, &error);
    arena_defer(arena, blob_release, blob);
    descriptor_close(&file);
    descriptor_close(&source);
    return blob;
}

static void every_cut_of_a_spliced_file_is_right(void **arena)
{
    static const char whole[] = "AbcDefbc";
    struct rope rope =
        blob_rope(spliced(*arena, (struct splice[]){ { 1, 2, 2 }, { 2, 4, 2 }, { 2, 2, 2 } }, 3, 3));
    assert_int_equal(rope.size, strlen(whole));
    for (size_t first = 0; first < rope.size; first++)
        for (size_t end = first + 1; end <= rope.size; end++) {
            struct bytes cut = rope_flatten(*arena, rope_cut(*arena, rope, first, end));
            assert_int_equal(cut.size, end - first);
            assert_memory_equal(cut.data, whole + first, cut.size);
        }
}

static void splices_that_do_not_fit_are_refused(void **arena)
{
    static const struct splice unfit[][2] = {
        { { 0, 0, 1 }, { 3, 0, 1 } },
        { { 2, 0, 1 }, { 1, 0, 1 } },
        { { 0, 0, 1 }, { 1, 99, 0 } },
        { { 0, 0, 1 }, { 1, 2, SIZE_MAX } },
    };
    for (int i = 0; i < COUNT_OF(unfit); i++)
        assert_null(spliced(*arena, unfit[i], 2, 2));
    assert_non_null(spliced(*arena, unfit[0], 1, 1));
    assert_null(spliced(*arena, unfit[0], 1, 2));
    assert_null(spliced(*arena, unfit[0], 1, -1));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cut_of_a_spliced_file_is_right),
        cmocka_unit_test(splices_that_do_not_fit_are_refused),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
