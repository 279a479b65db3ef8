#include "pool/relay.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>

#include <cmocka.h>

static void the_join_draws_the_first_frame_and_others_fill_the_slots_after_it(void **state)
{
    (void)state;
    struct relay relay = relay_new(10, 3, 2);
    assert_false(relay_has_room(&relay));
    relay_want(&relay, 0);
    assert_int_equal(relay_slot_of(&relay, 0), -1);
    assert_int_equal(relay_claim(&relay), 1);
    assert_int_equal(relay_claim(&relay), 2);
    assert_false(relay_has_room(&relay));

    relay_want(&relay, 1);
    assert_true(relay_is_awaited(&relay));
    assert_int_equal(relay_claim(&relay), 3);
    relay_deliver(&relay, 1);
    assert_false(relay_is_awaited(&relay));
    assert_int_equal(relay_slot_of(&relay, 1), 1);
    assert_false(relay_has_room(&relay)); /* frame 4 would overwrite it before it is read */
}

static void a_slot_is_not_given_out_while_a_skipped_frame_is_drawn_into_it(void **state)
{
    (void)state;
    struct relay relay = relay_new(10, 2, 2);
    relay_want(&relay, 0);
    assert_int_equal(relay_claim(&relay), 1);
    relay_want(&relay, 2);
    assert_false(relay_has_room(&relay));
    relay_deliver(&relay, 1);
    assert_true(relay_has_room(&relay));
    relay_want(&relay, 9);
    assert_int_equal(relay_slot_of(&relay, 9), -1);
    assert_false(relay_has_room(&relay));
}

static void without_slots_the_join_draws_everything(void **state)
{
    (void)state;
    struct relay relay = relay_new(10, 0, 2);
    relay_want(&relay, 4);
    assert_false(relay_has_room(&relay) || relay_is_awaited(&relay));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_join_draws_the_first_frame_and_others_fill_the_slots_after_it),
        cmocka_unit_test(a_slot_is_not_given_out_while_a_skipped_frame_is_drawn_into_it),
        cmocka_unit_test(without_slots_the_join_draws_everything),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
