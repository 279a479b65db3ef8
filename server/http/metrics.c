#include "http/metrics.h"

#include "base/process.h"

#include <pthread.h>
#include <string.h>

/* Seconds. */
static const double bucket_bounds[] = { 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1,
                                        0.25,  0.5,    1,     2.5,  5,     10,   30 };

enum { MOST_ROUTES = 24, FIRST_STATUS = 200, STATUS_COUNT = 400 };

struct histogram {
    long at_most[COUNT_OF(bucket_bounds)];
    long count;
    double sum;
};

struct route_counts {
    const char *route;
    long by_status[STATUS_COUNT];
    struct histogram duration;
};

struct metrics {
    pthread_mutex_t lock;
    struct route_counts routes[MOST_ROUTES];
    int route_count;
    long errors[ERROR_CODE_COUNT];
    struct histogram stages[PHASE_COUNT];
};

struct metrics *metrics_new(struct arena *arena)
{
    struct metrics *metrics = ARENA_NEW(arena, struct metrics);
    pthread_mutex_init(&metrics->lock, NULL);
    return metrics;
}

static void observe(struct histogram *histogram, double seconds)
{
    for (int i = 0; i < COUNT_OF(bucket_bounds); i++)
        histogram->at_most[i] += seconds <= bucket_bounds[i];
    histogram->count++;
    histogram->sum += seconds;
}

void metrics_count_request(struct metrics *metrics, const char *route, int status, enum error_code code,
                           double seconds)
{
    pthread_mutex_lock(&metrics->lock);
    int i = 0;
    while (i < metrics->route_count && strcmp(metrics->routes[i].route, route) != 0)
        i++;
    if (i < MOST_ROUTES) {
        metrics->route_count = GREATER(metrics->route_count, i + 1);
        metrics->routes[i].route = route;
        metrics->routes[i].by_status[status - FIRST_STATUS]++;
        observe(&metrics->routes[i].duration, seconds);
    }
    metrics->errors[code]++;
    pthread_mutex_unlock(&metrics->lock);
}

void metrics_count_render(struct metrics *metrics, const struct rendered *rendered)
{
    pthread_mutex_lock(&metrics->lock);
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        observe(&metrics->stages[phase], rendered->seconds[phase]);
    pthread_mutex_unlock(&metrics->lock);
}

static void print_heading(struct buffer *out, const char *name, const char *type, const char *help)
{
    buffer_printf(out, "# HELP %s %s\n# TYPE %s %s\n", name, help, name, type);
}

void metrics_print_value(struct buffer *out, const char *name, const char *help, double value)
{
    const char *suffix = strrchr(name, '_');
    print_heading(out, name, suffix && strcmp(suffix, "_total") == 0 ? "counter" : "gauge", help);
    buffer_printf(out, "%s %.15g\n", name, value);
}

static void print_histogram(struct buffer *out, const char *name, const char *label, const char *value,
                            const struct histogram *histogram)
{
    for (int i = 0; i < COUNT_OF(bucket_bounds); i++)
        buffer_printf(out, "%s_bucket{%s=\"%s\",le=\"%g\"} %ld\n", name, label, value, bucket_bounds[i],
                      histogram->at_most[i]);
    buffer_printf(out, "%s_bucket{%s=\"%s\",le=\"+Inf\"} %ld\n", name, label, value, histogram->count);
    buffer_printf(out, "%s_sum{%s=\"%s\"} %.6f\n", name, label, value, histogram->sum);
    buffer_printf(out, "%s_count{%s=\"%s\"} %ld\n", name, label, value, histogram->count);
}

static void print_requests(const struct metrics *metrics, struct buffer *out)
{
    const struct route_counts *end = metrics->routes + metrics->route_count;
    print_heading(out, "fxd_requests_total", "counter", "Replies, by route and status.");
    for (const struct route_counts *counts = metrics->routes; counts < end; counts++)
        for (int i = 0; i < STATUS_COUNT; i++)
            if (counts->by_status[i])
                buffer_printf(out, "fxd_requests_total{route=\"%s\",status=\"%d\"} %ld\n", counts->route,
                              FIRST_STATUS + i, counts->by_status[i]);
    print_heading(out, "fxd_request_duration_seconds", "histogram",
                  "From a request's first line to its reply.");
    for (const struct route_counts *counts = metrics->routes; counts < end; counts++)
        print_histogram(out, "fxd_request_duration_seconds", "route", counts->route, &counts->duration);
}

void metrics_print(struct metrics *metrics, struct buffer *out)
{
    pthread_mutex_lock(&metrics->lock);
    print_requests(metrics, out);
    print_heading(out, "fxd_errors_total", "counter", "Error replies, by code.");
    for (int code = ERROR_NONE + 1; code < ERROR_CODE_COUNT; code++)
        buffer_printf(out, "fxd_errors_total{code=\"%s\"} %ld\n", error_kind(code)->name,
                      metrics->errors[code]);
    print_heading(out, "fxd_stage_duration_seconds", "histogram",
                  "Time that a direct render spent in each stage, summed over its workers.");
    for (int phase = 0; phase < PHASE_COUNT; phase++)
        print_histogram(out, "fxd_stage_duration_seconds", "stage", phase_name(phase),
                        &metrics->stages[phase]);
    pthread_mutex_unlock(&metrics->lock);

    metrics_print_value(out, "process_resident_memory_bytes", "Resident memory of the front process.",
                        (double)process_memory().resident);
    metrics_print_value(out, "process_open_fds", "Open descriptors of the front process.",
                        process_open_files());
    metrics_print_value(out, "process_cpu_seconds_total", "CPU time of the front process.",
                        process_cpu_seconds());
}
