/* The parameters of disintegrate. Lengths are picture heights, and the whole effect lasts 1. */
#pragma once

#include "param/schema.h"

enum disintegrate_preset {
    PRESET_DUST,
    PRESET_UNDERTALE,
    PRESET_LINES,
    PRESET_SAND,
    PRESET_BURN,
    PRESET_CRACK,
    PRESET_SHATTER
};

enum order {
    ORDER_DOWN,
    ORDER_UP,
    ORDER_LEFT,
    ORDER_RIGHT,
    ORDER_DOWN_LEFT,
    ORDER_DOWN_RIGHT,
    ORDER_UP_LEFT,
    ORDER_UP_RIGHT,
    ORDER_OUTWARD,
    ORDER_INWARD,
    ORDER_RANDOM,
    ORDER_VEINS
};

enum shape { SHAPE_POWDER, SHAPE_SQUARE, SHAPE_BAR, SHAPE_SHARD };

struct flakes {
    int count;
    float size, boost;
    struct list colors, opacity;
};

struct disintegrate {
    enum disintegrate_preset preset;

    struct picture_ref order;
    struct xy center;
    float raggedness, rag_size, roughness, softness, pace;
    float lifetime, life_randomness, linger;

    enum shape shape;
    float grain, haze, density;
    struct flakes flakes;

    float direction, spread;
    struct span speed, burst;
    struct pair launch_scale;
    struct xy gravity, wind;
    struct span acceleration, radial_acceleration, tangential_acceleration, damping;
    struct span orbit, spin, tumble, scale, hue;
    float inertia, gust, turbulence, eddy_size, wisps, wisp_length;

    struct list colors, opacity, edge_colors;
    float edge_width, afterglow, flicker, glint, border_fade;
};

enum { DISINTEGRATE_PARAM_COUNT = 46 };

extern const struct param disintegrate_params[DISINTEGRATE_PARAM_COUNT];
extern const struct choice disintegrate_presets[];
