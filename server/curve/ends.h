/* The shapes that a tube ends in, as outlines to be turned about its axis. */
#pragma once

#include <stdbool.h>

enum ends { ENDS_ROUND, ENDS_OPEN, ENDS_FLAT, ENDS_HOLLOW, ENDS_FITTING };

enum tube_part {
    PART_WALL,   /* carries the material's pattern */
    PART_SEAL,   /* the disc of a flat end */
    PART_CUFF,   /* the wall's material without ribs: rims and bores */
    PART_SLEEVE, /* a fitting's coloured collar */
    PART_STEEL,  /* the rest of a fitting */
};

enum joint {
    JOINT_APART,  /* no surface between the two, which are free edges */
    JOINT_SMOOTH, /* a surface between them */
    JOINT_CREASE, /* they coincide, and the normal or the part changes */
    JOINT_LOOP,   /* no surface; this ring begins a closed strand and coincides with its last */
};

/* Lengths are in tube radii. */
struct end_point {
    float inset; /* from the strand's end towards its middle; negative beyond the end */
    float radius;
    float lean; /* radians of the normal: 0 points away from the axis, pi/2 out of the end, pi at the axis */
    enum tube_part part;
    enum joint joint; /* to the next point, or from the last to the wall */
};

enum { END_MOST_POINTS = 192 };

/* Runs from the axis or the bore, over the tip, to where the wall begins. */
struct end_shape {
    struct end_point points[END_MOST_POINTS];
    int point_count;
    float wall_inset;
    float bore; /* its radius, or 0 */
};

/*
 * `tolerance` is in tube radii. For drawing, edges are bevelled to catch the light, an open end has a thin
 * wall, and a bore stops where it is too dark to see. For export, an open end is nothing, a flat one is a
 * single fan, and a bore is left for the caller to carry through.
 */
void ends_shape(enum ends ends, bool for_export, float tolerance, struct end_shape *shape);

/* The most that any point of such an end lies from the strand, in tube radii. */
float ends_reach(enum ends ends);
