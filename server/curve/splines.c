/* The curves given by points: Bezier, Hermite and SVG path. */
#include "curve/curve.h"
#include "curve/path.h"

#include <math.h>

enum { MOST_POINTS = 1000, MOST_PATH_BYTES = 1 << 20 };

#define COORDINATE_RANGE RANGE(-CURVE_MOST_COORDINATE, CURVE_MOST_COORDINATE)

static const struct param point_element = { ELEMENT(struct xyz), COORDINATE_RANGE,
                                            .help = "A point, [x, y, z] or [x, y]." };

static void bezier_outline(const void *fields, struct buffer *cubics)
{
    const struct list *list = &((const struct bezier *)fields)->points;
    const struct xyz *points = list->items;
    for (int first = 0; first + 3 < list->count; first += 3) {
        struct cubic cubic = { 0 };
        for (int i = 0; i < 4; i++)
            cubic.points[i] = vector_of(points[first + i]);
        cubic_append(cubics, cubic);
    }
}

static bool bezier_check(const void *fields, struct keyframes *keyframes, struct error *error)
{
    (void)keyframes;
    int count = ((const struct bezier *)fields)->points.count, fewer = count - (count - 1) % 3;
    if (count != fewer)
        return error_at(error, ERROR_INVALID_VALUE, "/points",
                        "A Bezier curve takes 3n + 1 points, such as %d or %d, not %d.", fewer, fewer + 3,
                        count);
    return true;
}

static const struct param bezier_params[] = {
    { FIELD(struct bezier, points), .element = &point_element, RANGE(4, MOST_POINTS), .common = true,
      .default_json = "[[-2, 0, 0.6], [7, 4.5, 1.5], [-7, 4.5, -1.5], [2, 0, -0.6]]",
      .help = "The start, then two handles and an end for each cubic piece: 4, 7, 10... points." },
};

const struct curve_type curve_bezier = {
    .schema = { SCHEMA("bezier", struct bezier, bezier_params), .keyframed = true, .check = bezier_check,
                .help = "Cubic Bezier pieces, joined end to end." },
    .outline = bezier_outline,
    .back = { { 0, 0, -1 } },
};

/* A place that the curve passes. A run of equal points is one anchor, entered at `first`, left at `last`. */
struct anchor {
    vec3s position;
    int first, last;
};

static int find_anchors(const struct hermite *hermite, struct anchor *anchors)
{
    const struct xyz *points = hermite->points.items;
    int count = 0;
    for (int i = 0; i < hermite->points.count; i++) {
        if (count > 0 && glms_vec3_eqv(anchors[count - 1].position, vector_of(points[i])))
            anchors[count - 1].last = i;
        else
            anchors[count++] = (struct anchor){ vector_of(points[i]), i, i };
    }
    if (hermite->closed && count > 1 && glms_vec3_eqv(anchors[0].position, anchors[count - 1].position))
        anchors[0].first = anchors[--count].first;
    return count;
}

static vec3s unit_chord(const struct anchor *from, const struct anchor *to)
{
    return glms_vec3_normalize(glms_vec3_sub(to->position, from->position));
}

static vec3s mean_chord(const struct anchor *anchors, int count, bool closed, int index)
{
    vec3s before = unit_chord(&anchors[(index + count - 1) % count], &anchors[index]);
    vec3s after = unit_chord(&anchors[index], &anchors[(index + 1) % count]);
    if (closed || (index > 0 && index < count - 1))
        return glms_vec3_center(before, after);
    return index == 0 ? after : before;
}

static vec3s tangent_or(const struct hermite *hermite, int point, bool leaving, vec3s automatic)
{
    if (point >= hermite->tangents.count)
        return automatic;
    const struct hermite_tangents *given = (const struct hermite_tangents *)hermite->tangents.items + point;
    struct xyz tangent = leaving ? given->out : given->in;
    return isnan(tangent.x) ? automatic : vector_of(tangent);
}

static void hermite_outline(const void *fields, struct buffer *cubics)
{
    const struct hermite *hermite = fields;
    struct anchor anchors[MOST_POINTS];
    int count = find_anchors(hermite, anchors);
    for (int i = 0; i < count - !hermite->closed; i++) {
        int next = (i + 1) % count;
        vec3s from = anchors[i].position, to = anchors[next].position;
        vec3s out =
            tangent_or(hermite, anchors[i].last, true, mean_chord(anchors, count, hermite->closed, i));
        vec3s in = tangent_or(hermite, anchors[next].first, false,
                              mean_chord(anchors, count, hermite->closed, next));
        float handle = glms_vec3_distance(from, to) / 3;
        struct cubic cubic = { .points = { from, vector_advance(from, out, handle),
                                           vector_advance(to, in, -handle), to } };
        cubic_append(cubics, cubic);
    }
}

static bool hermite_check(const void *fields, struct keyframes *keyframes, struct error *error)
{
    (void)keyframes;
    const struct hermite *hermite = fields;
    if (hermite->tangents.count > hermite->points.count)
        return error_at(
            error, ERROR_INVALID_VALUE, "/tangents",
            "There are %d tangents for %d points; each point takes one {\"in\", \"out\"} at most.",
            hermite->tangents.count, hermite->points.count);
    return true;
}

static const struct param tangent_params[] = {
    { FIELD(struct hermite_tangents, in), RANGE(-100, 100),
      .help = "Direction of arrival; length 1 is an even pace. Unset, the mean of the two unit chords." },
    { FIELD(struct hermite_tangents, out), RANGE(-100, 100),
      .help = "Direction of departure, likewise. One that differs from `in` makes a corner." },
};

static const struct schema tangent_schema = { SCHEMA("tangents", struct hermite_tangents, tangent_params),
                                              .keyframed = true, .help = "How a curve passes one point." };

static const struct param tangent_element = { ELEMENT(struct hermite_tangents), .schema = &tangent_schema,
                                              .help =
                                                  "The tangents at one point; {} leaves them automatic." };

static const struct param hermite_params[] = {
    { FIELD(struct hermite, points), .element = &point_element, RANGE(2, MOST_POINTS), .common = true,
      .default_json = "[[-2.6, 0.3, 1], [-1.4, 0, 0.85], [-0.3, 0.3, 0.65], [0.5, 1, 0.45], [0.75, 1.75, "
                      "0.3], [0.45, 2.35, 0.12], [0, 2.5, 0], [-0.45, 2.35, -0.12], [-0.75, 1.75, -0.3], "
                      "[-0.5, 1, -0.45], [0.3, 0.3, -0.65], [1.4, 0, -0.85], [2.6, 0.3, -1]]",
      .help = "The points that the curve passes through, in order." },
    { FIELD(struct hermite, tangents), .element = &tangent_element, RANGE(0, MOST_POINTS),
      .help = "{\"in\", \"out\"} for each point, in order. Those left out are smooth." },
    { FIELD(struct hermite, closed), DEFAULT(false), .help = "Whether the last point joins the first." },
};

const struct curve_type curve_hermite = {
    .schema = { SCHEMA("hermite", struct hermite, hermite_params), .keyframed = true, .check = hermite_check,
                .help = "A smooth curve through points." },
    .outline = hermite_outline,
    .back = { { 0, 0, -1 } },
};

static void path_outline(const void *fields, struct buffer *cubics)
{
    struct error already_checked;
    path_parse(((const struct svg_path *)fields)->d, cubics, &already_checked);
}

static bool path_check(const void *fields, struct keyframes *keyframes, struct error *error)
{
    (void)keyframes;
    struct buffer cubics = { 0 };
    bool valid = path_parse(((const struct svg_path *)fields)->d, &cubics, error);
    buffer_free(&cubics);
    if (!valid)
        error_locate(error, "/d");
    return valid;
}

static const struct param path_params[] = {
    { FIELD(struct svg_path, d), RANGE(1, MOST_PATH_BYTES), .common = true,
      DEFAULT("M12 21C6 16 2 12.5 2 8.300a5.3 5.3 0 0 1 10-2.4 5.3 5.3 0 0 1 10 2.400C22 12.5 18 16 12 21Z"),
      .help = "The `d` attribute of an SVG path, of at most 10,000 commands. Each subpath is one tube." },
};

const struct curve_type curve_path = {
    .schema = { SCHEMA("path", struct svg_path, path_params), .check = path_check,
                .help = "SVG path data, upright in the xy plane: logos, signatures and lettering." },
    .outline = path_outline,
    .back = { { 0, 0, -1 } },
};
