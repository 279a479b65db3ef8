/* Everything that one render needs, packed so that it can pass to another process. Not a stored format. */
#pragma once

#include "param/bind.h"
#include "render/request.h"

struct order {
    struct render_limits limits;
    struct bytes request;                         /* from binding_print_canonical */
    struct bytes pictures[BINDING_MOST_PICTURES]; /* files, by slot */
};

/* A memory file that the caller closes, or -1. */
int order_pack(const struct order *order, struct error *error);

/* The result borrows from `packed`, which holds what order_pack wrote. */
struct order order_unpack(struct bytes packed);
