#include "jobs/job.h"

#include <endian.h>
#include <math.h>
#include <string.h>
#include <time.h>

static const char *const state_names[] = { "queued", "running", "done", "failed", "cancelled" };

const char *job_state_name(enum job_state state)
{
    return state_names[state];
}

enum job_state job_state_named(const char *name)
{
    for (int state = 0; state < COUNT_OF(state_names); state++)
        if (strcmp(name, state_names[state]) == 0)
            return state;
    return JOB_FAILED;
}

static void add_time(cJSON *document, const char *name, double unix_seconds)
{
    char text[32];
    strftime(text, sizeof text, "%FT%TZ", gmtime_r(&(time_t){ (time_t)unix_seconds }, &(struct tm){ 0 }));
    cJSON_AddStringToObject(document, name, text);
}

cJSON *job_document(struct arena *arena, const struct job *job)
{
    cJSON *document = json_own(arena, cJSON_CreateObject());
    cJSON_AddStringToObject(document, "id", job->id);
    cJSON_AddStringToObject(document, "state", job_state_name(job->state));
    cJSON_AddNumberToObject(document, "progress",
                            job->state == JOB_DONE ? 1 : floor(job->progress * 1000) / 1000);
    add_time(document, "created", job->created);
    if (job_is_finished(job))
        add_time(document, "finished", job->finished);
    if (*job->metadata)
        cJSON_AddRawToObject(document, "metadata", job->metadata);
    if (*job->outcome)
        cJSON_AddRawToObject(document, job->state == JOB_DONE ? "result" : "error", job->outcome);
    return document;
}

const char *job_outcome_of_result(struct arena *arena, const struct render_facts *facts, size_t size)
{
    cJSON *outcome = json_own(arena, cJSON_CreateObject());
    cJSON_AddStringToObject(outcome, "format", choice_valued(format_choices, (int)facts->format)->name);
    cJSON_AddNumberToObject(outcome, "bytes", (double)size);
    cJSON_AddNumberToObject(outcome, "width", facts->width);
    cJSON_AddNumberToObject(outcome, "height", facts->height);
    cJSON_AddNumberToObject(outcome, "frames", facts->frame_count);
    if (facts->sheet_columns)
        cJSON_AddNumberToObject(outcome, "sheet_columns", facts->sheet_columns);
    if (*facts->adjustments.text)
        cJSON_AddStringToObject(outcome, "adjusted", facts->adjustments.text);
    return json_print(arena, outcome);
}

const char *job_outcome_of_error(struct arena *arena, const struct error *error)
{
    return json_print(arena, json_own(arena, json_of_error(error)));
}

static int whole_number_in(const cJSON *object, const char *name)
{
    const cJSON *number = cJSON_GetObjectItemCaseSensitive(object, name);
    return number ? number->valueint : 0;
}

struct render_facts job_facts(struct arena *arena, const struct job *job)
{
    const cJSON *outcome = json_own(arena, cJSON_Parse(job->outcome));
    const struct choice *format = choice_named(format_choices, json_text_in(outcome, "format"));
    struct render_facts facts = {
        .format = format ? (enum format)format->value : FORMAT_PNG,
        .width = whole_number_in(outcome, "width"),
        .height = whole_number_in(outcome, "height"),
        .frame_count = whole_number_in(outcome, "frames"),
        .sheet_columns = whole_number_in(outcome, "sheet_columns"),
    };
    adjustments_add(&facts.adjustments, "%s", json_text_in(outcome, "adjusted"));
    return facts;
}

size_t job_result_size(struct arena *arena, const struct job *job)
{
    return (size_t)whole_number_in(json_own(arena, cJSON_Parse(job->outcome)), "bytes");
}

void job_error(struct arena *arena, const struct job *job, struct error *error)
{
    const cJSON *outcome = json_own(arena, cJSON_Parse(job->outcome));
    error_record(error, error_code_named(json_text_in(outcome, "code")), json_text_in(outcome, "pointer"),
                 "%s", json_text_in(outcome, "detail"));
}

static void append_chunk(struct buffer *packed, struct bytes chunk)
{
    uint32_t size = htobe32((uint32_t)chunk.size);
    buffer_append(packed, &size, sizeof size);
    buffer_append(packed, chunk.data, chunk.size);
}

struct bytes job_input_pack(struct arena *arena, const struct job_input *input)
{
    struct buffer *packed = buffer_new(arena);
    append_chunk(packed, input->request);
    for (int i = 0; i < input->part_count; i++)
        append_chunk(packed, input->parts[i].content);
    return buffer_bytes(packed);
}

static struct bytes take_chunk(struct bytes *rest)
{
    uint32_t size;
    if (rest->size < sizeof size)
        return *rest = (struct bytes){ rest->data, 0 };
    memcpy(&size, rest->data, sizeof size);
    *rest = bytes_after(*rest, sizeof size);
    struct bytes chunk = { rest->data, LESSER((size_t)be32toh(size), rest->size) };
    *rest = bytes_after(*rest, chunk.size);
    return chunk;
}

struct job_input job_input_unpack(struct arena *arena, struct bytes packed)
{
    struct job_input input = { .request = take_chunk(&packed) };
    for (; packed.size && input.part_count < BINDING_MOST_PICTURES; input.part_count++)
        input.parts[input.part_count] =
            (struct part){ arena_printf(arena, "%d", input.part_count), take_chunk(&packed), true };
    return input;
}
