/*
 * A frame may depend on every frame before it. Going forward costs one patch a frame. Going back replays from
 * a bookmark, a copy of the canvas; a fixed number of them, placed as in binomial checkpointing, plays a
 * thousand frames backwards for about four patches each.
 */
#include "image/animation.h"

#include <string.h>

enum { FEWEST_BOOKMARKS = 2, MOST_BOOKMARKS = 12, BOOKMARK_BYTES = 48 << 20 };

struct bookmark {
    int frame; /* the canvas is ready for this one to be drawn */
    uint8_t *pixels;
};

struct animation {
    struct arena *arena;
    const struct source *source;
    const struct color_converter *converter;
    const struct patch *patches;
    struct image canvas;  /* straight alpha */
    struct image covered; /* what lay under a patch that will be taken back */
    int frame; /* the frame on the canvas or, unless `drawn`, the one it is ready for; -1 for neither */
    bool drawn;
    struct bookmark bookmarks[MOST_BOOKMARKS]; /* in rising order */
    int bookmark_count, bookmark_limit;
};

struct painter {
    const struct image *canvas;
    struct rect area;
    bool blends;
    int y;
};

struct animation *animation_new(struct arena *arena, const struct source *source,
                                const struct color_converter *converter)
{
    struct animation *animation = ARENA_NEW(arena, struct animation);
    struct image blank = { source->width, source->height, NULL };
    *animation = (struct animation){
        .arena = arena,
        .source = source,
        .converter = converter,
        .patches = (const struct patch *)source->patches->data,
        .canvas = blank,
        .covered = blank,
        .frame = -1,
        .bookmark_limit = (int)CLAMP(BOOKMARK_BYTES / image_size(&blank), FEWEST_BOOKMARKS, MOST_BOOKMARKS),
    };
    return animation;
}

/* Gives `*pixels` the canvas's size on first use. */
static bool need_pixels(const struct animation *animation, uint8_t **pixels, struct error *error)
{
    if (!*pixels)
        *pixels = arena_try_alloc(animation->arena, image_size(&animation->canvas));
    return *pixels || source_out_of_memory(animation->source, error);
}

static struct rect visible_area(const struct animation *animation, int frame)
{
    struct rect area = animation->patches[frame].area;
    area.width = LESSER(area.width, animation->canvas.width - area.x);
    area.height = LESSER(area.height, animation->canvas.height - area.y);
    return area.width > 0 && area.height > 0 ? area : (struct rect){ 0 };
}

/* Clears the area when `from` is NULL. */
static void copy_area(const struct image *from, const struct image *to, struct rect area)
{
    size_t size = row_size(ROWS_RGBA8, area.width);
    for (int y = area.y; y < area.y + area.height; y++)
        if (from)
            memcpy(image_at(to, area.x, y), image_at(from, area.x, y), size);
        else
            memset(image_at(to, area.x, y), 0, size);
}

static void blend_pixel(const uint8_t *top, uint8_t *under)
{
    unsigned top_weight = top[3] * 255, under_weight = under[3] * (255 - top[3]);
    unsigned total = top_weight + under_weight;
    for (int c = 0; c < 3; c++)
        under[c] = (top[c] * top_weight + under[c] * under_weight + total / 2) / total;
    under[3] = (total + 127) / 255;
}

/* Draws the opaque pixels, and returns whether there are translucent ones too. */
VECTORISED static bool paint_opaque(const uint8_t *restrict row, uint8_t *restrict out, int count)
{
    uint32_t translucent = 0;
    for (ptrdiff_t x = 0; x < count; x++) {
        uint32_t top = pixel_load(row, x), under = pixel_load(out, x), alpha = top >> 24;
        translucent |= alpha - 1 < 254;
        pixel_store(out, x, alpha == 255 ? top : under);
    }
    return translucent;
}

static void paint_row(void *receiver, const uint8_t *row)
{
    struct painter *painter = receiver;
    struct rect area = painter->area;
    if (painter->y == area.height)
        return;
    uint8_t *out = image_at(painter->canvas, area.x, area.y + painter->y++);
    if (!painter->blends)
        memcpy(out, row, row_size(ROWS_RGBA8, area.width));
    else if (paint_opaque(row, out, area.width))
        for (int i = 0; i < area.width * 4; i += 4)
            if (row[i + 3] > 0 && row[i + 3] < 255)
                blend_pixel(row + i, out + i);
}

static bool draw_frame(struct animation *animation, struct error *error)
{
    const struct patch *patch = &animation->patches[animation->frame];
    struct painter painter = { &animation->canvas, visible_area(animation, animation->frame), patch->blends,
                               0 };
    if (patch->disposal == DISPOSE_RESTORE) {
        if (!need_pixels(animation, &animation->covered.pixels, error))
            return false;
        copy_area(&animation->canvas, &animation->covered, painter.area);
    }
    struct decoding decoding = { .arena = arena_new(), .patch = patch, .shrink = 1 };
    decoding.sink = color_converter_sink(decoding.arena, animation->converter, patch->area.width,
                                         (struct row_sink){ paint_row, &painter });
    animation->drawn = animation->source->decoder->decode(animation->source, &decoding, error);
    arena_free(decoding.arena);
    return animation->drawn;
}

/* Makes the canvas ready for `frame`, which is not behind it. */
static bool advance(struct animation *animation, int frame, struct error *error)
{
    for (; animation->frame < frame; animation->frame++, animation->drawn = false) {
        enum disposal disposal = animation->patches[animation->frame].disposal;
        struct rect area = visible_area(animation, animation->frame);
        if (disposal == DISPOSE_CLEAR)
            copy_area(NULL, &animation->canvas, area);
        else if (disposal == DISPOSE_RESTORE && animation->drawn)
            copy_area(&animation->covered, &animation->canvas, area);
        else if (disposal == DISPOSE_KEEP && !animation->drawn && !draw_frame(animation, error))
            return false;
    }
    return true;
}

static bool covers_canvas(const struct animation *animation, int frame)
{
    struct rect area = visible_area(animation, frame);
    return area.width == animation->canvas.width && area.height == animation->canvas.height;
}

/* Whether this frame and all later ones come out right when it is drawn on a blank canvas. */
static bool starts_afresh(const struct animation *animation, int frame)
{
    const struct patch *patch = &animation->patches[frame];
    return frame == 0 || (patch[-1].disposal == DISPOSE_CLEAR && covers_canvas(animation, frame - 1)) ||
           (!patch->blends && patch->disposal != DISPOSE_RESTORE && covers_canvas(animation, frame));
}

/* Moves to the latest point, up to `frame`, that can be reached without drawing. */
static void jump_towards(struct animation *animation, int frame)
{
    while (animation->bookmark_count && animation->bookmarks[animation->bookmark_count - 1].frame > frame)
        animation->bookmark_count--;
    const struct bookmark *bookmark =
        animation->bookmark_count ? &animation->bookmarks[animation->bookmark_count - 1] : NULL;
    for (int start = frame; start != animation->frame; start--) {
        if (bookmark && bookmark->frame == start)
            memcpy(animation->canvas.pixels, bookmark->pixels, image_size(&animation->canvas));
        else if (starts_afresh(animation, start))
            memset(animation->canvas.pixels, 0, image_size(&animation->canvas));
        else
            continue;
        animation->frame = start;
        animation->drawn = false;
        return;
    }
}

/* With s bookmarks and r replays of each frame, (s + r) choose s frames can be played backwards. */
static int frames_to_next_bookmark(int distance, int spare)
{
    int replays = 1;
    for (int64_t reach = spare + 1; reach < distance; reach = reach * (spare + replays) / replays)
        replays++;
    return GREATER((int)((double)distance * replays / (spare + replays)), 1);
}

static bool leave_bookmarks(struct animation *animation, int frame, struct error *error)
{
    while (animation->bookmark_count < animation->bookmark_limit && frame - animation->frame > 1) {
        int spare = animation->bookmark_limit - animation->bookmark_count;
        struct bookmark *bookmark = &animation->bookmarks[animation->bookmark_count];
        bookmark->frame = animation->frame + frames_to_next_bookmark(frame - animation->frame, spare);
        if (!need_pixels(animation, &bookmark->pixels, error) || !advance(animation, bookmark->frame, error))
            return false;
        memcpy(bookmark->pixels, animation->canvas.pixels, image_size(&animation->canvas));
        animation->bookmark_count++;
    }
    return true;
}

static bool show_frame(struct animation *animation, int frame, struct error *error)
{
    bool backwards = frame < animation->frame;
    jump_towards(animation, frame);
    return (!backwards || leave_bookmarks(animation, frame, error)) && advance(animation, frame, error) &&
           (animation->drawn || draw_frame(animation, error));
}

bool animation_read(struct animation *animation, int frame, struct row_sink sink, struct error *error)
{
    struct image *canvas = &animation->canvas;
    if (!need_pixels(animation, &canvas->pixels, error) || !show_frame(animation, frame, error)) {
        animation->frame = -1;
        return false;
    }
    rows_send(sink, canvas->pixels, row_size(ROWS_RGBA8, canvas->width), canvas->height);
    return true;
}
