#include "base/clock.h"
#include "base/digest.h"
#include "base/file.h"
#include "jobs/runner.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Seconds between looks at the store: for jobs that other instances took in or left, and for expired ones. */
static const double POLL_INTERVAL = 0.25, SWEEP_INTERVAL = 60;

static const char *default_path(struct arena *arena)
{
    return arena_printf(arena, "%s/fxd/jobs.db", file_xdg_folder(arena, "XDG_STATE_HOME", ".local/state"));
}

static bool sweep_expired(struct crew *crew, void *context, struct arena *scratch)
{
    (void)crew, (void)scratch;
    struct jobs *jobs = context;
    jobs->store->does->sweep(jobs->store, clock_unix() - jobs->config.ttl, &(struct error){ 0 });
    return false;
}

struct jobs *jobs_start(struct arena *arena, const struct jobs_config *config, struct pool *pool,
                        struct remote *remote, struct error *error)
{
    struct jobs *jobs = ARENA_NEW(arena, struct jobs);
    *jobs = (struct jobs){ .config = *config, .pool = pool, .remote = remote };
    jobs->config.limits.max_result = LESSER(config->limits.max_result, (size_t)STORE_LARGEST_RESULT);
    const char *place = config->store ? config->store : default_path(arena);
    jobs->store =
        strstr(place, "://") ? redis_store_new(arena, place, error) : sqlite_store_new(arena, place, error);
    if (!jobs->store)
        return NULL;
    jobs->store->most_bytes = config->store_size;
    bool started =
        (jobs->webhooks =
             webhooks_start(arena, jobs->store, config->webhook_secret, config->allowed_webhooks, error)) &&
        (jobs->runners = crew_start(arena, config->runners, POLL_INTERVAL, runner_take_next, jobs, error)) &&
        crew_start(arena, 1, fmin(SWEEP_INTERVAL, config->ttl), sweep_expired, jobs, error);
    return started ? jobs : NULL;
}

const struct jobs_config *jobs_config(const struct jobs *jobs)
{
    return &jobs->config;
}

void jobs_drain(struct jobs *jobs)
{
    crew_dismiss(jobs->runners);
}

bool jobs_are_idle(const struct jobs *jobs)
{
    return crew_is_idle(jobs->runners);
}

long jobs_ended(const struct jobs *jobs, enum job_state state)
{
    return jobs->ended[state];
}

/* Everything but a URL is read now, so that any instance can run the job whatever becomes of a file. */
static bool collect_input(const struct jobs *jobs, struct arena *arena,
                          const struct job_submission *submission, struct job_input *input,
                          struct error *error)
{
    const struct binding *binding = submission->binding;
    const char *urls[BINDING_MOST_PICTURES] = { 0 };
    for (int slot = 0; slot < binding->picture_count; slot++) {
        const char *name = binding->pictures[slot].name;
        urls[slot] = picture_name_is_url(name) ? name : NULL;
        if (urls[slot]
                ? !remote_allows(jobs->remote, name, error)
                : !local_picture(arena, name, &submission->sources, &input->parts[slot].content, error)) {
            error_locate(error, binding->pictures[slot].pointer);
            return false;
        }
    }
    input->part_count = binding->picture_count;
    input->request = bytes_of_text(binding_print_renamed(arena, binding, urls));
    return true;
}

static const char *digest_name(struct arena *arena, const struct bytes *parts, int count)
{
    struct digest digest = digest_of_parts(parts, count);
    return digest_text(arena, &digest, sizeof digest.bytes);
}

static const char *fingerprint_of(struct arena *arena, const struct job *job, struct bytes request)
{
    struct bytes submitted[] = { request, bytes_of_text(job->webhook), bytes_of_text(job->metadata) };
    return digest_name(arena, submitted, COUNT_OF(submitted));
}

/* Leaves out what a release supplies, its defaults and its samples, so that a retry may cross an upgrade. */
static struct bytes given_request(struct arena *arena, const struct binding *binding,
                                  const struct job_input *input)
{
    const char *names[BINDING_MOST_PICTURES] = { 0 };
    for (int slot = 0; slot < binding->picture_count; slot++) {
        const char *name = binding->pictures[slot].name;
        bool by_name = picture_name_is_url(name) || picture_name_after(name, "sample:");
        names[slot] = by_name ? name : digest_name(arena, &input->parts[slot].content, 1);
    }
    return binding_print_given(arena, binding, names);
}

/* Makes `job` the one that already has its key. */
static bool adopt_earlier(struct jobs *jobs, struct arena *arena, const char *id, struct job *job,
                          struct error *error)
{
    const char *fingerprint = job->fingerprint;
    return jobs_get(jobs, arena, id, job, error) &&
           (strcmp(job->fingerprint, fingerprint) == 0 ||
            error_set(error, ERROR_KEY_REUSED,
                      "This Idempotency-Key was first sent with a different request."));
}

static bool store_job(struct jobs *jobs, struct arena *arena, struct job *job, struct bytes key,
                      struct bytes input, struct error *error)
{
    const char *id;
    if (!jobs->store->does->add(jobs->store, arena, job, key.size ? digest_name(arena, &key, 1) : "", input,
                                &id, error))
        return false;
    if (!id)
        return error_set(
            error, ERROR_BUSY,
            "The job store is at its limit of %zu bytes (FXD_STORE_SIZE). Delete finished jobs, or wait "
            "for them to expire.",
            jobs->config.store_size);
    if (strcmp(id, job->id) != 0)
        return adopt_earlier(jobs, arena, id, job, error);
    crew_wake(jobs->runners);
    return true;
}

bool jobs_submit(struct jobs *jobs, struct arena *arena, const struct job_submission *submission,
                 struct job *job, struct error *error)
{
    if (*submission->webhook && !webhooks_admit(jobs->webhooks, arena, submission->webhook, error)) {
        error_locate(error, "/webhook");
        return false;
    }
    *job = (struct job){ .id = digest_random_name(arena, JOB_ID_BYTES),
                         .created = clock_unix(),
                         .metadata = submission->metadata,
                         .webhook = submission->webhook,
                         .outcome = "" };
    struct job_input input = { 0 };
    if (!collect_input(jobs, arena, submission, &input, error))
        return false;
    struct bytes key = bytes_of_text(submission->idempotency_key);
    job->fingerprint =
        key.size ? fingerprint_of(arena, job, given_request(arena, submission->binding, &input)) : "";
    return store_job(jobs, arena, job, key, job_input_pack(arena, &input), error);
}

static bool refuse_unknown(const struct jobs *jobs, struct error *error)
{
    return error_set(error, ERROR_NOT_FOUND,
                     "There is no such job. A finished one is kept for %g seconds (FXD_JOB_TTL).",
                     jobs->config.ttl);
}

bool jobs_get(struct jobs *jobs, struct arena *arena, const char *id, struct job *job, struct error *error)
{
    return jobs->store->does->get(jobs->store, arena, id, job, error) &&
           (job->id || refuse_unknown(jobs, error));
}

bool jobs_read_result(struct jobs *jobs, struct arena *arena, const struct job *job, struct extent extent,
                      struct bytes *result, struct error *error)
{
    enum job_state state;
    return jobs->store->does->read(jobs->store, arena, job->id, extent, result, &state, error) &&
           (state == JOB_DONE || refuse_unknown(jobs, error));
}

bool jobs_cancel(struct jobs *jobs, struct arena *arena, struct job *job, struct error *error)
{
    return runner_end_job(jobs, arena, job, JOB_CANCELLED, (struct bytes){ 0 }, error) &&
           (job_is_finished(job) || jobs_get(jobs, arena, job->id, job, error));
}

bool jobs_remove(struct jobs *jobs, const struct job *job, struct error *error)
{
    return jobs->store->does->remove(jobs->store, job->id, error);
}
