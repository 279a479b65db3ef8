/* A tube round a strand, as a list of rings. Meshes for drawing and for export are both made from these. */
#pragma once

#include "curve/ends.h"
#include "curve/spine.h"

struct ring {
    struct node at;
    float radius;           /* 0 at a pole */
    float outward, forward; /* the surface normal: its radial part, and its part along the tangent */
    float along;            /* where a pattern stands, in curve units; it runs on over the ends */
    float depth;            /* how far down a bore, in tube radii */
    enum tube_part part;
    enum joint joint; /* to the ring before */
};

/* The same for every strand of a hose. */
struct tube_style {
    float radius;
    enum ends ends;
    bool for_export;  /* plain seals and bores that go right through; see ends_shape */
    float tolerance;  /* how far the mesh may stray from the true surface */
    float most_step;  /* the longest segment that bends call for */
    float step;       /* 0 to place rings by the bends; otherwise they are evenly spaced, about this far */
    float rib_length; /* 0 for none; otherwise the radius ripples with this period, on even rings */
};

/* The share of the radius that a rib's valley lies below its crest. */
#define TUBE_RIB_DEPTH 0.15f

/* How many segments the whole strand wants. */
int tube_segments(const struct strand *strand, const struct tube_style *style);

/*
 * Appends the rings of the first `shown` units of the strand, which is divided into `segments` in all. Rings
 * stay where they are as `shown` rises. A closed strand has ends only while it is partly shown.
 */
void tube_add_rings(const struct strand *strand, const struct tube_style *style, int segments, float shown,
                    struct buffer *rings);

/* The direction from the ring's centre at an angle, given by its cosine and sine, from the node's normal. */
static inline vec3s ring_radial(const struct node *at, float cosine, float sine)
{
    return vector_advance(glms_vec3_scale(at->normal, cosine), glms_vec3_cross(at->tangent, at->normal),
                          sine);
}
