/* Choosing an EGL device and starting a context on it, with no window system. */
#pragma once

#include "gl/context.h"

bool gl_device_make_current(enum gl_device wanted, struct error *error);
