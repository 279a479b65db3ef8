/* Runs the ffmpeg program that PATH names. */
#pragma once

#include "base/error.h"

#include <stdio.h>
#include <sys/types.h>

/* The names of ffmpeg's input and output among its arguments. The output is a path because it seeks. */
#define FFMPEG_INPUT "pipe:0"
#define FFMPEG_OUTPUT "/proc/self/fd/1"

struct ffmpeg {
    pid_t pid;
    int input; /* a socket, which can be written to without the risk of SIGPIPE */
    int log;
};

bool ffmpeg_available(struct error *error);

/*
 * `arguments` ends with NULL. ffmpeg gets no descriptors but its input, `out` and its log, and dies with the
 * calling thread. After success, call ffmpeg_finish.
 */
bool ffmpeg_start(struct ffmpeg *ffmpeg, const char *const *arguments, FILE *out, struct error *error);

/* Ends the input and waits. */
bool ffmpeg_finish(struct ffmpeg *ffmpeg, struct error *error);

/* Makes writing to `input` fail, and ffmpeg_finish return at once. */
void ffmpeg_kill(const struct ffmpeg *ffmpeg);
