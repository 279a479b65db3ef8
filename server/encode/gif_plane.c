#include "encode/gif_plane.h"

#include "encode/changes.h"

#include <string.h>

void gif_planes_init(struct gif_planes *planes, const struct encoding *encoding)
{
    const struct clip *clip = &encoding->clip;
    size_t size = (size_t)clip->width * (size_t)clip->height;
    planes->dither =
        dither_new(encoding->arena, (const struct palette *)encoding->plan.data, clip->fidelity.quality);
    planes->spare = arena_alloc(encoding->arena, size);
    for (int i = 0; i < LESSER(clip->frame_count + 1, FRAMES_KEPT); i++)
        planes->recent[i] = (struct gif_plane){ .index = -1, .indices = arena_alloc(encoding->arena, size) };
}

static struct rect whole(const struct image *frame)
{
    return (struct rect){ 0, 0, frame->width, frame->height };
}

static void map_with_own_palette(struct gif_plane *plane, const struct image *frame, struct fidelity fidelity)
{
    struct arena *arena = arena_new();
    palette_of_image(frame, fidelity.colors, GIF_ALPHA_LEVELS, &plane->palette);
    dither_map(dither_new(arena, &plane->palette, fidelity.quality), frame, whole(frame), plane->indices);
    arena_free(arena);
}

/* Maps `changed` and the pixels next to it, whose indices depend on it. */
static void map_again(struct dither *dither, const struct image *frame, struct rect changed, uint8_t *indices)
{
    int left = GREATER(changed.x - 1, 0);
    int width = LESSER(changed.x + changed.width + 1, frame->width) - left;
    for (int y = GREATER(changed.y - 1, 0); y < LESSER(changed.y + changed.height + 1, frame->height); y++)
        dither_map(dither, frame, (struct rect){ left, y, width, 1 },
                   indices + (size_t)y * frame->width + left);
}

/* A plane next to `index` that uses the clip's palette, or NULL. */
static const struct gif_plane *neighbour_of(const struct gif_planes *planes, int index)
{
    for (int other = index - 1; other <= index + 1; other += 2) {
        const struct gif_plane *plane = &planes->recent[(other + FRAMES_KEPT) % FRAMES_KEPT];
        if (other >= 0 && plane->indices && plane->index == other && !plane->has_own_palette)
            return plane;
    }
    return NULL;
}

static const struct image *frame_of(struct encoding *encoding, int index, struct error *error)
{
    return encoding->frames->get(encoding->frames, index % encoding->clip.frame_count, error);
}

const struct gif_plane *gif_planes_get(struct gif_planes *planes, struct encoding *encoding, int index,
                                       struct error *error)
{
    struct gif_plane *plane = &planes->recent[index % FRAMES_KEPT];
    if (plane->index == index)
        return plane;
    const struct gif_plane *neighbour = neighbour_of(planes, index);
    const struct image *neighbour_frame = neighbour ? frame_of(encoding, neighbour->index, error) : NULL;
    const struct image *frame = neighbour && !neighbour_frame ? NULL : frame_of(encoding, index, error);
    if (!frame)
        return NULL;

    plane->index = index;
    plane->palette = *(const struct palette *)encoding->plan.data;
    plane->has_own_palette = encoding->clip.frame_count > 1 && dither_is_at_a_loss(planes->dither, frame);
    if (plane->has_own_palette) {
        map_with_own_palette(plane, frame, encoding->clip.fidelity);
    } else if (neighbour) {
        memcpy(plane->indices, neighbour->indices, image_size(frame) / 4);
        map_again(planes->dither, frame, changes_between(neighbour_frame, frame), plane->indices);
    } else {
        dither_map(planes->dither, frame, whole(frame), plane->indices);
    }
    return plane;
}
