/* A job as it is stored and as it is shown. docs/jobs.md describes the stored format. */
#pragma once

#include "fetch/local.h"
#include "param/bind.h"
#include "render/render.h"

enum job_state { JOB_QUEUED, JOB_RUNNING, JOB_DONE, JOB_FAILED, JOB_CANCELLED };

enum { JOB_ID_BYTES = 16 };

/* Texts are empty, never NULL, where they do not apply. */
struct job {
    const char *id;
    enum job_state state;
    double progress;
    double created, finished; /* Unix seconds; 0 while unfinished */
    int crashes;              /* how often a worker died on it */
    const char *fingerprint;  /* of all that was submitted */
    const char *metadata;     /* JSON */
    const char *webhook;
    const char *outcome; /* JSON: the result's facts if it is done, the error if it failed */
};

static inline bool job_is_finished(const struct job *job)
{
    return job->state >= JOB_DONE;
}

const char *job_state_name(enum job_state state);
enum job_state job_state_named(const char *name);

/* What the API and webhooks show. Ends with the arena. */
cJSON *job_document(struct arena *arena, const struct job *job);

const char *job_outcome_of_result(struct arena *arena, const struct render_facts *facts, size_t size);
const char *job_outcome_of_error(struct arena *arena, const struct error *error);
struct render_facts job_facts(struct arena *arena, const struct job *job);
size_t job_result_size(struct arena *arena, const struct job *job);
void job_error(struct arena *arena, const struct job *job, struct error *error);

/* Of stored bytes: those from `first` up to, but without, `end`. */
struct extent {
    size_t first, end;
};

#define EXTENT_WHOLE ((struct extent){ 0, INT32_MAX })

/* The resolved request and the files that it names as part:0, part:1 and so on. URLs stay in the request. */
struct job_input {
    struct bytes request;
    struct part parts[BINDING_MOST_PICTURES];
    int part_count;
};

struct bytes job_input_pack(struct arena *arena, const struct job_input *input);

/* Borrows from `packed`. */
struct job_input job_input_unpack(struct arena *arena, struct bytes packed);
