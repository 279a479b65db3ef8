#include "base/text.h"

#include "base/macros.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>
#include <wchar.h>
#include <wctype.h>

enum { LONGEST_NAME = 48 };

bool text_starts_with(const char *text, const char *prefix)
{
    return strncmp(text, prefix, strlen(prefix)) == 0;
}

bool text_next_entry(const char **list, const char **entry, size_t *length)
{
    if (!*list)
        return false;
    *entry = *list + strspn(*list, ", \t\r\n");
    *length = strcspn(*entry, ",");
    *list = *entry + *length;
    while (*length && isspace((unsigned char)(*entry)[*length - 1]))
        --*length;
    return *length > 0;
}

bool text_is_utf8(const char *text)
{
    return mbstowcs(NULL, text, 0) != (size_t)-1;
}

void text_make_printable(char *text)
{
    for (size_t left = strlen(text); left > 0;) {
        wchar_t character;
        size_t length = mbrtowc(&character, text, left, &(mbstate_t){ 0 });
        if (length > left || !iswprint((wint_t)character)) {
            *text = '?';
            length = 1;
        }
        text += length;
        left -= length;
    }
}

/* Insertions, deletions, changes and swaps of neighbours, ignoring case. */
static int edit_distance(const char *a, int a_length, const char *b, int b_length)
{
    int cost[LONGEST_NAME + 1][LONGEST_NAME + 1] = { 0 };
    for (int i = 0; i <= a_length; i++) {
        for (int j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = i + j;
                continue;
            }
            int changed = tolower((unsigned char)a[i - 1]) != tolower((unsigned char)b[j - 1]);
            cost[i][j] = LESSER(LESSER(cost[i - 1][j], cost[i][j - 1]) + 1, cost[i - 1][j - 1] + changed);
            if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1])
                cost[i][j] = LESSER(cost[i][j], cost[i - 2][j - 2] + 1);
        }
    }
    return cost[a_length][b_length];
}

void suggestion_offer(struct suggestion *suggestion, const char *candidate)
{
    int typed_length = (int)strnlen(suggestion->typed, LONGEST_NAME);
    int length = (int)strnlen(candidate, LONGEST_NAME);
    int distance = edit_distance(suggestion->typed, typed_length, candidate, length);
    bool abbreviated = typed_length > 0 && text_starts_with(candidate, suggestion->typed);
    bool close = abbreviated || 3 * distance <= GREATER(typed_length, length) + 1;
    if (close && (!suggestion->best || distance < suggestion->distance)) {
        suggestion->best = candidate;
        suggestion->distance = distance;
    }
}
