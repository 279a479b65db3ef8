#include "base/blob.h"
#include "base/descriptor.h"
#include "base/memfile.h"

#include <setjmp.h>
#include <stdarg.h>
#include <unistd.h>

#include <cmocka.h>

static void parts_come_back_aligned_and_sealing_keeps_them(void **state)
{
    (void)state;
    struct error error;
    const struct bytes parts[] = { bytes_of_text("odd"), { 0 }, bytes_of_text("sixteen bytes ok") };
    int file = memfile_of_parts(parts, COUNT_OF(parts), &error);
    assert_true(memfile_seal(file, &error));
    assert_int_equal(ftruncate(file, 0), -1);
    assert_int_equal(pwrite(file, "x", 1, 0), -1);

    struct blob *blob = blob_map(file, &error);
    struct bytes rest = blob_bytes(blob);
    for (int i = 0; i < COUNT_OF(parts); i++) {
        struct bytes part = memfile_next_part(&rest);
        assert_int_equal((uintptr_t)part.data % 16, 0);
        assert_int_equal(part.size, parts[i].size);
        assert_memory_equal(part.data, parts[i].data, part.size);
    }
    assert_int_equal(rest.size, 0);
    blob_release(blob);
    descriptor_close(&file);
}

int main(void)
{
    const struct CMUnitTest tests[] = { cmocka_unit_test(parts_come_back_aligned_and_sealing_keeps_them) };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
