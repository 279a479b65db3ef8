#include "effects/disintegrate/params.h"

/* clang-format off */
const struct choice disintegrate_presets[] = {
    { "dust", PRESET_DUST, "Crumbles and blows away in wisps, as at a snap of the fingers.", JSON({
        "order": "down-left", "raggedness": 0.18, "rag_size": 0.3, "roughness": 0.45, "softness": 0.14,
        "pace": 0.95, "lifetime": 0.22, "linger": 2.7, "life_randomness": 0.1,
        "shape": "powder", "grain": 0.005, "haze": 0.55, "density": 1.8,
        "flakes": {"count": 2400, "size": 0.0075, "boost": 7,
                   "colors": ["#94887c20", "#94887c70", "#94887c80", "#94887c80"]},
        "speed": [0, 0.03], "wind": [0.95, -0.42], "gravity": [0.5, -1], "inertia": 0.035, "gust": 0.24,
        "spin": [-900, 900], "tumble": [500, 1500],
        "turbulence": 1.25, "eddy_size": 1, "wisps": 0.94, "wisp_length": 1.6,
        "colors": ["#887c7018", "#887c7058", "#887c7068"], "opacity": [1, 0.88, 0.75, 0.5, 0],
        "glint": 0.6, "border_fade": 0.04
    }) },
    { "undertale", PRESET_UNDERTALE, "Pixels scatter and float up, from the top down.", JSON({
        "softness": 0.03, "pace": 0.4, "lifetime": 0.26, "linger": 1.6, "life_randomness": 0.4,
        "grain": 0.0115,
        "speed": [0.12, 0.4], "gravity": [0, -3.6], "scale": 0.5, "opacity": [1, 1, 0.55, 0]
    }) },
    { "lines", PRESET_LINES, "Runs of one colour slide apart as bars.", JSON({
        "softness": 0.03, "pace": 0.4, "lifetime": 0.26, "linger": 1.6, "life_randomness": 0.4,
        "shape": "bar", "grain": 0.015625,
        "speed": [0.3, 0.6], "launch_scale": [1.6, 0.25], "gravity": [0, -2.6], "inertia": 0.015,
        "opacity": [1, 1, 0.5, 0]
    }) },
    { "sand", PRESET_SAND, "Pours away in streams, from the bottom up.", JSON({
        "order": "up", "raggedness": 0.2, "rag_size": 0.18, "roughness": 0.5, "softness": 0.08, "pace": 0.5,
        "lifetime": 0.24, "linger": 1.6, "life_randomness": 0.25,
        "shape": "powder", "grain": 0.004, "haze": 0.5, "density": 1.7,
        "flakes": {"count": 2000, "boost": 6, "colors": ["#d9b88030", "#c8a468a0", "#c8a468a0"]},
        "speed": [0, 0.025], "wind": [0, 0.3], "gravity": [0, 13], "inertia": 0.01, "gust": 0.45,
        "tumble": [500, 1500],
        "turbulence": 0.32, "eddy_size": 0.42, "wisps": 0.6, "wisp_length": 7,
        "colors": ["#d9b88010", "#d9b88060", "#d9b88070", "#d9b88070"], "opacity": [1, 1, 1, 0],
        "glint": 0.6, "border_fade": 0.03
    }) },
    { "burn", PRESET_BURN, "Scorches, chars and goes up in flames, embers and smoke.", JSON({
        "raggedness": 0.26, "rag_size": 0.3, "roughness": 0.52, "pace": 0.4,
        "lifetime": 0.16, "linger": 2.2, "life_randomness": 0.6,
        "shape": "powder", "grain": 0.005, "haze": 1, "density": 1.7,
        "flakes": {"count": 1100, "boost": 35, "colors": ["#fff280", "#ff9a1a", "#ff5a08", "#b01800"]},
        "spread": 75, "speed": [0, 0.016], "wind": [0.1, -1], "gravity": [0, -3.6],
        "inertia": 0.01, "gust": 0.28, "spin": [-900, 900], "tumble": [500, 1500],
        "turbulence": 1.5, "eddy_size": 0.65, "wisps": 0.75, "wisp_length": 1.8,
        "colors": ["#ffc040", "#ff8c14", "#ff5408", "#e03004", "#803828",
                   "#686060", "#6b6666", "#6b6666", "#6b6666"],
        "opacity": [1, 0.9, 0.8, 0.6, 0.4, 0.35, 0.3, 0.15, 0],
        "edge_colors": ["#ffbc38", "#ffe890", "#ff6a08", "#701000", "#120a08", "#0e0a08",
                        "#140c08f8", "#261206d8", "#40220898", "#58340c48"],
        "edge_width": 0.26, "afterglow": 0.018, "flicker": 1, "border_fade": 0.04
    }) },
    { "crack", PRESET_CRACK, "Glowing cracks spread from the center, which sucks the picture in.", JSON({
        "order": "veins", "pace": 0.35, "lifetime": 0.08, "linger": 1.55, "life_randomness": 0.1,
        "shape": "powder", "grain": 0.005, "haze": 0.75, "density": 2.7,
        "flakes": {"count": 1500, "boost": 40, "colors": ["#c0ffff", "#00c8f0", "#0a60e0"]},
        "speed": [0, 0.01], "burst": -19, "inertia": 0.15, "gust": 0.2,
        "spin": [-900, 900], "tumble": [500, 1500],
        "colors": ["#00a8f8", "#0070e0", "#0058d8", "#0068e8", "#0090f8", "#10c8ff", "#50f0ff"],
        "opacity": [0.9, 0.9, 0.55, 0.33, 0.3, 0.35, 0],
        "edge_colors": ["#0098f8", "#90ffff", "#f0ffff", "#50f0ff", "#00c0f8",
                        "#0078e0f0", "#0638a0c0", "#04205870"],
        "edge_width": 0.27, "afterglow": 0.06, "border_fade": 0.04
    }) },
    { "shatter", PRESET_SHATTER, "Breaks like a pane of glass into shards that spin and fall.", JSON({
        "order": "outward", "softness": 0.15, "pace": 0.2, "lifetime": 0.42, "linger": 2,
        "shape": "shard", "grain": 0.14,
        "flakes": {"count": 500, "size": 0.02, "boost": 4, "colors": ["#ffffff50"]},
        "speed": [0.03, 0.2], "burst": [0.3, 0.9], "gravity": [0, 4.5], "inertia": 0.02,
        "spin": [-300, 300], "tumble": [150, 600], "scale": [0.5, 1.4],
        "opacity": [1, 1, 1, 1, 1, 1, 0], "glint": 0.8
    }) },
    { 0 },
};
/* clang-format on */
