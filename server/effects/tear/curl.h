/*
 * How a flap bends as the fold travels. Everything is in the track's frame, with z up from the sheet.
 *
 * A roll is a chain of tangent half circles, called layers, each half a gap smaller in radius than the last.
 * Even layers are lower halves and show the print; odd ones are upper halves and show the back. The paper
 * joins layer 0 at its lowest point, which is on the fold.
 *
 * A spiral turns each point about the fold by an angle in proportion to its distance behind it.
 */
#pragma once

#include "effects/tear/flap.h"

/* amplitude sin(frequency across + phase) */
struct tear_wave {
    float amplitude, frequency, phase;
};

/* What holds for the whole motion. */
struct tear_curl_plan {
    enum tear_curl curl;
    struct interval paper; /* along the track */
    float delay;           /* the progress at which it starts */
    float travel;          /* of the fold, by progress 1 */
    /* The parts of the travel that are hurried through at the start and at the end, where little shows. */
    float lead, trail;
    float core, gap;               /* roll: the innermost radius, and the distance between turns */
    struct tear_wave cone, ripple; /* roll: these add to 1 to give its scale at each point across */
    float rate;                    /* spiral: radians for each length behind the fold */
};

struct tear_pose {
    enum tear_curl curl;
    float fold;        /* where the curl meets the sheet */
    float anchor;      /* the point of the flat flap that is now at the fold, or last was */
    float radius, gap; /* roll: of layer 0, at a scale of 1 */
    float height;      /* roll: of its axis, at a scale of 1 */
    float spent;       /* roll: the outer length that the paper has left since it came free */
    struct tear_wave cone, ripple;
    float rate;
};

struct tear_layer {
    float centre, radius;  /* at a scale of 1; the centre is measured from the fold */
    struct interval paper; /* how far behind the anchor the paper on it lay, at a scale of 1 */
};

/* The angle at which a spiral is furthest back and shows its edge: the root of x tan x = 1. */
#define TEAR_CREST_ANGLE 0.8603336F

struct tear_curl_plan tear_curl_plan(const struct tear *tear, const struct tear_layout *layout,
                                     const struct tear_flap *flap, float delay, uint32_t seed);

/* `progress` must be past the plan's delay. */
struct tear_pose tear_curl_pose(const struct tear_curl_plan *plan, float progress);

/* Where points of the flat flap, behind the anchor, have gone. */
void tear_pose_bend(const struct tear_pose *pose, const struct xy *flat, int count, struct xyz *bent);

float tear_roll_scale(const struct tear_pose *pose, float across);
struct tear_layer tear_roll_layer(const struct tear_pose *pose, int index);

/* The index of the layer that holds the paper from this far behind the anchor, at a scale of 1. */
int tear_roll_layer_at(const struct tear_pose *pose, float behind);
