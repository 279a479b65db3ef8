/* Counters for /metrics, in Prometheus's text format. Thread-safe. */
#pragma once

#include "base/buffer.h"
#include "pool/pool.h"

struct metrics;

struct metrics *metrics_new(struct arena *arena);

/* `route` is a string constant. */
void metrics_count_request(struct metrics *metrics, const char *route, int status, enum error_code code,
                           double seconds);

void metrics_count_render(struct metrics *metrics, const struct rendered *rendered);

/* What has been counted, and what the kernel knows of this process. */
void metrics_print(struct metrics *metrics, struct buffer *out);

/* One series without labels. A name that ends in _total is a counter, and any other a gauge. */
void metrics_print_value(struct buffer *out, const char *name, const char *help, double value);
