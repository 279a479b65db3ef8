#include "encode/gif_plane.h"

#include "encode/changes.h"
#include "encode/gif_guests.h"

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
static struct misfit map_again(struct dither *dither, const struct image *frame, struct rect changed,
                               uint8_t *indices)
{
    int left = GREATER(changed.x - 1, 0);
    int width = LESSER(changed.x + changed.width + 1, frame->width) - left;
    struct misfit misfit = { 0 };
    for (int y = GREATER(changed.y - 1, 0); y < LESSER(changed.y + changed.height + 1, frame->height); y++)
        misfit = misfit_sum(misfit, dither_map(dither, frame, (struct rect){ left, y, width, 1 },
                                               indices + (size_t)y * frame->width + left));
    return misfit;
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

static bool is_widespread(struct misfit misfit, size_t pixel_count)
{
    enum { PIXELS_PER_STRANGE = 64 };
    return misfit.strange > pixel_count / PIXELS_PER_STRANGE;
}

/* In pixel art, which an exact palette suggests, one pixel is a detail. */
static bool is_noticeable(const struct gif_plane *plane, size_t pixel_count)
{
    enum { PIXELS_PER_GLARING = 32768, FEWEST_GLARING = 4 };
    size_t fewest =
        plane->palette.worst_error > 0 ? GREATER(pixel_count / PIXELS_PER_GLARING, FEWEST_GLARING) : 1;
    return is_widespread(plane->most_misfit, pixel_count) || plane->most_misfit.glaring >= fewest;
}

static void mend(struct gif_plane *plane, struct dither *dither, const struct image *frame,
                 struct fidelity fidelity)
{
    if (is_widespread(plane->most_misfit, image_size(frame) / 4) ||
        !gif_guests_seat(dither, frame, palette_most_entries(fidelity.colors), &plane->palette,
                         plane->indices))
        map_with_own_palette(plane, frame, fidelity);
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
    size_t pixel_count = image_size(frame) / 4;
    if (neighbour) {
        memcpy(plane->indices, neighbour->indices, pixel_count);
        plane->most_misfit = misfit_sum(
            neighbour->most_misfit,
            map_again(planes->dither, frame, changes_between(neighbour_frame, frame), plane->indices));
    }
    /* That sum also counts what has been painted over, and the choice must not depend on the neighbour. */
    if (!neighbour || is_noticeable(plane, pixel_count))
        plane->most_misfit = dither_map(planes->dither, frame, whole(frame), plane->indices);
    plane->has_own_palette = encoding->clip.frame_count > 1 && is_noticeable(plane, pixel_count);
    if (plane->has_own_palette)
        mend(plane, planes->dither, frame, encoding->clip.fidelity);
    return plane;
}
