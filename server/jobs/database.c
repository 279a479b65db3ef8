#include "jobs/database.h"

#include "base/asset.h"
#include "jobs/crew.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x66786431 /* as in schema.sql */, BUSY_MILLISECONDS = 5000 };

/* Pages in the write-ahead log. */
enum { LONG_LOG = 500, OVERLONG_LOG = 4000 };

/* Seconds; it is woken whenever it has work. */
static const double CHECKPOINTER_REST = 3600;

struct database {
    char *path;
    pthread_mutex_t lock;
    sqlite3 *handle; /* NULL until it opens */
    sqlite3_stmt *statement;
    struct error failure;
    struct crew *checkpointer;
    atomic_bool log_is_long;
};

static void fail(struct database *database, const char *cause)
{
    if (!database->failure.code)
        error_record(
            &database->failure, ERROR_STORE_UNAVAILABLE, "",
            "The job store %.200s cannot be used: %s. FXD_STORE takes a file path in a writable folder "
            "with room, or redis://host:port.",
            database->path, cause);
}

static void end_statement(struct database *database)
{
    if (database->statement) {
        sqlite3_reset(database->statement);
        sqlite3_clear_bindings(database->statement);
    }
    database->statement = NULL;
}

static void execute(struct database *database, const char *sql)
{
    end_statement(database);
    if (!database->failure.code && sqlite3_exec(database->handle, sql, NULL, NULL, NULL) != SQLITE_OK)
        fail(database, sqlite3_errmsg(database->handle));
}

static void close_handle(void *database)
{
    struct database *self = database;
    end_statement(self);
    for (sqlite3_stmt *kept; self->handle && (kept = sqlite3_next_stmt(self->handle, NULL));)
        sqlite3_finalize(kept);
    sqlite3_close(self->handle);
    self->handle = NULL;
}

/* Copies the log into the file, on a connection of its own so that no job waits for that. */
static bool checkpoint(struct crew *crew, void *context, struct arena *scratch)
{
    (void)crew, (void)scratch;
    struct database *database = context;
    sqlite3 *handle = NULL;
    if (atomic_exchange(&database->log_is_long, false) &&
        sqlite3_open_v2(database->path, &handle, SQLITE_OPEN_READWRITE, NULL) == SQLITE_OK)
        sqlite3_exec(handle, "PRAGMA wal_checkpoint", NULL, NULL, NULL);
    sqlite3_close(handle);
    return false;
}

/* The log starts again only when all of it has been copied, so writers that outrun the copying take it over.
 */
static int after_commit(void *context, sqlite3 *handle, const char *name, int log_pages)
{
    struct database *database = context;
    database->log_is_long = log_pages >= LONG_LOG && log_pages < OVERLONG_LOG;
    if (log_pages >= OVERLONG_LOG)
        sqlite3_wal_checkpoint(handle, name);
    else if (log_pages >= LONG_LOG)
        crew_wake(database->checkpointer);
    return SQLITE_OK;
}

struct database *database_new(struct arena *arena, const char *path, struct error *error)
{
    struct database *database = ARENA_NEW(arena, struct database);
    database->path = arena_printf(arena, "%s", path);
    pthread_mutex_init(&database->lock, NULL);
    arena_defer(arena, close_handle, database);
    database->checkpointer = crew_start(arena, 1, CHECKPOINTER_REST, checkpoint, database, error);
    return database->checkpointer ? database : NULL;
}

/* Jobs hold users' pictures, so what is made here is private. SQLite gives its side files the same mode. */
static void create_private_file(struct database *database)
{
    for (char *slash = strchr(database->path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
        *slash = '\0';
        mkdir(database->path, S_IRWXU);
        *slash = '/';
    }
    int file = open(database->path, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    if (file < 0)
        fail(database, strerror(errno));
    else
        close(file);
}

static void check_version(struct database *database)
{
    sqlite3_stmt *row = database_run(database, "PRAGMA user_version", "");
    if (row && sqlite3_column_int(row, 0) != STORE_VERSION)
        fail(database, "a newer version of fxd wrote it, so this one leaves it untouched");
}

/* Whether the file is empty. It only reads, so a file that is refused stays as it was. */
static bool inspect(struct database *database)
{
    sqlite3_stmt *row = database_run(
        database, "SELECT application_id, (SELECT count(*) FROM sqlite_schema) FROM pragma_application_id",
        "");
    if (!row || sqlite3_column_int(row, 1) == 0)
        return true;
    if (sqlite3_column_int(row, 0) != APPLICATION_ID)
        fail(database, "it is another program's database");
    check_version(database);
    return false;
}

static void open_handle(struct database *database)
{
    create_private_file(database);
    if (database->failure.code)
        return;
    if (sqlite3_open_v2(database->path, &database->handle, SQLITE_OPEN_READWRITE, NULL) != SQLITE_OK)
        fail(database, sqlite3_errmsg(database->handle));
    sqlite3_busy_timeout(database->handle, BUSY_MILLISECONDS);
    sqlite3_wal_hook(database->handle, after_commit, database);
    bool empty = inspect(database);
    /* For a new file. Pictures are written a page at a time, and a job's record a whole page at a time. */
    execute(database, "PRAGMA page_size = 8192");
    execute(database,
            "PRAGMA journal_mode = WAL; PRAGMA journal_size_limit = 16000000; PRAGMA foreign_keys = ON");
    /* Debian's default overwrites what is deleted, which needs as much room again in the log. */
    execute(database, "PRAGMA secure_delete = FAST");
    if (empty) {
        execute(database, "BEGIN IMMEDIATE");
        execute(database, (const char *)asset_find("server/jobs/schema.sql")->content.data);
        execute(database, "COMMIT");
    }
    if (database->failure.code)
        close_handle(database);
}

void database_begin(struct database *database, enum transaction kind)
{
    static const char *const openings[] = {
        [TRANSACTION_READ] = "BEGIN",
        [TRANSACTION_WRITE] = "PRAGMA synchronous = NORMAL; BEGIN IMMEDIATE",
        [TRANSACTION_DURABLE] = "PRAGMA synchronous = FULL; BEGIN IMMEDIATE",
    };
    pthread_mutex_lock(&database->lock);
    database->failure.code = ERROR_NONE;
    if (!database->handle)
        open_handle(database);
    execute(database, openings[kind]);
    /* Each time, because a newer instance may share the file. */
    check_version(database);
}

static int bind_parameter(sqlite3_stmt *statement, int place, char type, va_list *values)
{
    if (type == 't')
        return sqlite3_bind_text(statement, place, va_arg(*values, const char *), -1, SQLITE_STATIC);
    if (type == 'd')
        return sqlite3_bind_double(statement, place, va_arg(*values, double));
    struct bytes bytes = va_arg(*values, struct bytes);
    return sqlite3_bind_blob64(statement, place, bytes.size ? (const void *)bytes.data : "", bytes.size,
                               SQLITE_STATIC);
}

/* The connection keeps each statement that it has prepared, since parsing takes longer than running. */
static int prepare(sqlite3 *handle, const char *sql, sqlite3_stmt **statement)
{
    for (*statement = NULL; (*statement = sqlite3_next_stmt(handle, *statement));)
        if (strcmp(sqlite3_sql(*statement), sql) == 0)
            return SQLITE_OK;
    return sqlite3_prepare_v3(handle, sql, -1, SQLITE_PREPARE_PERSISTENT, statement, NULL);
}

sqlite3_stmt *database_run(struct database *database, const char *sql, const char *types, ...)
{
    end_statement(database);
    if (database->failure.code)
        return NULL;
    int status = prepare(database->handle, sql, &database->statement);
    va_list values;
    va_start(values, types);
    for (int i = 0; status == SQLITE_OK && types[i]; i++)
        status = bind_parameter(database->statement, i + 1, types[i], &values);
    va_end(values);
    if (status == SQLITE_OK)
        status = sqlite3_step(database->statement);
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        fail(database, sqlite3_errmsg(database->handle));
    return status == SQLITE_ROW ? database->statement : NULL;
}

struct bytes database_read_content(struct database *database, struct arena *arena, sqlite3_int64 row,
                                   struct extent extent)
{
    sqlite3_blob *blob;
    int status = sqlite3_blob_open(database->handle, "main", "contents", "content", row, 0, &blob);
    size_t end = LESSER(extent.end, (size_t)sqlite3_blob_bytes(blob)), first = LESSER(extent.first, end);
    uint8_t *data = arena_alloc(arena, end - first);
    if (status != SQLITE_OK || sqlite3_blob_read(blob, data, (int)(end - first), (int)first) != SQLITE_OK)
        fail(database, sqlite3_errmsg(database->handle));
    sqlite3_blob_close(blob);
    return (struct bytes){ data, end - first };
}

bool database_end(struct database *database, struct error *error)
{
    execute(database, "COMMIT");
    bool ok = !database->failure.code;
    if (!ok) {
        *error = database->failure;
        if (database->handle)
            sqlite3_exec(database->handle, "ROLLBACK", NULL, NULL, NULL);
    }
    pthread_mutex_unlock(&database->lock);
    return ok;
}
