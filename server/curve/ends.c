#include "curve/ends.h"

#include "base/macros.h"

#include <math.h>

enum { MOST_ARC_STEPS = 16 };

/* Tube radii. A longer straight run is divided, so that it can follow a bend. */
static const float LONGEST_RUN = 0.5f;
static const float VISIBLE_BORE = 3;

/* Part of a circle, or a point if its size is 0. Leans are in degrees. */
struct arc {
    float inset, radius, size;
    float first_lean, last_lean;
    enum tube_part part;
    enum joint joint; /* to what follows */
};

struct design {
    const struct arc *arcs;
    int arc_count;
    float wall_inset, bore;
};

static const struct arc dome[] = { { 0, 0, 1, 90, 0, PART_WALL, JOINT_SMOOTH } };

static const struct arc seal[] = {
    { 0, 0, 0, 90, 90, PART_SEAL, JOINT_SMOOTH },
    { 0, 1, 0, 90, 90, PART_SEAL, JOINT_CREASE },
};

static const struct arc bevelled_seal[] = {
    { 0, 0, 0, 90, 90, PART_SEAL, JOINT_SMOOTH },
    { 0, 0.86f, 0, 90, 90, PART_SEAL, JOINT_CREASE },
    { 0.14f, 0.86f, 0.14f, 90, 0, PART_CUFF, JOINT_CREASE },
};

static const struct arc thin_rim[] = { { 0.035f, 0.965f, 0.035f, 180, 0, PART_CUFF, JOINT_CREASE } };

static const struct arc cuff[] = {
    { 0.07f, 0.81f, 0.07f, 180, 90, PART_CUFF, JOINT_SMOOTH },
    { 0.09f, 0.97f, 0.09f, 90, 0, PART_CUFF, JOINT_SMOOTH },
    { 1.4f, 1, 0.06f, 0, -90, PART_CUFF, JOINT_CREASE },
};

static const struct arc fitting[] = {
    { 0.07f, 0.59f, 0.07f, 180, 90, PART_STEEL, JOINT_SMOOTH }, /* the nozzle */
    { 0.1f, 0.72f, 0.1f, 90, 0, PART_STEEL, JOINT_SMOOTH },
    { 0.8f, 0.82f, 0, 0, 0, PART_STEEL, JOINT_CREASE },
    { 0.8f, 0.82f, 0, 90, 90, PART_STEEL, JOINT_SMOOTH }, /* the nut */
    { 0.96f, 1.14f, 0.16f, 90, 0, PART_STEEL, JOINT_SMOOTH },
    { 1.44f, 1.14f, 0.16f, 0, -90, PART_STEEL, JOINT_CREASE },
    { 1.6f, 1.14f, 0, 0, 0, PART_SLEEVE, JOINT_SMOOTH },
    { 3.46f, 1, 0.14f, 0, -90, PART_SLEEVE, JOINT_CREASE },
};

static const struct design drawn_designs[] = {
    [ENDS_ROUND] = { dome, COUNT_OF(dome), 0, 0 },
    [ENDS_OPEN] = { thin_rim, COUNT_OF(thin_rim), 0.035f, 0.93f },
    [ENDS_FLAT] = { bevelled_seal, COUNT_OF(bevelled_seal), 0.14f, 0 },
    [ENDS_HOLLOW] = { cuff, COUNT_OF(cuff), 1.46f, 0.74f },
    [ENDS_FITTING] = { fitting, COUNT_OF(fitting), 3.6f, 0.52f },
};

static struct design design_of(enum ends ends, bool for_export)
{
    if (for_export && ends == ENDS_OPEN)
        return (struct design){ 0 };
    if (for_export && ends == ENDS_FLAT)
        return (struct design){ seal, COUNT_OF(seal), 0, 0 };
    return drawn_designs[ends];
}

static void add_point(struct end_shape *shape, struct end_point point)
{
    if (shape->point_count > 0) {
        struct end_point from = shape->points[shape->point_count - 1];
        int steps = (int)ceilf(fabsf(point.inset - from.inset) / LONGEST_RUN);
        for (int i = 1; i < steps && from.lean == point.lean; i++) {
            shape->points[shape->point_count] = from;
            shape->points[shape->point_count++].inset += (point.inset - from.inset) * i / steps;
        }
    }
    shape->points[shape->point_count++] = point;
}

static float radians(float degrees)
{
    return degrees / 180 * (float)M_PI;
}

static void add_arc(struct end_shape *shape, const struct arc *arc, float tolerance)
{
    float first = radians(arc->first_lean), last = radians(arc->last_lean);
    float wanted = (first - last) * fmaxf(sqrtf(arc->size / (8 * tolerance)), 1);
    int steps = (int)fminf(ceilf(wanted), MOST_ARC_STEPS);
    for (int i = 0; i <= steps; i++) {
        float lean = i == steps ? last : first + (last - first) * i / steps;
        bool on_axis = arc->radius == 0 && i == 0;
        add_point(shape, (struct end_point){ arc->inset - arc->size * sinf(lean),
                                             on_axis ? 0 : arc->radius + arc->size * cosf(lean), lean,
                                             arc->part, i == steps ? arc->joint : JOINT_SMOOTH });
    }
}

void ends_shape(enum ends ends, bool for_export, float tolerance, struct end_shape *shape)
{
    struct design design = design_of(ends, for_export);
    shape->point_count = 0;
    shape->wall_inset = design.wall_inset;
    shape->bore = design.bore;
    if (design.bore > 0 && !for_export) {
        enum tube_part part = design.arcs[0].part;
        add_point(shape, (struct end_point){ VISIBLE_BORE, 0, radians(90), part, JOINT_SMOOTH });
        add_point(shape, (struct end_point){ VISIBLE_BORE, design.bore, radians(180), part, JOINT_SMOOTH });
    }
    for (int i = 0; i < design.arc_count; i++)
        add_arc(shape, &design.arcs[i], tolerance);
    /* The dome's last point is the wall's first ring. */
    shape->point_count -= ends == ENDS_ROUND;
}

float ends_reach(enum ends ends)
{
    const struct design *design = &drawn_designs[ends];
    float reach = 1;
    for (int i = 0; i < design->arc_count; i++)
        reach = fmaxf(reach, design->arcs[i].radius + design->arcs[i].size);
    return reach;
}
