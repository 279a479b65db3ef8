#include "http/loans.h"

#include <pthread.h>
#include <sys/queue.h>

struct loan {
    struct loans *loans;
    struct arena *arena; /* holds this loan and its claim */
    const struct blob *file;
    int readers;
    LIST_ENTRY(loan) link;
};

struct loans {
    struct allowance *allowance;
    pthread_mutex_t lock;
    LIST_HEAD(, loan) all;
};

struct loans *loans_new(struct arena *arena, struct allowance *allowance)
{
    struct loans *loans = ARENA_NEW(arena, struct loans);
    *loans = (struct loans){ .allowance = allowance, .lock = PTHREAD_MUTEX_INITIALIZER };
    return loans;
}

static struct loan *find_or_open(struct loans *loans, const struct blob *file)
{
    for (struct loan *loan = LIST_FIRST(&loans->all); loan; loan = LIST_NEXT(loan, link))
        if (loan->file == file)
            return loan;
    struct arena *arena = arena_new();
    struct loan *loan = ARENA_NEW(arena, struct loan);
    *loan = (struct loan){ .loans = loans, .arena = arena, .file = file };
    claim_charge(claim_new(arena, loans->allowance), blob_memory(file));
    LIST_INSERT_HEAD(&loans->all, loan, link);
    return loan;
}

static void leave(void *loan)
{
    struct loan *self = loan;
    struct loans *loans = self->loans;
    pthread_mutex_lock(&loans->lock);
    if (--self->readers == 0) {
        LIST_REMOVE(self, link);
        arena_free(self->arena);
    }
    pthread_mutex_unlock(&loans->lock);
}

void loans_lend(struct loans *loans, struct arena *reader, struct blob *file)
{
    pthread_mutex_lock(&loans->lock);
    struct loan *loan = find_or_open(loans, file);
    loan->readers++;
    pthread_mutex_unlock(&loans->lock);
    arena_defer(reader, blob_release, file);
    arena_defer(reader, leave, loan);
}
