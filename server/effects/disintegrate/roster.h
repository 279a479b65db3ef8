/* Lists the particles of powder that are in flight, with their ages, so that a frame flies no others. */
#pragma once

#include "effects/disintegrate/schedule.h"

enum {
    ROSTER_GROUP = 256, /* particles that a work group of the splat takes */
    ROSTER_MOST_COPIES = 32,
};

/* How pixels become particles. */
struct roster_plan {
    int copies;       /* particles from each pixel */
    float haze_share; /* of them; the others are specks */
    int home_bits;    /* a home is counted in pixels shifted up by this much */
};

struct roster_particle {
    uint32_t home;  /* on the canvas: y over x, 16 bits each */
    uint32_t color; /* premultiplied */
    uint32_t lot;   /* decides its random numbers */
    /* From the lowest: 16 bits of age, 8 of its share of life, 7 of luck with the gusts, and 1 for haze. */
    uint32_t state;
};

struct roster {
    const struct site *site;
    const struct schedule *schedule;
    struct roster_plan plan;
    float progress;
    int row, column; /* the schedule's run at which the list goes on */
};

/*
 * Lists the next particles, and returns how many: 0 at the end. That and `room` are whole groups; the last is
 * filled with transparent particles. `room` exceeds SCHEDULE_RUN * ROSTER_MOST_COPIES.
 */
int roster_list(struct roster *roster, int room, struct roster_particle *list);
