/* Building an exchange's reply. A later reply replaces an earlier one, headers and all. */
#pragma once

#include "base/rope.h"
#include "http/exchange.h"
#include "param/json.h"

/* The content must last as long as the exchange's arena. `media_type` may be NULL when it is empty. */
void reply_bytes(struct exchange *exchange, int status, const char *media_type, struct bytes content);

/* Marked no-store. */
void reply_json(struct exchange *exchange, int status, const cJSON *json);

/* The exchange's error as RFC 9457 describes. */
void reply_problem(struct exchange *exchange);

void reply_header(struct exchange *exchange, const char *name, const char *format, ...) PRINTF_LIKE(3);

/* Of a digest, in an ETag. */
enum { REPLY_TAG_BYTES = 18 };

struct freshness_headers {
    const char *tag; /* the ETag, without its quotes */
    double max_age;  /* seconds */
};

/* Adds ETag and Cache-Control. */
void reply_freshness(struct exchange *exchange, struct freshness_headers freshness);

/* If a GET or HEAD already has this version, replies 304 and returns true. */
bool reply_not_modified(struct exchange *exchange, struct freshness_headers freshness);

/* All of a rendered file, or the part of it that a GET's Range asks for. */
struct portion {
    struct extent extent;
    size_t whole_size;
    bool is_range;
};

/* Fails with range_not_satisfiable. */
bool reply_choose_portion(struct exchange *exchange, const char *tag, size_t size, struct portion *portion);

/* `content` holds the portion's bytes alone. For HEAD it needs only a size. */
void reply_portion(struct exchange *exchange, struct rope content, const struct portion *portion,
                   const struct render_facts *facts, struct freshness_headers freshness);

/* Both of those, for a file that is in memory. */
bool reply_result(struct exchange *exchange, struct rope file, const struct render_facts *facts,
                  struct freshness_headers freshness);
