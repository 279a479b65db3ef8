#pragma once

#include <time.h>

/* Seconds since some fixed moment. Never goes back. */
double clock_now(void);

/* A time from clock_now as CLOCK_MONOTONIC takes it, or a length of time. */
struct timespec clock_timespec(double seconds);

/* Seconds since 1970, for times that are stored or shown. */
double clock_unix(void);
