/* An order, opened: its request bound and its pictures' headers read. */
#pragma once

#include "image/picture.h"
#include "render/order.h"
#include "render/stopwatch.h"

/* The moment before a frame is drawn. */
struct pause {
    int frame;
    double share; /* its place in the clip, from 0 to 1 */
    bool relayed; /* set by the host if the frame has been drawn into its slot already */
};

/* What the process lends to its renders. */
struct render_host {
    struct arena *arena; /* lasts as long as the process */
    enum gl_device device;
    struct gl *gl; /* opened when an effect first needs it */
    /* Optional. It may run another render, or render_relay of this one. False cancels this one. */
    bool (*pause)(struct render_host *host, struct pause *pause);
};

struct production {
    struct render_host *host;
    struct render_limits limits;
    struct binding *binding;
    const struct request *request;
    const struct effect *effect;
    const struct encoder *encoder;
    struct picture *pictures[BINDING_MOST_PICTURES]; /* by slot */
    const struct picture_info *source;               /* NULL if there is none */
    bool still;
    bool source_plays; /* it is animated, and so is the result */
    struct stopwatch stopwatch;
};

/* The order's bytes must last as long as the arena. */
struct production *production_open(struct arena *arena, struct render_host *host, const struct order *order,
                                   struct error *error);

/* picture_read, timed, with errors that point at the field that named the picture. */
bool production_read(struct production *production, int slot, int frame, const struct placement *placement,
                     struct image *canvas, struct error *error);
