/* Small jobs on C strings. */
#pragma once

#include <stdbool.h>
#include <stddef.h>

bool text_starts_with(const char *text, const char *prefix);

/* Takes the next entry, trimmed, off a comma-separated list; false when none is left. `*list` may be NULL. */
bool text_next_entry(const char **list, const char **entry, size_t *length);

bool text_is_utf8(const char *text);

/* Replaces, in place, control characters and bytes that are not UTF-8 with '?'. Needs a UTF-8 LC_CTYPE. */
void text_make_printable(char *text);

/* Finds the candidate most like a mistyped name. Set `typed`, offer each candidate, then read `best`. */
struct suggestion {
    const char *typed;
    const char *best; /* NULL when nothing is close */
    int distance;
};

void suggestion_offer(struct suggestion *suggestion, const char *candidate);
