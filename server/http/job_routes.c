/* /v1/jobs */
#include "base/clock.h"
#include "base/text.h"
#include "http/reply.h"
#include "http/routes.h"
#include "http/submission.h"

#include <math.h>
#include <string.h>

enum { LONGEST_METADATA = 8192, LONGEST_KEY = 255 };

/* Takes a field out of the request before it is bound; the query's wins. NULL if it is absent or null. */
static cJSON *take_field(struct exchange *exchange, struct submission *submission, const char *name)
{
    cJSON *taken = NULL, *const layers[] = { submission->body, submission->pairs };
    for (int i = 0; i < COUNT_OF(layers); i++) {
        cJSON *field = json_own(exchange->arena, cJSON_DetachItemFromObjectCaseSensitive(layers[i], name));
        if (cJSON_GetObjectItemCaseSensitive(layers[i], name))
            error_record(&exchange->error, ERROR_MALFORMED_REQUEST, json_pointer(exchange->arena, "", name),
                         "`%s` is given more than once.", name);
        taken = field ? field : taken;
    }
    return cJSON_IsNull(taken) ? NULL : taken;
}

/* The plain values of a query have no parameter to give them a type, so they are strings. */
static void quote_plain_values(cJSON *json)
{
    for (; json; json = json->next) {
        if (cJSON_IsRaw(json))
            json->type = cJSON_String;
        quote_plain_values(json->child);
    }
}

/* Numbers pass through doubles and are printed with 15 digits, which would quietly change a long id. */
static bool has_long_number(const cJSON *json)
{
    for (; json; json = json->next)
        if ((cJSON_IsNumber(json) && fabs(json->valuedouble) >= 1e15) || has_long_number(json->child))
            return true;
    return false;
}

static bool read_extras(struct exchange *exchange, struct submission *submission, struct job_submission *job)
{
    struct error *error = &exchange->error;
    cJSON *webhook = take_field(exchange, submission, "webhook");
    cJSON *metadata = take_field(exchange, submission, "metadata");
    const char *key = exchange_header(exchange, "Idempotency-Key");
    quote_plain_values(webhook);
    quote_plain_values(metadata);
    job->webhook = webhook ? cJSON_GetStringValue(webhook) : "";
    job->metadata = metadata ? json_print(exchange->arena, metadata) : "";
    job->idempotency_key = key ? key : "";
    if (error->code)
        return false;
    if (webhook && (!job->webhook || !*job->webhook))
        return error_at(error, ERROR_INVALID_VALUE, "/webhook", "`webhook` must be a URL.");
    if (strlen(job->metadata) > LONGEST_METADATA || !text_is_utf8(job->metadata))
        return error_at(error, ERROR_INVALID_VALUE, "/metadata",
                        "`metadata` must be UTF-8 JSON of at most %d bytes.", LONGEST_METADATA);
    if (has_long_number(metadata))
        return error_at(error, ERROR_INVALID_VALUE, "/metadata",
                        "`metadata` holds a number of more than 15 digits. Send it as a string.");
    return strlen(job->idempotency_key) <= LONGEST_KEY ||
           error_set(error, ERROR_MALFORMED_REQUEST, "Idempotency-Key is longer than %d bytes.", LONGEST_KEY);
}

bool route_submit_job(struct exchange *exchange)
{
    struct jobs *jobs = exchange->server->services.jobs;
    struct submission *submission = submission_read(exchange);
    struct job_submission wanted;
    if (!submission || !read_extras(exchange, submission, &wanted))
        return false;
    wanted.binding = submission_bind(exchange, submission, &jobs_config(jobs)->limits);
    wanted.sources = submission_sources(exchange, submission);
    struct job job;
    if (!wanted.binding || !jobs_submit(jobs, exchange->arena, &wanted, &job, &exchange->error))
        return false;
    reply_json(exchange, MHD_HTTP_ACCEPTED, job_document(exchange->arena, &job));
    reply_header(exchange, "Location", "/v1/jobs/%s", job.id);
    return true;
}

static bool find_job(struct exchange *exchange, struct job *job)
{
    return jobs_get(exchange->server->services.jobs, exchange->arena, exchange->argument, job,
                    &exchange->error);
}

bool route_get_job(struct exchange *exchange)
{
    struct job job;
    if (!find_job(exchange, &job))
        return false;
    reply_json(exchange, MHD_HTTP_OK, job_document(exchange->arena, &job));
    return true;
}

bool route_delete_job(struct exchange *exchange)
{
    struct jobs *jobs = exchange->server->services.jobs;
    struct job job;
    if (!find_job(exchange, &job))
        return false;
    if (job_is_finished(&job)) {
        reply_bytes(exchange, MHD_HTTP_NO_CONTENT, NULL, (struct bytes){ 0 });
        return jobs_remove(jobs, &job, &exchange->error);
    }
    if (!jobs_cancel(jobs, exchange->arena, &job, &exchange->error))
        return false;
    reply_json(exchange, MHD_HTTP_OK, job_document(exchange->arena, &job));
    return true;
}

static bool expect_done(struct exchange *exchange, const struct job *job)
{
    if (job->state == JOB_FAILED)
        job_error(exchange->arena, job, &exchange->error);
    else if (job->state == JOB_CANCELLED)
        error_record(&exchange->error, ERROR_CANCELLED, "", "The job was cancelled.");
    else if (job->state != JOB_DONE)
        error_record(&exchange->error, ERROR_NOT_READY, "", "The job is %s, at %.0f%%.",
                     job_state_name(job->state), job->progress * 100);
    return job->state == JOB_DONE;
}

bool route_job_result(struct exchange *exchange)
{
    const struct server *server = exchange->server;
    struct jobs *jobs = server->services.jobs;
    struct job job;
    if (!find_job(exchange, &job) || !expect_done(exchange, &job))
        return false;
    double kept_for = job.finished + jobs_config(jobs)->ttl - clock_unix();
    struct freshness_headers freshness = { job.id, fmin(server->config.ttl, kept_for) };
    if (reply_not_modified(exchange, freshness))
        return true;
    struct portion portion;
    if (!reply_choose_portion(exchange, job.id, job_result_size(exchange->arena, &job), &portion))
        return false;
    struct bytes result;
    struct rope content = { .size = portion.whole_size }; /* all that HEAD needs */
    if (strcmp(exchange->method, "HEAD") != 0) {
        if (!claim_grow(exchange->claim, 0, &exchange->error) ||
            !jobs_read_result(jobs, exchange->arena, &job, portion.extent, &result, &exchange->error))
            return false;
        claim_charge(exchange->claim, result.size);
        content = rope_of(&result);
    }
    struct render_facts facts = job_facts(exchange->arena, &job);
    reply_portion(exchange, content, &portion, &facts, freshness);
    return true;
}
