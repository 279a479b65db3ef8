/* Tells a URL that a job has ended, as the Standard Webhooks specification describes. */
#pragma once

#include "jobs/store.h"

struct webhooks;

/* Sends what the store has queued until the arena is freed. `secret` and `allowed` may be NULL. */
struct webhooks *webhooks_start(struct arena *arena, struct store *store, const char *secret,
                                const char *allowed, struct error *error);

/* Whether a job may name this URL. */
bool webhooks_admit(const struct webhooks *webhooks, struct arena *arena, const char *url,
                    struct error *error);

/* What to queue for a finished job; empty if it has no webhook. It outlives the job. */
const char *webhook_message(struct arena *arena, const struct job *job);

/* Looks at the queue now. */
void webhooks_wake(struct webhooks *webhooks);
