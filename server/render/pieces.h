/* The memory file in which processes collect the pieces of one pass, in the order that they finish them. */
#pragma once

#include "base/error.h"
#include "base/rope.h"

/* The file must be O_APPEND. */
bool pieces_add(int file, int index, struct bytes piece, struct error *error);

/* Maps the file as the splicer's source. Returns the pieces in the order of their frames, or NULL. */
const struct bytes *pieces_open(struct arena *arena, int file, int count, struct splicer *splicer,
                                struct error *error);

/* Ends the file with the splices, as blob_map_spliced expects. Returns their count and adds their sizes. */
bool pieces_close(int file, const struct splicer *splicer, int *count, size_t *size, struct error *error);
