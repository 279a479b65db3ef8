#include "render/layout.h"

#include <limits.h>
#include <math.h>

enum { STILL_SIDE = 2048, ANIMATION_SIDE = 512 };

static int whole_side(double pixels)
{
    return (int)CLAMP(round(pixels), 1, INT_MAX / 2);
}

static struct size scaled(const struct picture_info *picture, double scale)
{
    return (struct size){ whole_side(picture->width * scale), whole_side(picture->height * scale) };
}

struct size layout_reduced(const struct picture_info *picture, int longest)
{
    return scaled(picture, fmin(1, (double)longest / GREATER(picture->width, picture->height)));
}

static struct size canvas_size(struct size asked, const struct picture_info *source, bool still)
{
    if (asked.width && asked.height)
        return asked;
    if (!source) {
        int side = asked.width || asked.height ? asked.width + asked.height : ANIMATION_SIDE;
        return (struct size){ side, side };
    }
    if (asked.width || asked.height)
        return scaled(source, (double)asked.width / source->width + (double)asked.height / source->height);
    return layout_reduced(source, still ? STILL_SIDE : ANIMATION_SIDE);
}

static struct rect padded_area(struct size canvas, double padding)
{
    int shorter = LESSER(canvas.width, canvas.height);
    int margin = LESSER((int)lround(padding * shorter), (shorter - 1) / 2);
    return (struct rect){ margin, margin, canvas.width - 2 * margin, canvas.height - 2 * margin };
}

static struct crop whole(const struct picture_info *picture)
{
    return (struct crop){ 0, 0, picture->width, picture->height };
}

struct placement layout_cover(const struct picture_info *picture, struct rect area)
{
    double scale = fmax((double)area.width / picture->width, (double)area.height / picture->height);
    double width = fmin(picture->width, area.width / scale),
           height = fmin(picture->height, area.height / scale);
    struct crop middle = { (picture->width - width) / 2, (picture->height - height) / 2, width, height };
    return (struct placement){ .from = middle, .to = area };
}

static struct placement contained(const struct picture_info *picture, struct rect area, double most_scale)
{
    double scale = fmin((double)area.width / picture->width, (double)area.height / picture->height);
    struct size size = scaled(picture, fmin(scale, most_scale));
    struct rect middle = { area.x + (area.width - size.width) / 2, area.y + (area.height - size.height) / 2,
                           size.width, size.height };
    return (struct placement){ .from = whole(picture), .to = middle };
}

/* For `inside`: keeps the padding's share while the canvas closes in on the picture. */
static void shrink_canvas(struct layout *layout, double padding, int most_margin)
{
    struct rect *picture = &layout->source.to;
    int margin = (int)lround(LESSER(picture->width, picture->height) * padding / (1 - 2 * padding));
    picture->x = picture->y = margin = LESSER(margin, most_margin);
    layout->canvas = (struct size){ picture->width + 2 * margin, picture->height + 2 * margin };
}

struct layout layout_canvas(const struct request *request, struct size asked,
                            const struct picture_info *source, bool still)
{
    struct layout layout = { .canvas = canvas_size(asked, source, still) };
    struct rect area = layout.source.to = padded_area(layout.canvas, request->padding);
    if (!source)
        return layout;

    /* A side that was derived from the source differs from its aspect by rounding alone, which earns no bars.
     */
    bool follows_source = !(asked.width && asked.height) && area.x == 0;
    bool enlarges = area.width > source->width || area.height > source->height;
    if (request->fit == FIT_FILL || (follows_source && !(request->fit == FIT_INSIDE && enlarges)))
        layout.source.from = whole(source);
    else if (request->fit == FIT_COVER)
        layout.source = layout_cover(source, area);
    else
        layout.source = contained(source, area, request->fit == FIT_INSIDE ? 1 : INFINITY);
    if (request->fit == FIT_INSIDE)
        shrink_canvas(&layout, request->padding, area.x);
    layout.source.nearest = request->filter == FILTER_NEAREST;
    return layout;
}
