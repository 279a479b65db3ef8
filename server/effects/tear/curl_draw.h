/* Drawing a curled flap. */
#pragma once

#include "effects/tear/shadow.h"

/* Blends the flap over the bound target. */
void tear_curl_draw(const struct tear_sheet *sheet, const struct tear_shadow *shadow,
                    const struct tear_flap *flap, const struct tear_pose *pose);
