#include "effects/disintegrate/params.h"

/* clang-format off */
const struct choice disintegrate_presets[] = {
    { "dust", PRESET_DUST, "Crumbles and blows away in wisps, as at a snap of the fingers.", JSON({
        "order": "down-left", "raggedness": 0.26, "rag_size": 0.3, "roughness": 0.6, "softness": 0.16, "pace": 0.6,
        "lifetime": 0.24, "linger": 2.6, "life_randomness": 0.55,
        "shape": "powder", "grain": 0.008, "haze": 0.78, "density": 1.35,
        "flakes": {"count": 2200, "boost": 10},
        "speed": [0, 0.025], "wind": [1, -0.4], "gravity": [1, -1.4], "inertia": 0.08, "gust": 0.3,
        "spin": [-900, 900], "tumble": [500, 1500],
        "turbulence": 1, "eddy_size": 1.15, "wisps": 0.65, "wisp_length": 1.6,
        "colors": ["#b8ab9e00", "#b8ab9e40", "#b8ab9e50"], "opacity": [1, 1, 0], "glint": 0.35, "border_fade": 0.05
    }) },
    { "undertale", PRESET_UNDERTALE, "Pixels scatter and float up, from the top down.", JSON({
        "softness": 0.03, "lifetime": 0.28, "linger": 1.5, "life_randomness": 0.4, "grain": 0.0115,
        "speed": [0.12, 0.4], "gravity": [0, -3.6], "scale": 0.5, "opacity": [1, 1, 0.55, 0]
    }) },
    { "lines", PRESET_LINES, "Runs of one colour slide apart as bars.", JSON({
        "softness": 0.03, "lifetime": 0.28, "linger": 1.5, "life_randomness": 0.4, "shape": "bar", "grain": 0.01,
        "speed": [0.3, 0.6], "launch_scale": [1.6, 0.25], "gravity": [0, -2.6], "inertia": 0.05,
        "opacity": [1, 1, 0.5, 0]
    }) },
    { "sand", PRESET_SAND, "Pours away in streams, from the bottom up.", JSON({
        "order": "up", "raggedness": 0.2, "rag_size": 0.18, "roughness": 0.55, "softness": 0.09, "pace": 0.5,
        "lifetime": 0.26, "linger": 1.9, "life_randomness": 0.4,
        "shape": "powder", "grain": 0.005, "haze": 0.6, "density": 1.6,
        "flakes": {"count": 2500, "boost": 6},
        "speed": [0, 0.03], "gravity": [0, 14], "inertia": 0.02, "gust": 0.25, "tumble": [500, 1500],
        "turbulence": 0.45, "eddy_size": 0.65, "wisps": 0.55, "wisp_length": 5,
        "colors": ["#d9b88000", "#d9b88040", "#d9b88050"], "opacity": [1, 1, 1, 0], "glint": 0.6, "border_fade": 0.04
    }) },
    { "burn", PRESET_BURN, "Scorches, chars and goes up in flames, embers and smoke.", JSON({
        "raggedness": 0.26, "rag_size": 0.3, "roughness": 0.52, "pace": 0.4,
        "lifetime": 0.16, "linger": 2.2, "life_randomness": 0.6,
        "shape": "powder", "grain": 0.008, "haze": 1, "density": 1.7,
        "flakes": {"count": 600, "boost": 14, "colors": ["#fff280", "#ff9a1a", "#ff5a08", "#b01800"]},
        "spread": 75, "speed": [0, 0.04], "wind": [0.1, -1], "gravity": [0, -3.6], "inertia": 0.01, "gust": 0.25,
        "spin": [-900, 900], "tumble": [500, 1500],
        "turbulence": 1.5, "eddy_size": 0.65, "wisps": 0.75, "wisp_length": 1.8,
        "colors": ["#ffd860", "#ffa020", "#ff600a", "#e03004", "#803828", "#686060", "#6b6666", "#6b6666", "#6b6666"],
        "opacity": [1, 0.9, 0.8, 0.6, 0.4, 0.35, 0.3, 0.15, 0],
        "edge_colors": ["#fff4c0", "#ffd040", "#ff6a08", "#701000", "#120a08", "#0e0a08", "#140c08f8", "#2e1708d8", "#58300ca0", "#7a4a1450"],
        "edge_width": 0.2, "flicker": 1, "border_fade": 0.04
    }) },
    { "crack", PRESET_CRACK, "Glowing cracks spread from the center and eat the picture away.", JSON({
        "order": "veins", "pace": 0.4, "lifetime": 0.1, "linger": 2, "life_randomness": 0.75,
        "shape": "powder", "grain": 0.007, "haze": 0.96, "density": 1.5,
        "flakes": {"count": 2500, "boost": 3, "colors": ["#c0ffff", "#00c8f0", "#0a60e0"]},
        "speed": [0.02, 0.15], "burst": -1.6, "inertia": 0.03, "gust": 0.6, "spin": [-900, 900], "tumble": [500, 1500],
        "colors": ["#20e0ff", "#0890f0", "#0c50d0", "#1430a0"], "opacity": [0.8, 0.5, 0.3, 0],
        "edge_colors": ["#30e0ff", "#ffffff", "#70f8ff", "#00d0f8", "#0090e8", "#0850c0f0", "#06286098", "#06284040"],
        "edge_width": 0.35, "border_fade": 0.04
    }) },
    { "shatter", PRESET_SHATTER, "Breaks like a pane of glass into shards that spin and fall.", JSON({
        "order": "outward", "softness": 0.15, "pace": 0.3, "lifetime": 0.36, "linger": 2, "shape": "shard", "grain": 0.11,
        "flakes": {"count": 500, "size": 0.012, "boost": 4, "colors": ["#ffffff60"]},
        "speed": [0.03, 0.2], "burst": [0.2, 0.7], "gravity": [0, 7], "inertia": 0.02,
        "spin": [-360, 360], "tumble": [200, 700], "scale": [0.5, 1.2], "opacity": [1, 1, 1, 1, 1, 1, 0], "glint": 0.7
    }) },
    { NULL },
};
/* clang-format on */
