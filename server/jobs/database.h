/* The connection behind the SQLite store. One transaction runs at a time, and its first failure sticks. */
#pragma once

#include "jobs/store.h"

#include <sqlite3.h>

struct database;

struct database *database_new(struct arena *arena, const char *path, struct error *error);

/* Either kind of write survives the death of the process; only a durable one waits for the disk. */
enum transaction { TRANSACTION_READ, TRANSACTION_WRITE, TRANSACTION_DURABLE };

/* Opens the file if need be. Always follow it with database_end. */
void database_begin(struct database *database, enum transaction kind);

/*
 * Runs one statement. `types` has a letter for each parameter: t for const char *, d for double and b for
 * struct bytes. Returns the statement at its first row, valid until the next call; NULL if there is no row.
 */
sqlite3_stmt *database_run(struct database *database, const char *sql, const char *types, ...);

/* Copies from the `contents` row with this rowid straight into the arena; a SELECT would load all of it
 * first. */
struct bytes database_read_content(struct database *database, struct arena *arena, sqlite3_int64 row,
                                   struct extent extent);

/* Commits, or rolls back and fails with store_unavailable. */
bool database_end(struct database *database, struct error *error);
