/* Room for a few frames in a memory file, where one process draws them and another reads them. */
#pragma once

#include "render/layout.h"

struct slots;

/* Sizes the file and maps it for as long as the arena lasts. NULL on failure. */
struct slots *slots_open(struct arena *arena, int file, int count, struct size canvas, struct error *error);

/* The slot of frame `index`, which it shares with every `count`th frame. */
struct image slots_read(const struct slots *slots, int index);

/* The same, about to be filled. */
struct image slots_write(struct slots *slots, int index);
