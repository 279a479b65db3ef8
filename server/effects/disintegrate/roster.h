/* Which particles of powder can be in flight, so that a frame flies no others. */
#pragma once

#include "effects/disintegrate/schedule.h"

enum { ROSTER_GROUP = 64 /* particles in a work group of the splat */ };

/* In the schedule's time steps, with both ends included. */
struct roster_stay {
    uint16_t from, until;
};

struct roster {
    int columns, rows; /* of particles */
    struct roster_stay *stays;
};

/* Reads the schedule's words. */
struct roster roster_new(const struct site *site, const struct schedule *schedule);

/* The most entries that a list can have. */
size_t roster_room(const struct roster *roster);

/*
 * Lists each particle as its row over its column, 16 bits each, and fills the last group with places beyond
 * the picture. Returns the number of groups.
 */
int roster_list(const struct roster *roster, float progress, uint32_t *list);
