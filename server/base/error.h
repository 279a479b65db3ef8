/* Why something failed, in the terms of the public API. Plain data, so it can cross between processes. */
#pragma once

#include "base/macros.h"

#include <stdbool.h>

enum error_code {
    ERROR_NONE,
    ERROR_MALFORMED_REQUEST,
    ERROR_UNKNOWN_FIELD,
    ERROR_INVALID_VALUE,
    ERROR_UNAUTHORIZED,
    ERROR_BAD_SIGNATURE,
    ERROR_EXPIRED,
    ERROR_ADDRESS_NOT_ALLOWED,
    ERROR_ORIGIN_NOT_ALLOWED,
    ERROR_NOT_FOUND,
    ERROR_METHOD_NOT_ALLOWED,
    ERROR_NOT_READY,
    ERROR_KEY_REUSED,
    ERROR_CANCELLED,
    ERROR_BODY_TOO_LARGE,
    ERROR_RANGE_NOT_SATISFIABLE,
    ERROR_UNSUPPORTED_PICTURE,
    ERROR_DAMAGED_PICTURE,
    ERROR_OVER_LIMIT,
    ERROR_OVER_BUDGET,
    ERROR_FORMAT_UNAVAILABLE,
    ERROR_BUSY,
    ERROR_RENDER_FAILED,
    ERROR_DEADLINE_PASSED,
    ERROR_DRAINING,
    ERROR_STORE_UNAVAILABLE,
    ERROR_FETCH_FAILED,
    ERROR_FETCH_TIMEOUT,
    ERROR_CODE_COUNT
};

struct error {
    enum error_code code;
    char pointer[192]; /* JSON pointer to the field at fault, or empty */
    char detail[640];  /* names the value, what was expected and, for a limit, the setting that lifts it */
};

struct error_kind {
    const char *name; /* the stable `code` of the API */
    int status;       /* HTTP */
    const char *title;
};

const struct error_kind *error_kind(enum error_code code);

/* An unknown name gives render_failed. */
enum error_code error_code_named(const char *name);

/* Fills in the error. Both texts end up as valid UTF-8 without control characters, whatever they quote. */
void error_record(struct error *error, enum error_code code, const char *pointer, const char *format, ...)
    PRINTF_LIKE(4);

/* Puts `prefix` before the pointer, for a caller that knows where the faulty value stood. */
void error_locate(struct error *error, const char *prefix);

static inline bool error_failed(void)
{
    return false;
}

/* Both yield false, for `return error_set(...)`. They are macros so that static analysis can see that. */
#define error_set(error, code, ...) (error_record(error, code, "", __VA_ARGS__), error_failed())
#define error_at(error, code, pointer, ...) (error_record(error, code, pointer, __VA_ARGS__), error_failed())

/* For an allocation in a worker that failed. `purpose` is a literal format that follows "not enough memory".
 */
#define error_out_of_memory(error, purpose, ...) \
    error_set(error, ERROR_OVER_LIMIT, \
              "There is not enough memory " purpose ". FXD_WORKER_MEMORY sets the limit.", ##__VA_ARGS__)
