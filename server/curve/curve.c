#include "curve/curve.h"

#include "param/keyframes.h"

const struct schema *const curve_schemas[] = {
    &curve_helix.schema,
    &curve_ellipse.schema,
    &curve_sine.schema,
    &curve_bezier.schema,
    &curve_hermite.schema,
    &curve_path.schema,
    NULL,
};

struct curve_size curve_measure(const struct variant *curve)
{
    struct buffer outline = { 0 };
    curve_type_of(curve)->outline(curve->fields, &outline);
    const struct cubic *cubics = (const struct cubic *)outline.data;
    struct curve_size size = { .pieces = (int)(outline.size / sizeof *cubics) };
    for (int i = 0; i < size.pieces; i++)
        size.length += cubic_is_point(&cubics[i]) ? 0 : cubic_length(&cubics[i], 0, 1);
    buffer_free(&outline);
    return size;
}

double curve_most_over_time(double (*measure)(const void *fields), const void *fields,
                            struct keyframes *keyframes)
{
    const int steps = 8;
    if (!keyframes->tracks)
        return measure(fields);
    double most = 0;
    for (int step = steps; step >= 0; step--) {
        keyframes_seek(keyframes, (float)step / steps);
        most = fmax(most, measure(fields));
    }
    return most;
}
