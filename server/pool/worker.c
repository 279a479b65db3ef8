#include "pool/worker.h"

#include "base/clock.h"
#include "base/memfile.h"
#include "base/process.h"
#include "pool/message.h"
#include "pool/sandbox.h"
#include "render/warm.h"

#include <errno.h>
#include <malloc.h>
#include <stdlib.h>

/*
 * Bytes. Mesa keeps each shader in many 32 KiB slabs that it barely fills; under the small heap each is
 * mapped by itself, so its unused pages cost nothing.
 */
enum { KEPT_HEAP = 32 << 20, WARM_UP_HEAP = 60000 };

/* Bytes above its size at the start, with nothing in hand, at which a worker asks to be replaced. */
enum { MOST_GROWTH = 192 << 20 };

/* Seconds after which a step starts no further frame, since a still may be waiting. */
static const double SPAN_SECONDS = 0.003;

struct worker {
    struct render_host host; /* first, so that it leads back here */
    size_t starting_size;
    bool grown; /* when it last had nothing in hand */
    /* The animation in hand. */
    uint64_t pass;
    struct arena *arena;
    struct render *render;
    bool paused; /* in one of its steps */
};

static struct command obey_next(struct worker *worker);

static size_t private_size(void)
{
    struct process_memory memory = process_memory();
    return memory.resident - memory.shared;
}

static bool has_grown(const struct worker *worker)
{
    if (SANITIZED || private_size() < worker->starting_size + MOST_GROWTH)
        return false;
    malloc_trim(0);
    return private_size() >= worker->starting_size + MOST_GROWTH;
}

/* Under steady load, the moment between two animations is the only one at which growth can be measured. */
static void drop_render(struct worker *worker)
{
    arena_free(worker->arena);
    worker->arena = NULL;
    worker->render = NULL;
    worker->pass = 0;
    worker->grown = has_grown(worker);
}

static struct render *open_order(struct worker *worker, struct arena *arena, int order_file,
                                 struct error *error)
{
    struct bytes packed;
    if (!blob_map_into(arena, order_file, &packed, error))
        return NULL;
    struct order order = order_unpack(packed);
    return render_open(arena, &worker->host, &order, error);
}

static bool pause_step(struct render_host *host, struct pause *pause)
{
    struct worker *worker = (struct worker *)host;
    struct report report = { .outcome = OUTCOME_PAUSED, .pause = *pause };
    if (!message_send(WORKER_SOCKET, &report, sizeof report, NO_FILES))
        return false;
    struct command command;
    worker->paused = true;
    do
        command = obey_next(worker);
    while (command.step == STEP_STILL || command.step == STEP_RELAY);
    worker->paused = false;
    pause->relayed = command.relayed;
    return command.step == STEP_GO_ON;
}

static enum outcome start(struct worker *worker, const struct pool_config *config, struct report *report)
{
    struct render_host *host = &worker->host;
    process_keep_heap(config->warm ? WARM_UP_HEAP : KEPT_HEAP);
    host->gl = gl_open(host->arena, config->device, &report->error);
    if (!host->gl || !sandbox_enter(config->worker_memory, &report->error) ||
        (config->warm && !warm_up(host, &report->error)))
        return OUTCOME_FAILED;
    snprintf(report->renderer, sizeof report->renderer, "%s", gl_renderer());
    malloc_trim(0);
    process_keep_heap(KEPT_HEAP);
    worker->starting_size = private_size();
    return OUTCOME_DONE;
}

static enum outcome render_still(struct worker *worker, const struct files *files, struct report *report)
{
    struct arena *arena = arena_new();
    struct render *render = open_order(worker, arena, files->of[FILE_ORDER], &report->error);
    enum outcome outcome = render && !render_is_still(render) ? OUTCOME_NOT_STILL : OUTCOME_FAILED;
    if (render && render_is_still(render) && render_alone(render, files->of[FILE_RESULT], &report->error)) {
        outcome = OUTCOME_DONE;
        report->facts = render_facts(render);
        render_collect_times(render, report->seconds);
    }
    arena_free(arena);
    if (!worker->render)
        worker->grown = has_grown(worker);
    return outcome;
}

static bool take_in_hand(struct worker *worker, const struct command *command, const struct files *files,
                         struct error *error)
{
    if (worker->pass == command->pass)
        return true;
    drop_render(worker);
    worker->pass = command->pass;
    worker->arena = arena_new();
    worker->render = open_order(worker, worker->arena, files->of[FILE_ORDER], error);
    return worker->render &&
           (command->step == STEP_FIT || render_adopt_fit(worker->render, files->of[FILE_FIT], error));
}

static bool run_span(struct render *render, const struct command *command, const struct files *files,
                     struct report *report)
{
    double until = clock_now() + SPAN_SECONDS;
    bool ok;
    do {
        int index = command->frame + (command->span < 0 ? -report->done : report->done);
        ok = command->step == STEP_RELAY
                 ? render_relay(render, index, &report->error)
                 : render_piece(render, index, files->of[FILE_PLAN], files->of[FILE_PIECES], &report->error);
    } while (ok && ++report->done < abs(command->span) && clock_now() < until);
    return ok;
}

static enum outcome run_step(struct render *render, const struct command *command, const struct files *files,
                             struct report *report, struct files *made)
{
    struct error *error = &report->error;
    if (command->slot_count && !render_open_slots(render, files->of[FILE_SLOTS], command->slot_count, error))
        return OUTCOME_FAILED;
    bool ok;
    report->attempt = command->attempt;
    if (command->step == STEP_FIT) {
        made->of[FILE_FIT] = render_fit(render, &report->attempt, &report->shape, error);
        ok = made->of[FILE_FIT] >= 0;
    } else if (command->step == STEP_PLAN) {
        made->of[FILE_PLAN] = render_plan(render, error);
        ok = made->of[FILE_PLAN] >= 0;
    } else if (command->step == STEP_AHEAD) {
        ok = render_draw_ahead(render, command->frame, error);
    } else if (command->step == STEP_RELAY || command->step == STEP_PIECE) {
        ok = run_span(render, command, files, report);
    } else {
        ok = render_join(render, files->of[FILE_PIECES], files->of[FILE_RESULT], &report->attempt,
                         &report->join, error);
        report->facts = render_facts(render);
    }
    render_collect_times(render, report->seconds);
    return ok ? OUTCOME_DONE : OUTCOME_FAILED;
}

static enum outcome carry_out(struct worker *worker, const struct command *command, const struct files *files,
                              struct report *report, struct files *made)
{
    if (command->step == STEP_START)
        return start(worker, &command->config, report);
    if (command->step == STEP_STILL)
        return render_still(worker, files, report);
    enum outcome outcome = OUTCOME_DONE;
    if (command->step != STEP_REST)
        outcome = take_in_hand(worker, command, files, &report->error)
                      ? run_step(worker->render, command, files, report, made)
                      : OUTCOME_FAILED;
    if (command->step == STEP_REST || (outcome == OUTCOME_FAILED && !worker->paused))
        drop_render(worker);
    return outcome;
}

/* Returns the command, whose step is STEP_NONE when the pool has gone. */
static struct command obey_next(struct worker *worker)
{
    struct command command;
    struct files files, made = NO_FILES;
    if (!message_receive(WORKER_SOCKET, &command, sizeof command, &files))
        return (struct command){ .step = STEP_NONE };
    if (command.step == STEP_GO_ON || command.step == STEP_STOP)
        return command;

    struct render_host *host = &worker->host;
    bool (*outer_pause)(struct render_host *, struct pause *) = host->pause;
    bool draws_many = command.step == STEP_FIT || command.step == STEP_PLAN || command.step == STEP_JOIN;
    host->pause = draws_many ? pause_step : NULL;
    struct report report = { 0 };
    errno = 0; /* after a crash, the sandbox reads it for the cause */
    report.outcome = carry_out(worker, &command, &files, &report, &made);
    host->pause = outer_pause;

    report.grown = worker->grown;
    bool sent = message_send(WORKER_SOCKET, &report, sizeof report, made);
    files_close(&files);
    files_close(&made);
    return sent ? command : (struct command){ .step = STEP_NONE };
}

int worker_main(void)
{
    if (!sandbox_attach_to_parent())
        return EXIT_FAILURE;
    struct worker worker = { .host.arena = arena_new() };
    while (obey_next(&worker).step != STEP_NONE)
        continue;
    drop_render(&worker);
    arena_free(worker.host.arena);
    return EXIT_SUCCESS;
}
