/* Small helpers that every folder uses. */
#pragma once

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

/* These evaluate their arguments more than once. */
#define LESSER(a, b) ((a) < (b) ? (a) : (b))
#define GREATER(a, b) ((a) > (b) ? (a) : (b))
#define CLAMP(value, low, high) LESSER(GREATER(value, low), high)

#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))

/* Compiles a hot loop for AVX2 as well; the loader picks the version that the CPU can run. */
#if defined(__x86_64__) && !defined(__clang__)
#define VECTORISED __attribute__((target_clones("avx2", "default")))
#else
#define VECTORISED
#endif

/* AddressSanitizer reserves terabytes and holds on to freed memory, so memory limits mean nothing under it.
 */
#ifdef __SANITIZE_ADDRESS__
#define SANITIZED 1
#else
#define SANITIZED 0
#endif

static inline int common_divisor(int a, int b)
{
    return b ? common_divisor(b, a % b) : a;
}
