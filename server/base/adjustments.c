#include "base/adjustments.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void adjustments_add(struct adjustments *adjustments, const char *format, ...)
{
    char entry[sizeof adjustments->text];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(entry, sizeof entry, format, arguments);
    va_end(arguments);

    char *text = adjustments->text;
    if (strstr(text, entry))
        return;
    if (*text)
        strncat(text, "; ", sizeof adjustments->text - 1 - strlen(text));
    memcpy(text + strlen(text), entry, strnlen(entry, sizeof adjustments->text - 1 - strlen(text)));
}
