/* Runs the ffmpeg program that PATH names. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

#include <stdio.h>
#include <sys/types.h>

/* The names of ffmpeg's input and output among its arguments. The output is a path because it seeks. */
#define FFMPEG_INPUT "pipe:0"
#define FFMPEG_OUTPUT "/proc/self/fd/1"

struct ffmpeg {
    pid_t pid;
    int input, log;
};

bool ffmpeg_available(struct error *error);

/*
 * `arguments` ends with NULL. ffmpeg gets no descriptors but its input, `out` and its log, and dies with the
 * calling thread. After success, call ffmpeg_finish or ffmpeg_abandon.
 */
bool ffmpeg_start(struct ffmpeg *ffmpeg, const char *const *arguments, FILE *out, struct error *error);

/* False when ffmpeg has stopped reading; ffmpeg_finish then tells why. */
bool ffmpeg_send(struct ffmpeg *ffmpeg, struct bytes bytes);

/* Ends the input and waits. */
bool ffmpeg_finish(struct ffmpeg *ffmpeg, struct error *error);

/* Kills it and waits. */
void ffmpeg_abandon(struct ffmpeg *ffmpeg);
