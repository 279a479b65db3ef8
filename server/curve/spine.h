/* A curve measured by arc length, with frames that never twist about it. */
#pragma once

#include "curve/curve.h"

/* A place on a strand. `tangent` and `normal` are perpendicular and of unit length. */
struct node {
    vec3s position, tangent, normal;
    float distance; /* from the strand's start */
    float turn;     /* radians between the tangent before and this one */
    float pivot;    /* radians turned on the spot, in all corners so far */
};

/*
 * One unbroken run of a curve, of at least two nodes. A corner is a fan of nodes at one place, whose tangents
 * turn step by step. A sharp one begins and ends with a repeated node.
 */
struct strand {
    const struct node *nodes;
    int node_count;
    float start; /* the length of the strands before it */
    float length;
    bool closed; /* the last node has the position and frame of the first */
};

struct spine {
    struct strand *strands;
    int strand_count; /* 0 for a curve of no length */
    float length;
    struct buffer *cubic_storage, *node_storage, *strand_storage;
};

/* An empty spine whose memory ends with the arena. */
struct spine spine_new(struct arena *arena);

/* Replaces the spine's strands. */
void spine_trace(struct spine *spine, const struct variant *curve);

/* The nodes of all strands, in order. */
static inline const struct node *spine_nodes(const struct spine *spine)
{
    return (const struct node *)spine->node_storage->data;
}

static inline int spine_node_count(const struct spine *spine)
{
    return (int)(spine->node_storage->size / sizeof(struct node));
}

/* The place that lies `share` of the way from a node to the one after it. */
struct node spine_between(const struct node *from, float share);

/* Beyond either end, the strand goes straight on. */
struct node spine_at(const struct strand *strand, float distance);
