#include "encode/gif_guests.h"

#include "encode/gif_plane.h"
#include "encode/palette_space.h"

/* A sixteenth costs the other colours about 0.2 dB. An effect by itself brings few surprises. */
int gif_guests_room(const struct clip *clip)
{
    return clip->frame_count > 1
               ? palette_most_entries(clip->fidelity.colors) / (clip->source_plays ? 16 : 128)
               : 0;
}

static struct image colors_at(struct arena *arena, const struct image *frame, const uint32_t *places,
                              int count)
{
    struct image colors = { count, 1, (uint8_t *)ARENA_ARRAY(arena, uint32_t, count) };
    for (int i = 0; i < count; i++)
        pixel_store(colors.pixels, i, with_alpha(pixel_load(frame->pixels, places[i]), PIXEL_OPAQUE));
    return colors;
}

static void map_to_nearest(struct arena *arena, const struct palette *palette, const struct image *colors,
                           const uint32_t *places, uint8_t *indices)
{
    struct palette_space *space = ARENA_NEW(arena, struct palette_space);
    palette_space_init(space, palette);
    for (int i = 0; i < colors->width; i++)
        indices[places[i]] = (uint8_t)palette_space_nearest(space, spot_of(pixel_load(colors->pixels, i)),
                                                            AMONG_OPAQUE, &(float){ 0 });
}

static bool seat(struct arena *arena, const struct image *frame, struct bytes glaring, int spare,
                 struct palette *palette, uint8_t *indices)
{
    const uint32_t *places = (const uint32_t *)glaring.data;
    struct image colors = colors_at(arena, frame, places, (int)(glaring.size / sizeof *places));
    struct palette guests;
    palette_of_image(&colors, 1 + spare, GIF_ALPHA_LEVELS, &guests);
    if (palette->worst_error == 0 && guests.worst_error > 0)
        return false; /* what was exact stays exact */
    for (int entry = PALETTE_CLEAR + 1; entry < guests.count; entry++)
        pixel_store(palette->entries[palette->count++], 0, pixel_load(guests.entries[entry], 0));
    map_to_nearest(arena, palette, &colors, places, indices);
    return true;
}

bool gif_guests_seat(struct dither *dither, const struct image *frame, int most_entries,
                     struct palette *palette, uint8_t *indices)
{
    if (palette->count >= most_entries)
        return false;
    struct arena *arena = arena_new();
    struct buffer *glaring = buffer_new(arena);
    dither_list_glaring(dither, frame, glaring);
    bool seated = seat(arena, frame, buffer_bytes(glaring), most_entries - palette->count, palette, indices);
    arena_free(arena);
    return seated;
}
