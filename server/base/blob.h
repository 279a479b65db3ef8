/* A read-only mapping of a whole file, shared by counting references. Thread-safe. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

struct blob;

/* Holds one reference and no descriptor; NULL on failure. */
struct blob *blob_map(int file, struct error *error);

/* The same, for as long as the arena lasts. */
bool blob_map_into(struct arena *arena, int file, struct bytes *bytes, struct error *error);

struct bytes blob_bytes(const struct blob *blob);
struct blob *blob_retain(struct blob *blob);

/* Accepts NULL. Takes void *, so that it serves as a cleanup callback. */
void blob_release(void *blob);
