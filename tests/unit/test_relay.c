#include "arena_fixture.h"
#include "pool/relay.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

static void free_relay(void *relay)
{
    relay_free(relay);
}

static struct relay *relay_for(struct arena *arena, int frame_count, struct batch batch, int spare_slots,
                               int workers)
{
    struct pass_shape shape = {
        .frame_count = frame_count, .relays = true, .batch = batch, .most_spare_slots = spare_slots
    };
    struct relay *relay = ARENA_NEW(arena, struct relay);
    *relay = relay_new(&shape, workers);
    arena_defer(arena, free_relay, relay);
    return relay;
}

static const struct batch VIDEO = { 1, 0 };

static void the_join_draws_the_first_frame_and_others_fill_the_slots_after_it(void **arena)
{
    struct relay *relay = relay_for(*arena, 10, VIDEO, 2, 2);
    assert_int_equal(relay_claim(relay), 1);
    relay_want(relay, 0);
    assert_false(relay_holds_wanted(relay));
    assert_int_equal(relay_claim(relay), 2);
    assert_false(relay_has_room(relay));

    relay_want(relay, 1);
    assert_true(relay_is_awaited(relay));
    assert_int_equal(relay_claim(relay), 3);
    relay_deliver(relay, 1, 1);
    assert_false(relay_is_awaited(relay));
    assert_true(relay_holds_wanted(relay));
    assert_false(relay_has_room(relay)); /* frame 4 would overwrite it before it is read */
    assert_false(relay_has_piece(relay));
}

static void a_slot_is_not_given_out_while_a_skipped_frame_is_drawn_into_it(void **arena)
{
    struct relay *relay = relay_for(*arena, 10, VIDEO, 1, 2);
    relay_want(relay, 0);
    assert_int_equal(relay_claim(relay), 1);
    relay_want(relay, 2);
    assert_false(relay_has_room(relay));
    relay_deliver(relay, 1, 1);
    assert_true(relay_has_room(relay));
    relay_want(relay, 9);
    assert_false(relay_holds_wanted(relay) || relay_has_room(relay));
}

static void without_slots_the_join_draws_everything(void **arena)
{
    (void)arena;
    struct relay relay = relay_new(&(struct pass_shape){ .frame_count = 10, .batch = VIDEO }, 2);
    relay_want(&relay, 4);
    assert_false(relay_has_room(&relay) || relay_is_awaited(&relay) || relay_has_piece(&relay));
}

enum { MOST_WORKERS = 16, MOST_SLOTS = 128, EMPTY = -1 };

struct crew {
    struct relay *relay;
    struct {
        enum { IDLE, DRAWING, PACKING } doing;
        int index, span;
    } workers[MOST_WORKERS];
    int slots[MOST_SLOTS]; /* the frame that each really holds */
    int pieces_done;
};

static void assert_batch_is_there(const struct crew *crew, int piece)
{
    const struct relay *relay = crew->relay;
    int first = piece / relay->batch.pieces * relay->batch.frames;
    for (int frame = first; frame < LESSER(first + relay->batch.frames, relay->frame_count); frame++)
        assert_int_equal(crew->slots[frame % relay->slot_count], frame);
}

/* Ends what the worker is doing, or starts something. */
static void nudge(struct crew *crew, int worker)
{
    struct relay *relay = crew->relay;
    int *index = &crew->workers[worker].index, did = crew->workers[worker].doing;
    crew->workers[worker].doing = IDLE;
    if (did == DRAWING) {
        int count = 1 + *index % crew->workers[worker].span;
        for (int frame = *index; frame < *index + count; frame++)
            crew->slots[frame % relay->slot_count] = frame;
        relay_deliver(relay, *index, count);
    } else if (did == PACKING) {
        assert_batch_is_there(crew, *index);
        relay_finish_piece(relay, *index);
        crew->pieces_done++;
    } else if (relay_has_piece(relay)) {
        crew->workers[worker].doing = PACKING;
        *index = relay_claim_piece(relay);
        assert_batch_is_there(crew, *index);
    } else if (relay_has_room(relay) && (!relay->has_one_drawer || worker == 0)) {
        crew->workers[worker].doing = DRAWING;
        crew->workers[worker].span = relay_room(relay, relay->has_one_drawer ? MOST_SLOTS : 1);
        *index = relay_claim(relay);
        crew->slots[*index % relay->slot_count] = EMPTY;
    }
}

static void every_piece_finds_its_batch_whole_in_whatever_order_workers_finish(void **arena)
{
    for (unsigned run = 0, seed = 1; run < 500; run++) {
        int workers = 1 + rand_r(&seed) % MOST_WORKERS, frame_count = 1 + rand_r(&seed) % 60;
        struct batch batch = { 1 + rand_r(&seed) % 9, 1 + rand_r(&seed) % 5 };
        struct crew crew = { .relay = relay_for(*arena, frame_count, batch, rand_r(&seed) % 20, workers) };
        crew.relay->has_one_drawer = run % 2;
        int piece_count = (frame_count + batch.frames - 1) / batch.frames * batch.pieces;
        for (int turn = 0; turn < 100000 && crew.pieces_done < piece_count; turn++)
            nudge(&crew, rand_r(&seed) % workers);
        assert_int_equal(crew.pieces_done, piece_count);
        assert_false(relay_has_piece(crew.relay) || relay_has_room(crew.relay));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_join_draws_the_first_frame_and_others_fill_the_slots_after_it),
        cmocka_unit_test(a_slot_is_not_given_out_while_a_skipped_frame_is_drawn_into_it),
        cmocka_unit_test(without_slots_the_join_draws_everything),
        cmocka_unit_test(every_piece_finds_its_batch_whole_in_whatever_order_workers_finish),
    };
    return cmocka_run_group_tests(tests, open_arena, close_arena);
}
