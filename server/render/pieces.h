/* The memory file in which processes collect the pieces of one pass, in the order that they finish them. */
#pragma once

#include "encode/encoder.h"

/* The file must be O_APPEND. */
bool pieces_add(int file, int index, struct bytes piece, struct error *error);

/* The pieces in order, with their bodies left in the file; or NULL. */
const struct piece *pieces_list(struct arena *arena, int file, int count, size_t heading_size,
                                struct error *error);

/* Ends the file with the splices, as blob_map_spliced expects. Returns their count and adds their sizes. */
bool pieces_close(const struct splicer *splicer, int *count, size_t *size, struct error *error);
