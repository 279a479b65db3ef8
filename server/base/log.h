/* One line an event on standard error: readable on a terminal, JSON anywhere else. Thread-safe. */
#pragma once

#include "base/macros.h"

enum log_level { LOG_LEVEL_INFO, LOG_LEVEL_WARNING, LOG_LEVEL_ERROR };

/* A number, unless `text` is set. Fields with an empty text are left out. */
struct log_field {
    const char *name;
    const char *text;
    double number;
};

/* Texts may hold anything: they are made printable and escaped. Never pass a secret. */
void log_event(enum log_level level, const char *message, const struct log_field *fields, int count);

void log_printf(enum log_level level, const char *format, ...) PRINTF_LIKE(2);
