/* The store as one SQLite file. Instances on one machine may share it. */
#include "base/clock.h"
#include "jobs/database.h"
#include "jobs/store.h"

struct sqlite_store {
    struct store store;
    struct database *database;
};

static struct database *begin(struct store *store, enum transaction kind)
{
    struct database *database = ((struct sqlite_store *)store)->database;
    database_begin(database, kind);
    return database;
}

static const char *text_at(struct arena *arena, sqlite3_stmt *row, int column)
{
    const char *text = (const char *)sqlite3_column_text(row, column);
    return arena_text(arena, text, (size_t)sqlite3_column_bytes(row, column));
}

static void enqueue(struct database *database, const char *queue, const char *message)
{
    database_run(database, "INSERT INTO messages (queue, message) VALUES (?, ?)", "tt", queue, message);
}

static bool has_room(const struct store *store, struct database *database, size_t size)
{
    sqlite3_stmt *row = database_run(database,
                                     "SELECT (page_count - freelist_count) * page_size "
                                     "FROM pragma_page_count, pragma_freelist_count, pragma_page_size",
                                     "");
    return row && (size_t)sqlite3_column_int64(row, 0) + size <= store->most_bytes;
}

static bool add(struct store *store, struct arena *arena, const struct job *job, const char *key,
                struct bytes input, const char **id, struct error *error)
{
    struct database *database = begin(store, TRANSACTION_DURABLE);
    sqlite3_stmt *earlier = database_run(database, "SELECT id FROM jobs WHERE key = ?", "t", key);
    *id = earlier ? text_at(arena, earlier, 0) : NULL;
    if (!earlier && has_room(store, database, input.size)) {
        *id = job->id;
        database_run(database,
                     "INSERT INTO jobs VALUES (?, 'queued', 0, ?, 0, 0, ?, ?, ?, '', nullif(?, ''))",
                     "tdtttt", job->id, job->created, job->fingerprint, job->metadata, job->webhook, key);
        database_run(database, "INSERT INTO contents VALUES (?, ?)", "tb", job->id, input);
        enqueue(database, QUEUE_JOBS, job->id);
    }
    return database_end(database, error);
}

static bool get(struct store *store, struct arena *arena, const char *id, struct job *job,
                struct error *error)
{
    struct database *database = begin(store, TRANSACTION_READ);
    sqlite3_stmt *row =
        database_run(database,
                     "SELECT state, progress, created, finished, crashes, fingerprint, metadata, "
                     "webhook, outcome FROM jobs WHERE id = ?",
                     "t", id);
    *job = (struct job){ 0 };
    if (row)
        *job = (struct job){
            .id = id,
            .state = job_state_named(text_at(arena, row, 0)),
            .progress = sqlite3_column_double(row, 1),
            .created = sqlite3_column_double(row, 2),
            .finished = sqlite3_column_double(row, 3),
            .crashes = sqlite3_column_int(row, 4),
            .fingerprint = text_at(arena, row, 5),
            .metadata = text_at(arena, row, 6),
            .webhook = text_at(arena, row, 7),
            .outcome = text_at(arena, row, 8),
        };
    return database_end(database, error);
}

static bool read_content(struct store *store, struct arena *arena, const char *id, struct extent extent,
                         struct bytes *content, enum job_state *state, struct error *error)
{
    struct database *database = begin(store, TRANSACTION_READ);
    sqlite3_stmt *row = database_run(
        database, "SELECT state, contents.rowid FROM jobs JOIN contents USING (id) WHERE id = ?", "t", id);
    *state = row ? job_state_named(text_at(arena, row, 0)) : JOB_CANCELLED;
    *content = row ? database_read_content(database, arena, sqlite3_column_int64(row, 1), extent)
                   : (struct bytes){ 0 };
    return database_end(database, error);
}

static bool update(struct store *store, const struct job *job, bool *changed, struct error *error)
{
    struct database *database = begin(store, TRANSACTION_WRITE);
    *changed = database_run(
        database,
        "UPDATE jobs SET state = ?, progress = ?, crashes = ? WHERE id = ? AND finished = 0 RETURNING 1",
        "tddt", job_state_name(job->state), job->progress, (double)job->crashes, job->id);
    return database_end(database, error);
}

static bool finish(struct store *store, const struct job *job, struct bytes result, const char *notice,
                   bool *changed, struct error *error)
{
    struct database *database = begin(store, TRANSACTION_DURABLE);
    *changed = database_run(
        database,
        "UPDATE jobs SET state = ?, finished = ?, outcome = ? WHERE id = ? AND finished = 0 RETURNING 1",
        "tdtt", job_state_name(job->state), job->finished, job->outcome, job->id);
    if (*changed)
        database_run(database, "UPDATE contents SET content = ? WHERE id = ?", "bt", result, job->id);
    if (*changed && *notice)
        enqueue(database, QUEUE_WEBHOOKS, notice);
    return database_end(database, error);
}

static bool remove_job(struct store *store, const char *id, struct error *error)
{
    struct database *database = begin(store, TRANSACTION_DURABLE);
    database_run(database, "DELETE FROM jobs WHERE id = ?", "t", id);
    return database_end(database, error);
}

static bool sweep(struct store *store, double before, struct error *error)
{
    struct database *database = begin(store, TRANSACTION_WRITE);
    database_run(database, "DELETE FROM jobs WHERE finished > 0 AND finished < ?", "d", before);
    return database_end(database, error);
}

static bool take(struct store *store, struct arena *arena, double lease, struct ticket *ticket,
                 struct error *error)
{
    struct database *database = begin(store, TRANSACTION_WRITE);
    double now = clock_unix();
    sqlite3_stmt *row = database_run(
        database,
        "UPDATE messages SET due = ?, deliveries = deliveries + 1 WHERE entry = "
        "(SELECT min(entry) FROM messages WHERE queue = ? AND due <= ?) RETURNING entry, message, deliveries",
        "dtd", now + lease, ticket->queue, now);
    ticket->entry = row ? text_at(arena, row, 0) : NULL;
    ticket->message = row ? text_at(arena, row, 1) : NULL;
    ticket->deliveries = row ? sqlite3_column_int(row, 2) : 0;
    return database_end(database, error);
}

static bool postpone(struct store *store, const struct ticket *ticket, double seconds, struct error *error)
{
    struct database *database = begin(store, TRANSACTION_WRITE);
    database_run(database, "UPDATE messages SET due = ? WHERE entry = ?", "dt", clock_unix() + seconds,
                 ticket->entry);
    return database_end(database, error);
}

static bool settle(struct store *store, const struct ticket *ticket, struct error *error)
{
    struct database *database = begin(store, TRANSACTION_WRITE);
    database_run(database, "DELETE FROM messages WHERE entry = ?", "t", ticket->entry);
    return database_end(database, error);
}

struct store *sqlite_store_new(struct arena *arena, const char *path, struct error *error)
{
    static const struct store_operations operations = { add,        get,   read_content, update,   finish,
                                                        remove_job, sweep, take,         postpone, settle };
    struct sqlite_store *store = ARENA_NEW(arena, struct sqlite_store);
    *store = (struct sqlite_store){ { .does = &operations }, database_new(arena, path, error) };
    return store->database ? &store->store : NULL;
}
