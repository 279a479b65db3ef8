-- Version 1 of the SQLite job store. docs/jobs.md describes the values.
CREATE TABLE IF NOT EXISTS jobs (
    id TEXT PRIMARY KEY,
    state TEXT NOT NULL,
    progress REAL NOT NULL,
    created REAL NOT NULL,
    finished REAL NOT NULL,
    crashes INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    metadata TEXT NOT NULL,
    webhook TEXT NOT NULL,
    outcome TEXT NOT NULL,
    key TEXT UNIQUE
);
CREATE INDEX IF NOT EXISTS jobs_by_finish ON jobs (finished);

-- Apart from the job, so that writing its progress does not rewrite megabytes.
CREATE TABLE IF NOT EXISTS contents (
    id TEXT PRIMARY KEY REFERENCES jobs ON DELETE CASCADE,
    content BLOB NOT NULL
);

CREATE TABLE IF NOT EXISTS messages (
    entry INTEGER PRIMARY KEY AUTOINCREMENT,
    queue TEXT NOT NULL,
    message TEXT NOT NULL,
    due REAL NOT NULL DEFAULT 0,
    deliveries INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX IF NOT EXISTS messages_by_queue ON messages (queue, entry);

PRAGMA application_id = 1719166001; -- "fxd1"
PRAGMA user_version = 1;
