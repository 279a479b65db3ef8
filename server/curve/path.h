/* SVG path data. */
#pragma once

#include "base/error.h"
#include "curve/cubic.h"

enum { PATH_MOST_COMMANDS = 10000, PATH_MOST_COORDINATE = 1000000 };

/*
 * Appends the path to `cubics`, a struct cubic each, with y flipped to point up. A repeat of a command that
 * leaves out the letter counts as a command. Fails with invalid_value, naming the place.
 */
bool path_parse(const char *data, struct buffer *cubics, struct error *error);
