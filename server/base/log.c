#include "base/log.h"

#include "base/buffer.h"
#include "base/text.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_TEXT = 1024 };

static void append_text(struct buffer *line, const char *text, bool quoted)
{
    char printable[LONGEST_TEXT];
    snprintf(printable, sizeof printable, "%s", text);
    text_make_printable(printable);
    buffer_append(line, "\"", quoted);
    for (const char *at = printable; *at;) {
        size_t length = 1 + strcspn(at + 1, "\"\\");
        buffer_append(line, "\\", quoted && (*at == '"' || *at == '\\'));
        buffer_append(line, at, length);
        at += length;
    }
    buffer_append(line, "\"", quoted);
}

static void append_start(struct buffer *line, enum log_level level, bool json)
{
    static const char *const levels[] = { "info", "warning", "error" };
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    char stamp[32];
    strftime(stamp, sizeof stamp, json ? "%FT%T" : "%T", gmtime_r(&now.tv_sec, &(struct tm){ 0 }));
    buffer_printf(line,
                  json ? "{\"time\":\"%s.%03ldZ\",\"level\":\"%s\",\"message\":" : "%s.%03ld %s: ", stamp,
                  now.tv_nsec / 1000000, levels[level]);
}

void log_event(enum log_level level, const char *message, const struct log_field *fields, int count)
{
    bool json = !isatty(STDERR_FILENO);
    struct buffer line = { 0 };
    append_start(&line, level, json);
    append_text(&line, message, json);
    for (const struct log_field *field = fields; count-- > 0; field++) {
        if (field->text && !*field->text)
            continue;
        buffer_printf(&line, json ? ",\"%s\":" : " %s=", field->name);
        if (field->text)
            append_text(&line, field->text, json || strpbrk(field->text, " \"="));
        else
            buffer_printf(&line, "%.10g", field->number);
    }
    buffer_printf(&line, json ? "}\n" : "\n");
    fwrite(line.data, 1, line.size, stderr);
    buffer_free(&line);
}

void log_printf(enum log_level level, const char *format, ...)
{
    char message[LONGEST_TEXT];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(message, sizeof message, format, arguments);
    va_end(arguments);
    log_event(level, message, NULL, 0);
}
