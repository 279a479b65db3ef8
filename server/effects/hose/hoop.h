/* A tube's rings as the camera sees them, lit and coloured. */
#pragma once

#include "effects/hose/look.h"
#include "effects/hose/occlusion.h"

enum { MOST_COLUMNS = MOST_SIDES + 1 };

/* Each paragraph is one attribute of shaders/hose/tube.vert. */
struct skin_vertex {
    vec2s pixel;
    float nearness; /* 1 / distance from the eye */
    float cover;    /* opacity; a fin takes it to 0, or lower where ribs stand out */

    vec3s normal; /* turned so that the eye lies along z */
    float blur;   /* radians that the normal turns in a pixel */

    struct exposure exposure;
    float light; /* falls from 1 down a bore */

    vec3s direction; /* of the tube, turned like the normal */

    uint8_t color[4]; /* sRGB; the last is unused */

    vec2s pattern;   /* turns round the tube, and repeats along it */
    float on_wall;   /* 1, or 0 on rims and seals */
    float rib_cover; /* pixels that a rib's crest stands out at a silhouette */
};

/* What the hoops of one hose have in common in one frame. */
struct sighting {
    const struct view *view;
    const struct occlusion *occlusion;
    const struct scene_hose *hose;
    int hose_index;
    struct look look;
    mat4s to_view;
    vec2s circle[MOST_COLUMNS];
    bool ribbed;
    struct print_layout print; /* zero without a picture */
    float pattern_length;      /* curve units */
    /* The strand in hand. */
    int strand_index;
    float radius;  /* curve units */
    float repeats; /* of the pattern, per curve unit */
    const struct ring *rings;
    int ring_count;
};

/* A ring in view space. Its last column repeats the first. */
struct hoop {
    const struct ring *ring;
    struct node at;
    vec3s to_eye;
    float sunk;  /* view units by which it counts as further from the eye */
    float phase; /* turns from the node's normal to column 0 */
    struct girdle girdle;
    struct skin_vertex shared; /* what all its vertices have in common */
    vec3s radials[MOST_COLUMNS], places[MOST_COLUMNS];
    vec2s pixels[MOST_COLUMNS];
};

/* All that one frame is drawn from. The scene is posed, and its occlusion measured. */
struct shot {
    const struct scene *scene;
    const struct view *view;
    const struct occlusion *occlusion;
    const struct image *texture; /* the source, or NULL */
    float progress;
};

struct sighting hose_sighting_of(const struct shot *shot, int hose_index);

/* Takes up a strand, whose rings replace the contents of `rings`. */
void hose_sighting_take_strand(struct sighting *sighting, const struct scene *scene, int index,
                               struct buffer *rings);

/* Whether the strand in hand runs into an earlier tube between two of its rings. */
bool hose_sighting_pierces(const struct sighting *sighting, const struct ring *from, const struct ring *to);

/* `phase_before` is that of the hoop before, or 0. */
void hose_hoop_place(const struct sighting *sighting, struct hoop *hoop, int ring_index, float phase_before);

struct skin_vertex hose_hoop_vertex(const struct sighting *sighting, const struct hoop *hoop, int column);
