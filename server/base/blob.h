/* A read-only mapping of a whole file, shared by counting references. Thread-safe. */
#pragma once

#include "base/error.h"
#include "base/rope.h"

struct blob;

/* Holds one reference and no descriptor; NULL on failure. */
struct blob *blob_map(int file, struct error *error);

/* The same for a file with `count` splices from `source_file`, which ends with them. Seal both files first.
 */
struct blob *blob_map_spliced(int file, int source_file, int count, struct error *error);

/* A file's bytes for as long as the arena lasts. Pages come in as they are read. */
bool blob_map_into(struct arena *arena, int file, struct bytes *bytes, struct error *error);

struct rope blob_rope(const struct blob *blob);

/* For a blob without splices. */
struct bytes blob_bytes(const struct blob *blob);

/* Bytes, in whole pages. */
size_t blob_memory(const struct blob *blob);

struct blob *blob_retain(struct blob *blob);

/* Accepts NULL. Takes void *, so that it serves as a cleanup callback. */
void blob_release(void *blob);
