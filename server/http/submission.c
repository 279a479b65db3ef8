#include "http/submission.h"

#include "base/text.h"
#include "image/picture.h"
#include "param/dotted.h"

#include <string.h>
#include <strings.h>

enum { MOST_QUERY_KEYS = 256, LONGEST_FORM_FIELD = 1 << 20 };

/* About what a parsed value takes, with its key and what the binder keeps for it. */
enum { BYTES_PER_VALUE = 160 };

struct query_reader {
    cJSON *pairs;
    struct error *error;
};

static bool set_pair(cJSON *pairs, const char *key, const char *value, size_t value_size, struct error *error)
{
    if (strlen(value) != value_size)
        return error_set(error, ERROR_MALFORMED_REQUEST, "The value of `%.60s` holds a NUL character.", key);
    return dotted_set(pairs, key, value, error);
}

static enum MHD_Result read_query_pair(void *reader, enum MHD_ValueKind kind, const char *key,
                                       size_t key_size, const char *value, size_t value_size)
{
    (void)kind;
    const struct query_reader *self = reader;
    /* These belong to the URL, not to the request. An empty key is a stray &. */
    if ((!key_size && !value_size) || strcmp(key, "v") == 0 || strcmp(key, "signature") == 0 ||
        strcmp(key, "expires") == 0)
        return MHD_YES;
    if (strlen(key) != key_size)
        return error_set(self->error, ERROR_MALFORMED_REQUEST, "A key in the query holds a NUL character.");
    return set_pair(self->pairs, key, value ? value : "", value_size, self->error) ? MHD_YES : MHD_NO;
}

static bool read_query(struct exchange *exchange, struct submission *submission)
{
    if (MHD_get_connection_values_n(exchange->connection, MHD_GET_ARGUMENT_KIND, NULL, NULL) >
        MOST_QUERY_KEYS)
        return error_set(&exchange->error, ERROR_MALFORMED_REQUEST, "The query has more than %d keys.",
                         MOST_QUERY_KEYS);
    struct query_reader reader = { submission->pairs, &exchange->error };
    MHD_get_connection_values_n(exchange->connection, MHD_GET_ARGUMENT_KIND, read_query_pair, &reader);
    return !exchange->error.code;
}

static bool read_json(struct exchange *exchange, struct submission *submission, struct bytes text)
{
    submission->body = json_parse(exchange->arena, text, &exchange->error);
    return submission->body &&
           (cJSON_IsObject(submission->body) || error_set(&exchange->error, ERROR_MALFORMED_REQUEST,
                                                          "The request must be a JSON object: {...}."));
}

/* `curl -F effect=tear` and an HTML form's inputs are pairs, like those of a query. */
static bool is_form_field(struct arena *arena, const struct part *part)
{
    enum { LONGEST_SCHEME = 16 };
    const char *start = arena_text(arena, (const char *)part->content.data,
                                   LESSER(part->content.size, (size_t)LONGEST_SCHEME));
    return !part->is_file && (strcmp(part->name, "source") != 0 || binding_is_picture_name(start)) &&
           part->content.size <= LONGEST_FORM_FIELD && !picture_has_signature(part->content);
}

static bool read_multipart(struct exchange *exchange, struct submission *submission, const char *content_type)
{
    struct arena *arena = exchange->arena;
    struct part *parts = submission->parts;
    int count = multipart_split(arena, content_type, buffer_bytes(exchange->body), parts, &exchange->error);
    bool ok = count >= 0;
    for (int i = 0; ok && i < count; i++) {
        struct bytes content = parts[i].content;
        if (strcmp(parts[i].name, "request") == 0)
            ok = read_json(exchange, submission, content);
        else if (is_form_field(arena, &parts[i]))
            ok = set_pair(submission->pairs, parts[i].name,
                          arena_text(arena, (const char *)content.data, content.size), content.size,
                          &exchange->error);
        else
            parts[submission->part_count++] = parts[i];
    }
    return ok;
}

/* Plain `curl -d` and `--data-binary` both claim to send a form, so the bytes count for more than the type.
 */
static bool is_json(struct bytes body, const char *content_type)
{
    if (picture_has_signature(body) ||
        (content_type && strncasecmp(content_type, "image/", strlen("image/")) == 0))
        return false;
    return json_looks_likely(body) || (content_type && strcasestr(content_type, "json"));
}

/* Requests that would otherwise be taken for a picture that cannot be read. */
static bool check_for_slips(struct bytes body, struct error *error)
{
    static const char *const wrappings[][2] = {
        { "'{", "is JSON inside quotes, which the shell has passed on" },
        { "\"{", "is JSON inside quotes, as if it was encoded twice" },
        { "```", "begins with a Markdown code fence; send only the JSON inside it" },
        { "//", "begins with a comment, which JSON does not allow" },
        { "/*", "begins with a comment, which JSON does not allow" },
    };
    for (int i = 0; i < COUNT_OF(wrappings); i++)
        if (bytes_start_with(body, wrappings[i][0]))
            return error_set(error, ERROR_MALFORMED_REQUEST, "The body %s.", wrappings[i][1]);
    enum { LONGEST_KEY = 64 };
    char start[LONGEST_KEY + 1] = "";
    memcpy(start, body.data, LESSER(body.size, (size_t)LONGEST_KEY));
    size_t key_length = strspn(start, "abcdefghijklmnopqrstuvwxyz_.");
    return !key_length || start[key_length] != '=' ||
           error_set(error, ERROR_MALFORMED_REQUEST,
                     "The body holds key=value pairs. Put them in the URL's query, or send JSON.");
}

static bool read_body(struct exchange *exchange, struct submission *submission)
{
    struct bytes body = buffer_bytes(exchange->body);
    const char *content_type = exchange_header(exchange, "Content-Type");
    const char *coding = exchange_header(exchange, "Content-Encoding");
    /* A GET's answer is cached, and signed, by its URL alone. */
    if (!body.size || exchange_only_reads(exchange))
        return true;
    if (coding && strcasecmp(coding, "identity") != 0)
        return error_set(&exchange->error, ERROR_MALFORMED_REQUEST,
                         "The body has Content-Encoding %.20s. Send it uncompressed.", coding);
    if (multipart_is_type(content_type))
        return read_multipart(exchange, submission, content_type);
    if (!check_for_slips(body, &exchange->error))
        return false;
    if (is_json(body, content_type)) {
        bool ok = read_json(exchange, submission, body);
        buffer_free(exchange->body); /* the tree has its own copy */
        return ok;
    }
    submission->parts[submission->part_count++] = (struct part){ "source", body, true };
    return true;
}

static void adopt_source_part(struct submission *submission)
{
    for (int i = 0; i < submission->part_count; i++) {
        if (strcmp(submission->parts[i].name, "source") != 0)
            continue;
        if (cJSON_IsNull(cJSON_GetObjectItemCaseSensitive(submission->body, "source")))
            cJSON_DeleteItemFromObjectCaseSensitive(submission->body, "source");
        if (!cJSON_GetObjectItemCaseSensitive(submission->body, "source"))
            cJSON_AddStringToObject(submission->body, "source", "part:source");
    }
}

struct submission *submission_read(struct exchange *exchange)
{
    struct submission *submission = ARENA_NEW(exchange->arena, struct submission);
    submission->pairs = json_own(exchange->arena, cJSON_CreateObject());
    submission->body = json_own(exchange->arena, cJSON_CreateObject());
    if (!read_query(exchange, submission) || !read_body(exchange, submission))
        return NULL;
    adopt_source_part(submission);
    return submission;
}

static bool is_named(const struct binding *binding, const struct part *part)
{
    for (int i = 0; i < binding->picture_count; i++) {
        const char *name = picture_name_after(binding->pictures[i].name, "part:");
        if (name && strcmp(name, part->name) == 0)
            return true;
    }
    return false;
}

static bool uses_every_part(const struct submission *submission, const struct binding *binding,
                            struct error *error)
{
    for (const struct part *part = submission->parts; part < submission->parts + submission->part_count;
         part++) {
        if (is_named(binding, part))
            continue;
        if (strcmp(part->name, "source") == 0)
            return error_at(
                error, ERROR_MALFORMED_REQUEST, "/source",
                "The body holds a source picture, and `source` names another. Send one or the other.");
        return error_set(
            error, ERROR_UNKNOWN_FIELD,
            "No field uses the multipart part `%.60s`. Name it `source`, or refer to it as part:%.60s.",
            part->name, part->name);
    }
    return true;
}

/* A tree can take 40 times the size of its text, and is held while the request waits. */
static bool hold_trees(struct exchange *exchange, const struct submission *submission,
                       const struct binding *binding)
{
    if (!claim_grow(exchange->claim, 0, &exchange->error))
        return false;
    int values = json_count_values(submission->pairs) + json_count_values(submission->body) +
                 json_count_values(binding->resolved);
    claim_charge(exchange->claim, (size_t)values * BYTES_PER_VALUE);
    return true;
}

struct binding *submission_bind(struct exchange *exchange, const struct submission *submission,
                                const struct render_limits *limits)
{
    struct bind_input input = { .pairs = submission->pairs, .body = submission->body };
    struct binding *binding = bind_request(exchange->arena, &request_schema, input, &exchange->error);
    if (!binding && submission->part_count && !cJSON_HasObjectItem(submission->body, "source") &&
        !cJSON_HasObjectItem(submission->pairs, "source") && strcmp(exchange->error.pointer, "/source") == 0)
        error_record(&exchange->error, ERROR_INVALID_VALUE, "/source",
                     "`source` is missing. If the multipart part `%.60s` is the picture, name it `source`.",
                     submission->parts[0].name);
    if (!binding)
        return NULL;
    const struct request *request = binding->fields;
    exchange->effect = request->effect.schema->name;
    exchange->format = choice_valued(format_choices, (int)request->format)->name;
    bool ok = uses_every_part(submission, binding, &exchange->error) &&
              request_admit(request, limits, &exchange->error) && hold_trees(exchange, submission, binding);
    return ok ? binding : NULL;
}

struct local_sources submission_sources(const struct exchange *exchange, const struct submission *submission)
{
    return (struct local_sources){
        .parts = submission->parts,
        .part_count = submission->part_count,
        .file_root = exchange->server->config.file_root,
        .most_bytes = exchange->server->config.max_body,
    };
}
