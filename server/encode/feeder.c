#include "encode/feeder.h"

#include <errno.h>
#include <pthread.h>
#include <semaphore.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

/* Room for about what can be drawn while ffmpeg starts. */
enum { QUEUE_BYTES = 16 << 20, LEAST_SLOTS = 2, MOST_SLOTS = 40, END = -1 };

struct slot {
    struct buffer *frame;
    int repeats; /* or END */
};

struct feeder {
    int socket;
    pthread_t thread;
    struct slot slots[MOST_SLOTS];
    int slot_count, next;
    sem_t vacant, filled;
    atomic_bool is_broken;
};

static bool send_all(int socket, const struct buffer *frame)
{
    for (size_t done = 0; done < frame->size;) {
        ssize_t sent = TEMP_FAILURE_RETRY(send(socket, frame->data + done, frame->size - done, MSG_NOSIGNAL));
        if (sent < 0)
            return false;
        done += sent;
    }
    return true;
}

static void *feed(void *argument)
{
    struct feeder *feeder = argument;
    for (int turn = 0;; turn = (turn + 1) % feeder->slot_count) {
        TEMP_FAILURE_RETRY(sem_wait(&feeder->filled));
        const struct slot *slot = &feeder->slots[turn];
        if (slot->repeats == END)
            return NULL;
        for (int i = 0; i < slot->repeats && !feeder->is_broken; i++)
            feeder->is_broken = !send_all(feeder->socket, slot->frame);
        sem_post(&feeder->vacant);
    }
}

struct feeder *feeder_start(struct arena *arena, int socket, size_t frame_size, struct error *error)
{
    struct feeder *feeder = ARENA_NEW(arena, struct feeder);
    feeder->socket = socket;
    feeder->slot_count = (int)CLAMP(QUEUE_BYTES / frame_size, LEAST_SLOTS, MOST_SLOTS);
    for (int i = 0; i < feeder->slot_count; i++)
        feeder->slots[i].frame = buffer_new(arena);
    sem_init(&feeder->vacant, false, feeder->slot_count);
    sem_init(&feeder->filled, false, 0);
    int failure = pthread_create(&feeder->thread, NULL, feed, feeder);
    if (failure)
        error_record(error, ERROR_RENDER_FAILED, "", "Could not start a thread: %s.", strerror(failure));
    return failure ? NULL : feeder;
}

struct buffer *feeder_next(struct feeder *feeder)
{
    TEMP_FAILURE_RETRY(sem_wait(&feeder->vacant));
    if (!feeder->is_broken)
        return feeder->slots[feeder->next].frame;
    sem_post(&feeder->vacant);
    return NULL;
}

void feeder_push(struct feeder *feeder, int repeats)
{
    feeder->slots[feeder->next].repeats = repeats;
    feeder->next = (feeder->next + 1) % feeder->slot_count;
    sem_post(&feeder->filled);
}

void feeder_finish(struct feeder *feeder)
{
    TEMP_FAILURE_RETRY(sem_wait(&feeder->vacant));
    feeder_push(feeder, END);
    pthread_join(feeder->thread, NULL);
    sem_destroy(&feeder->vacant);
    sem_destroy(&feeder->filled);
}
