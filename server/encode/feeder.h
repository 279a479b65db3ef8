/*
 * Sends frames down a socket from a thread of its own, so that drawing goes on while the reader starts up or
 * works on an earlier frame.
 */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

struct feeder;

/* After success, call feeder_finish. The socket stays the caller's; shutting it down hurries that call. */
struct feeder *feeder_start(struct arena *arena, int socket, size_t frame_size, struct error *error);

/* Waits for room, and returns the buffer for the next frame. NULL when the reader has stopped. */
struct buffer *feeder_next(struct feeder *feeder);

/* Queues what that buffer holds, to be sent `repeats` times. */
void feeder_push(struct feeder *feeder, int repeats);

/* Waits until all is sent or the reader stops. */
void feeder_finish(struct feeder *feeder);
