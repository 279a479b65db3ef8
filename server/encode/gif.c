/*
 * GIF, still and animated.
 *
 * A transparent pixel in a GIF frame keeps what was there, so a frame normally paints only what changed. The
 * one way to take a pixel away is for the frame before to clear its whole rectangle when its time is up. So a
 * frame looks ahead and covers what is about to vanish, and the frame after a clearing paints all it shows.
 */
#include "encode/changes.h"
#include "encode/formats.h"
#include "encode/gif_guests.h"
#include "encode/gif_lzw.h"
#include "encode/gif_plane.h"
#include "encode/little_endian.h"

#include <string.h>

enum {
    TICKS_PER_SECOND = 100,
    LEAST_DELAY = 2, /* browsers play anything shorter as 10 */
    MOST_DELAY = UINT16_MAX,
    HAS_COLOR_TABLE = 0x80,
    EIGHT_BIT_COLORS = 0x70,
    DISPOSE_KEEP = 1 << 2,
    DISPOSE_CLEAR = 2 << 2,
    HAS_TRANSPARENCY = 1,
};

/* A piece is this and then an image block, or is empty when the frame has nothing to paint or to clear. */
struct heading {
    struct rect area;
    bool clears;
    bool repeats; /* paints nothing */
};

struct workspace {
    struct gif_planes planes;
    struct lzw *lzw;
    uint8_t *columns; /* one for each column of the canvas */
};

static bool gif_plan(struct encoding *encoding, struct buffer *plan, struct error *error)
{
    struct palette palette;
    if (!palette_choose(encoding, GIF_ALPHA_LEVELS, gif_guests_room(&encoding->clip), &palette, error))
        return false;
    buffer_append(plan, &palette, sizeof palette);
    return true;
}

static int index_bits(const struct palette *palette)
{
    int bits = 1;
    while (1 << bits < palette->count)
        bits++;
    return bits;
}

static void append_color_table(struct buffer *out, const struct palette *palette)
{
    for (int entry = 0; entry < 1 << index_bits(palette); entry++)
        buffer_append(out, palette->entries[entry], 3);
}

static struct workspace *workspace_of(struct encoding *encoding)
{
    if (!encoding->scratch) {
        struct workspace *workspace = encoding->scratch = ARENA_NEW(encoding->arena, struct workspace);
        gif_planes_init(&workspace->planes, encoding);
        workspace->lzw = lzw_new(encoding->arena);
        workspace->columns = arena_alloc(encoding->arena, (size_t)encoding->clip.width);
    }
    return encoding->scratch;
}

/* The least rectangle around the indices that are not clear. */
VECTORISED static struct rect painted_area(const uint8_t *indices, int width, int height,
                                           uint8_t *restrict columns)
{
    int top = height, bottom = 0, left = 0, right = width;
    memset(columns, 0, (size_t)width);
    for (int y = 0; y < height; y++, indices += width) {
        uint8_t any = 0;
        for (int x = 0; x < width; x++) {
            columns[x] |= indices[x];
            any |= indices[x];
        }
        top = any ? LESSER(top, y) : top;
        bottom = any ? y + 1 : bottom;
    }
    if (bottom == 0)
        return (struct rect){ 0 };
    while (!columns[left])
        left++;
    while (!columns[right - 1])
        right--;
    return (struct rect){ left, top, right - left, bottom - top };
}

/* Leaves in `out` the pixels of `now` that are clear in `next`, and returns whether there are any. */
VECTORISED static bool keep_vanishing(const uint8_t *now, const uint8_t *next, size_t size,
                                      uint8_t *restrict out)
{
    uint8_t any = 0;
    for (size_t i = 0; i < size; i++) {
        uint8_t index = now[i];
        any |= out[i] = next[i] == PALETTE_CLEAR ? index : PALETTE_CLEAR;
    }
    return any;
}

static uint8_t last_shared_entry(const struct palette *a, const struct palette *b)
{
    int next = PALETTE_CLEAR + 1;
    while (next < PALETTE_MOST && memcmp(a->entries[next], b->entries[next], sizeof a->entries[next]) == 0)
        next++;
    return (uint8_t)(next - 1);
}

VECTORISED static void keep_changed(const uint8_t *before, const uint8_t *now, size_t size,
                                    uint8_t last_shared, uint8_t *restrict out)
{
    for (size_t i = 0; i < size; i++)
        out[i] = ((now[i] == before[i]) & (now[i] <= last_shared)) ? PALETTE_CLEAR : now[i];
}

static struct rect rect_union(struct rect a, struct rect b)
{
    if (a.width == 0 || b.width == 0)
        return a.width ? a : b;
    int x = LESSER(a.x, b.x), y = LESSER(a.y, b.y);
    return (struct rect){ x, y, GREATER(a.x + a.width, b.x + b.width) - x,
                          GREATER(a.y + a.height, b.y + b.height) - y };
}

/* Leaves the indices to paint in the spare plane. `before` and `after` may be NULL. */
static struct heading choose_paint(struct workspace *workspace, const struct clip *clip,
                                   const struct gif_plane *before, const struct gif_plane *now,
                                   const struct gif_plane *after)
{
    uint8_t *paint = workspace->planes.spare;
    size_t size = (size_t)clip->width * (size_t)clip->height;
    struct heading heading = { .clears = after && keep_vanishing(now->indices, after->indices, size, paint) };
    if (heading.clears)
        heading.area = painted_area(paint, clip->width, clip->height, workspace->columns);

    bool builds_on_before = before && !keep_vanishing(before->indices, now->indices, size, paint);
    if (builds_on_before)
        keep_changed(before->indices, now->indices, size, last_shared_entry(&before->palette, &now->palette),
                     paint);
    else
        memcpy(paint, now->indices, size);
    struct rect painted = before ? painted_area(paint, clip->width, clip->height, workspace->columns)
                                 : (struct rect){ 0, 0, clip->width, clip->height };
    heading.repeats = builds_on_before && painted.width == 0;
    heading.area = rect_union(heading.area, painted);
    if (!heading.repeats && heading.area.width == 0)
        heading.area = (struct rect){ 0, 0, 1, 1 };
    return heading;
}

static void append_image(struct workspace *workspace, int canvas_width, struct rect area,
                         const struct gif_plane *plane, struct buffer *piece)
{
    int bits = index_bits(&plane->palette);
    uint8_t descriptor[] = { ',',
                             BYTES_2(area.x),
                             BYTES_2(area.y),
                             BYTES_2(area.width),
                             BYTES_2(area.height),
                             plane->has_own_palette ? HAS_COLOR_TABLE | (bits - 1) : 0 };
    buffer_append(piece, descriptor, sizeof descriptor);
    if (plane->has_own_palette)
        append_color_table(piece, &plane->palette);
    uint8_t *paint = workspace->planes.spare;
    size_t width = (size_t)area.width;
    for (int y = 0; y < area.height; y++)
        memmove(paint + y * width, paint + (size_t)(area.y + y) * canvas_width + area.x, width);
    lzw_compress(workspace->lzw, paint, width * area.height, bits, piece);
}

/* Some players do not wipe the canvas when they start over, so the last frame looks ahead to the first. */
static bool may_lose_pixels_after(const struct clip *clip, int index)
{
    return !clip->opaque && (index + 1 < clip->frame_count || (index > 0 && clip->plays != 1));
}

static bool gif_frame(struct encoding *encoding, int index, struct buffer *piece, struct error *error)
{
    const struct clip *clip = &encoding->clip;
    struct workspace *workspace = workspace_of(encoding);
    const struct gif_plane *before = NULL, *after = NULL;
    if (index > 0 && !(before = gif_planes_get(&workspace->planes, encoding, index - 1, error)))
        return false;
    const struct gif_plane *now = gif_planes_get(&workspace->planes, encoding, index, error);
    if (!now)
        return false;
    if (may_lose_pixels_after(clip, index) &&
        !(after = gif_planes_get(&workspace->planes, encoding, index + 1, error)))
        return false;

    struct heading heading = choose_paint(workspace, clip, before, now, after);
    if (heading.area.width > 0) {
        buffer_append(piece, &heading, sizeof heading);
        append_image(workspace, clip->width, heading.area, now, piece);
    }
    return true;
}

static void write_header(const struct encoding *encoding, FILE *out)
{
    const struct clip *clip = &encoding->clip;
    const struct palette *palette = (const struct palette *)encoding->plan.data;
    uint8_t screen[] = { BYTES_2(clip->width), BYTES_2(clip->height),
                         HAS_COLOR_TABLE | EIGHT_BIT_COLORS | (index_bits(palette) - 1), PALETTE_CLEAR, 0 };
    struct buffer header = { 0 };
    buffer_printf(&header, "GIF89a");
    buffer_append(&header, screen, sizeof screen);
    append_color_table(&header, palette);
    if (clip->frame_count > 1 && clip->plays != 1) {
        int repeats = CLAMP(clip->plays - 1, 0, UINT16_MAX);
        uint8_t loop[] = { 3, 1, BYTES_2(repeats), 0 };
        buffer_printf(&header, "!\xFF\x0BNETSCAPE2.0");
        buffer_append(&header, loop, sizeof loop);
    }
    fwrite(header.data, 1, header.size, out);
    buffer_free(&header);
}

/* A delay too long for one frame is shared among copies of it. */
static void write_frame(struct splicer *splicer, struct excerpt image, int delay, bool clears,
                        bool has_transparency, FILE *out)
{
    do {
        int part = delay > MOST_DELAY ? MOST_DELAY - LEAST_DELAY : delay;
        delay -= part;
        uint8_t flags =
            (clears && delay == 0 ? DISPOSE_CLEAR : DISPOSE_KEEP) | (has_transparency ? HAS_TRANSPARENCY : 0);
        uint8_t control[] = { '!', 0xF9, 4, flags, BYTES_2(part), PALETTE_CLEAR, 0 };
        fwrite(control, 1, sizeof control, out);
        splicer_write(splicer, out, image);
    } while (delay > 0);
}

/* Whether a frame is there only to clear pixels that the frame before it can clear as well. */
static bool is_absorbed(const struct heading *heading, const struct heading *before)
{
    struct rect both = rect_union(heading->area, before->area);
    return heading->repeats && both.width == before->area.width && both.height == before->area.height;
}

static bool gif_join(struct encoding *encoding, const struct piece *pieces, FILE *out, struct error *error)
{
    (void)error;
    const struct clip *clip = &encoding->clip;
    write_header(encoding, out);
    int elapsed = 0;
    for (int index = 0, next; index < clip->frame_count; index = next) {
        const struct heading *heading = pieces[index].heading;
        bool clears = heading->clears;
        next = changes_next(clip, pieces, index);
        if (next < clip->frame_count && is_absorbed(pieces[next].heading, heading)) {
            clears = true;
            next++;
        }
        int due = clip->frame_count > 1 ? changes_delay(clip, 0, next, TICKS_PER_SECOND) - elapsed : 0;
        int delay = clip->frame_count > 1 ? GREATER(due, LEAST_DELAY) : 0;
        write_frame(encoding->splicer, pieces[index].body, delay, clears, index > 0 || !clip->opaque, out);
        elapsed += delay;
    }
    if (clip->frame_count > 1 && elapsed > changes_delay(clip, 0, clip->frame_count, TICKS_PER_SECOND))
        adjustments_add(encoding->adjustments, "duration=%g (GIF's shortest delay)",
                        (double)elapsed / TICKS_PER_SECOND);
    fputc(';', out);
    return true;
}

const struct encoder gif_encoder = {
    .media_type = "image/gif",
    .extension = "gif",
    .makes_stills = true,
    .makes_animations = true,
    .has_alpha = true,
    .looks_back = true,
    .most_fps = (double)TICKS_PER_SECOND / LEAST_DELAY,
    .heading_size = sizeof(struct heading),
    .plan = gif_plan,
    .piece = gif_frame,
    .join = gif_join,
};
