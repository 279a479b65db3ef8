/* What a render had to change, for the X-Fxd-Adjusted header. Plain data. */
#pragma once

#include "base/macros.h"

struct adjustments {
    char text[512]; /* entries joined by "; ", then zeros */
};

/* Adds an entry unless it is there already. Write "field=new (reason)", such as "fps=50 (GIF's ceiling)". */
void adjustments_add(struct adjustments *adjustments, const char *format, ...) PRINTF_LIKE(2);
