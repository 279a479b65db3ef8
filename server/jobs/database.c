#include "jobs/database.h"

#include "base/asset.h"
#include "jobs/store.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdarg.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { APPLICATION_ID = 0x66786431 /* as in schema.sql */, BUSY_MILLISECONDS = 5000 };

struct database {
    char *path;
    pthread_mutex_t lock;
    sqlite3 *handle; /* NULL until it opens */
    sqlite3_stmt *statement;
    struct error failure;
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
    sqlite3_finalize(database->statement);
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
    sqlite3_close(self->handle);
    self->handle = NULL;
}

struct database *database_new(struct arena *arena, const char *path)
{
    struct database *database = ARENA_NEW(arena, struct database);
    database->path = arena_printf(arena, "%s", path);
    pthread_mutex_init(&database->lock, NULL);
    arena_defer(arena, close_handle, database);
    return database;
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
    bool empty = inspect(database);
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

sqlite3_stmt *database_run(struct database *database, const char *sql, const char *types, ...)
{
    end_statement(database);
    if (database->failure.code)
        return NULL;
    int status = sqlite3_prepare_v2(database->handle, sql, -1, &database->statement, NULL);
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
