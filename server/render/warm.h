#pragma once

#include "render/production.h"

/* Draws every effect's warm-ups, so that no request waits for a shader to compile. */
bool warm_up(struct render_host *host, struct error *error);
