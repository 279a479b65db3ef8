#include "jobs/runner.h"

#include "base/clock.h"
#include "base/log.h"
#include "fetch/gather.h"

#include <math.h>
#include <unistd.h>

/* Seconds. A dead instance's job is due again at most LEASE after its death. */
static const double LEASE = 10, RENEWAL_INTERVAL = 2, REPORT_INTERVAL = 0.25;

enum { MOST_CRASHES = 3, MOST_DELIVERIES = 360 /* an hour of leases */, RETRY_MICROSECONDS = 500000 };

struct run {
    struct jobs *jobs;
    struct crew *crew;
    struct arena *arena;
    struct ticket ticket;
    struct job job;
    double reported, renewed; /* when last */
    bool ended_elsewhere;     /* cancelled, or finished by another instance */
    bool crowded_out;         /* it spent most of its time waiting for a worker */
};

/* Passes `ok` on, and logs the start and the end of an outage. */
static bool note_store(struct jobs *jobs, bool ok, const struct error *error)
{
    if (atomic_exchange(&jobs->store_is_down, !ok) == ok)
        log_printf(ok ? LOG_LEVEL_INFO : LOG_LEVEL_WARNING, "%s",
                   ok ? "The job store works again." : error->detail);
    return ok;
}

static void renew_lease(struct run *run)
{
    struct store *store = run->jobs->store;
    if (clock_now() - run->renewed >= RENEWAL_INTERVAL &&
        store->does->postpone(store, &run->ticket, LEASE, &(struct error){ 0 }))
        run->renewed = clock_now();
}

/* While the store is down the render goes on: its result is the same whoever else may start it. */
static bool keep_running(void *context, double progress)
{
    struct run *run = context;
    struct store *store = run->jobs->store;
    if (clock_now() - run->reported >= REPORT_INTERVAL) {
        bool changed;
        run->job.progress = progress;
        if (store->does->update(store, &run->job, &changed, &(struct error){ 0 })) {
            run->ended_elsewhere = !changed;
            renew_lease(run);
        }
        run->reported = clock_now();
    }
    return !run->ended_elsewhere && !crew_is_leaving(run->crew);
}

static struct blob *render_input(struct run *run, const struct job_input *input,
                                 const struct binding *binding, struct rendered *rendered,
                                 struct error *error)
{
    struct arena *arena = run->arena;
    const struct jobs *jobs = run->jobs;
    struct patience patience = { clock_now() + jobs->config.timeout, keep_running, run };
    struct gathering gathering = { .local = { .parts = input->parts, .part_count = input->part_count },
                                   .remote = jobs->remote,
                                   .patience = &patience };
    struct order order = { .limits = jobs->config.limits };
    if (!gather_pictures(arena, binding, &gathering, order.pictures, error))
        return NULL;
    order.request = binding_print_canonical(arena, binding);
    struct blob *file = pool_render(jobs->pool, &order, PRIORITY_JOB, &patience, rendered, error);
    arena_defer(arena, blob_release, file);
    double waited = rendered->seconds[PHASE_WAIT]; /* 0 if no worker ever started */
    run->crowded_out =
        !file && error->code == ERROR_DEADLINE_PASSED && (waited == 0 || waited > jobs->config.timeout / 2);
    return file;
}

/* A whole id opens the job's result, so the log gets only its start. */
static void log_end(struct arena *arena, const struct job *job)
{
    const struct log_field fields[] = {
        { "job", arena_printf(arena, "%.8s", job->id), 0 },
        { "state", job_state_name(job->state), 0 },
        { "ms", NULL, round((job->finished - job->created) * 1000) },
        { "outcome", job->outcome, 0 },
    };
    log_event(LOG_LEVEL_INFO, "job", fields, COUNT_OF(fields));
}

bool runner_end_job(struct jobs *jobs, struct arena *arena, struct job *job, enum job_state state,
                    struct bytes result, struct error *error)
{
    struct job ended = *job;
    ended.state = state;
    ended.finished = clock_unix();
    bool changed;
    if (!jobs->store->does->finish(jobs->store, &ended, result, webhook_message(arena, &ended), &changed,
                                   error))
        return false;
    if (!changed)
        return true;
    *job = ended;
    jobs->ended[state]++;
    log_end(arena, job);
    if (*job->webhook)
        webhooks_wake(jobs->webhooks);
    return true;
}

/* Keeps trying, since the work is done and only the store stands in the way. */
static bool end_patiently(struct run *run, enum job_state state, struct bytes result)
{
    struct error error;
    while (!note_store(run->jobs, runner_end_job(run->jobs, run->arena, &run->job, state, result, &error),
                       &error)) {
        if (crew_is_leaving(run->crew))
            return false;
        usleep(RETRY_MICROSECONDS);
        renew_lease(run);
    }
    return true;
}

static void hand_back(struct run *run, double delay)
{
    struct store *store = run->jobs->store;
    struct error ignored; /* the lease runs out anyway */
    run->job.state = JOB_QUEUED;
    run->job.progress = 0;
    store->does->update(store, &run->job, &(bool){ false }, &ignored);
    store->does->postpone(store, &run->ticket, delay, &ignored);
}

static bool fail_job(struct run *run, const struct error *error)
{
    run->job.outcome = job_outcome_of_error(run->arena, error);
    return end_patiently(run, JOB_FAILED, (struct bytes){ 0 });
}

/* The request was valid when it was accepted, so a newer release accepted it, as in a rolling upgrade. */
static bool pass_over(struct run *run, const struct error *error)
{
    if (run->ticket.deliveries >= MOST_DELIVERIES)
        return fail_job(run, error);
    log_printf(LOG_LEVEL_WARNING, "A job is left for a newer version of fxd: %s", error->detail);
    hand_back(run, LEASE);
    return false;
}

/* Returns whether the job has ended, so that its message can go. */
static bool run_job(struct run *run, struct bytes packed)
{
    struct error error;
    struct job_input input = job_input_unpack(run->arena, packed);
    struct bind_input request = { .body = json_parse_resolved(run->arena, input.request, &error) };
    struct binding *binding =
        request.body ? bind_request(run->arena, &request_schema, request, &error) : NULL;
    if (!binding)
        return pass_over(run, &error);
    struct rendered rendered = { 0 };
    struct blob *file = render_input(run, &input, binding, &rendered, &error);
    if (file) {
        run->job.outcome = job_outcome_of_result(run->arena, &rendered.facts, blob_rope(file).size);
        return end_patiently(run, JOB_DONE, rope_flatten(run->arena, blob_rope(file)));
    }
    if (run->ended_elsewhere)
        return true;
    run->job.crashes += rendered.crashed;
    if (error.code == ERROR_CANCELLED || run->crowded_out ||
        (rendered.crashed && run->job.crashes < MOST_CRASHES)) {
        hand_back(run, 0);
        return false;
    }
    return fail_job(run, &error);
}

static bool start_job(struct run *run, struct error *error)
{
    struct store *store = run->jobs->store;
    const char *id = run->ticket.message;
    struct bytes input;
    enum job_state state;
    if (!store->does->get(store, run->arena, id, &run->job, error) ||
        !store->does->read(store, run->arena, id, EXTENT_WHOLE, &input, &state, error))
        return false;
    bool unfinished = run->job.id && state < JOB_DONE;
    run->job.state = JOB_RUNNING;
    run->job.progress = 0;
    if (unfinished && !store->does->update(store, &run->job, &unfinished, error))
        return false;
    run->reported = run->renewed = clock_now();
    return (unfinished && !run_job(run, input)) || store->does->settle(store, &run->ticket, error);
}

bool runner_take_next(struct crew *crew, void *context, struct arena *scratch)
{
    struct jobs *jobs = context;
    struct run run = { .jobs = jobs, .crew = crew, .arena = scratch, .ticket.queue = QUEUE_JOBS };
    struct error error;
    /* A job stays free for other instances until this one can work on it. */
    if (pool_status(jobs->pool).ready == 0)
        return false;
    bool looked = jobs->store->does->take(jobs->store, scratch, LEASE, &run.ticket, &error);
    if (!note_store(jobs, looked, &error) || !run.ticket.entry)
        return false;
    crew_wake(crew);
    return note_store(jobs, start_job(&run, &error), &error);
}
