/* Anonymous files in memory, which is how pictures and results pass between processes. */
#pragma once

#include "base/buffer.h"
#include "base/error.h"

enum { MEMFILE_MOST_PARTS = 16 };

/* An empty file that the caller closes, or -1. */
int memfile_new(struct error *error);

/* A new file of sized, 16-byte aligned parts that the caller closes, or -1. */
int memfile_of_parts(const struct bytes *parts, int count, struct error *error);

/* Takes the first part off the front of `rest`; empty when none is left. */
struct bytes memfile_next_part(struct bytes *rest);

/* From now on no process can change the file, so a mapping of it stays whole and true. */
bool memfile_seal(int file, struct error *error);
