#include "base/error.h"

#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

static const struct error_kind kinds[ERROR_CODE_COUNT] = {
    [ERROR_NONE] = { "none", 200, "No error" },
    [ERROR_MALFORMED_REQUEST] = { "malformed_request", 400, "The request cannot be read" },
    [ERROR_UNKNOWN_FIELD] = { "unknown_field", 400, "Unknown field" },
    [ERROR_INVALID_VALUE] = { "invalid_value", 400, "Invalid value" },
    [ERROR_UNAUTHORIZED] = { "unauthorized", 401, "A token or signature is needed" },
    [ERROR_BAD_SIGNATURE] = { "bad_signature", 403, "The signature does not match" },
    [ERROR_EXPIRED] = { "expired", 403, "The signed URL has expired" },
    [ERROR_ADDRESS_NOT_ALLOWED] = { "address_not_allowed", 403, "That address is not allowed" },
    [ERROR_ORIGIN_NOT_ALLOWED] = { "origin_not_allowed", 403, "That origin is not allowed" },
    [ERROR_NOT_FOUND] = { "not_found", 404, "Not found" },
    [ERROR_METHOD_NOT_ALLOWED] = { "method_not_allowed", 405, "Method not allowed" },
    [ERROR_NOT_READY] = { "not_ready", 409, "The job has not finished" },
    [ERROR_KEY_REUSED] = { "key_reused", 409, "The Idempotency-Key belongs to another request" },
    [ERROR_CANCELLED] = { "cancelled", 410, "The render was cancelled" },
    [ERROR_BODY_TOO_LARGE] = { "body_too_large", 413, "The body is too large" },
    [ERROR_RANGE_NOT_SATISFIABLE] = { "range_not_satisfiable", 416, "The range is outside the result" },
    [ERROR_UNSUPPORTED_PICTURE] = { "unsupported_picture", 422, "Not a picture that fxd reads" },
    [ERROR_DAMAGED_PICTURE] = { "damaged_picture", 422, "The picture is damaged" },
    [ERROR_OVER_LIMIT] = { "over_limit", 422, "Over a limit of this server" },
    [ERROR_OVER_BUDGET] = { "over_budget", 422, "The result does not fit its byte budget" },
    [ERROR_FORMAT_UNAVAILABLE] = { "format_unavailable", 422, "This server lacks that format" },
    [ERROR_BUSY] = { "busy", 429, "The server is busy" },
    [ERROR_RENDER_FAILED] = { "render_failed", 500, "The render failed" },
    [ERROR_DEADLINE_PASSED] = { "deadline_passed", 503, "The render took too long" },
    [ERROR_DRAINING] = { "draining", 503, "The server is shutting down" },
    [ERROR_STORE_UNAVAILABLE] = { "store_unavailable", 503, "The job store is unavailable" },
    [ERROR_FETCH_FAILED] = { "fetch_failed", 502, "A picture could not be fetched" },
    [ERROR_FETCH_TIMEOUT] = { "fetch_timeout", 504, "Fetching a picture took too long" },
};

const struct error_kind *error_kind(enum error_code code)
{
    return &kinds[code];
}

enum error_code error_code_named(const char *name)
{
    for (int code = ERROR_NONE + 1; code < ERROR_CODE_COUNT; code++)
        if (strcmp(kinds[code].name, name) == 0)
            return code;
    return ERROR_RENDER_FAILED;
}

void error_record(struct error *error, enum error_code code, const char *pointer, const char *format, ...)
{
    /* Built apart, because the arguments may quote the error that this one replaces. */
    struct error recorded = { .code = code };
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(recorded.detail, sizeof recorded.detail, format, arguments);
    va_end(arguments);
    snprintf(recorded.pointer, sizeof recorded.pointer, "%s", pointer);
    text_make_printable(recorded.detail);
    text_make_printable(recorded.pointer);
    *error = recorded;
}

void error_locate(struct error *error, const char *prefix)
{
    char pointer[2 * sizeof error->pointer];
    snprintf(pointer, sizeof pointer, "%.*s%s", (int)sizeof error->pointer, prefix, error->pointer);
    error_record(error, error->code, pointer, "%s", error->detail);
}
