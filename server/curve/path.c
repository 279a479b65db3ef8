#include "curve/path.h"

#include <complex.h>
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

enum { MOST_ARGUMENTS = 7, MOST_NUMBER_LENGTH = 127, QUOTED_LENGTH = 16 };

/* A cubic strays from an eighth of a circle by four millionths of the radius. */
static const double ARC_PIECE_ANGLE = M_PI / 4;

/* Points are complex numbers, x + iy, in SVG's own axes. */
struct pen {
    const char *data, *next;
    struct buffer *cubics;
    double complex at, subpath_start;
    double complex control; /* the last curve's last control point, which S and T mirror */
    char curve_kind;        /* 'c' or 'q' after such a curve, otherwise 0 */
    bool lifted;
    struct error *error;
};

/* One letter an argument: x and y are coordinates, n is any other number, and f is a flag. */
static const char *arguments_of(char command)
{
    static const char commands[] = "mlhvcsqtaz";
    static const char *const arguments[] = { "xy",   "xy",   "x",  "y",       "xyxyxy",
                                             "xyxy", "xyxy", "xy", "nnnffxy", "" };
    const char *found = command ? strchr(commands, tolower((unsigned char)command)) : NULL;
    return found ? arguments[found - commands] : NULL;
}

static bool expected(const struct pen *pen, const char *what)
{
    if (!*pen->next)
        return error_set(pen->error, ERROR_INVALID_VALUE, "The path data ends where %s was expected.", what);
    return error_set(pen->error, ERROR_INVALID_VALUE,
                     "The path data has \"%.*s\" at character %td, where %s was expected.", QUOTED_LENGTH,
                     pen->next, pen->next - pen->data + 1, what);
}

static void skip_separators(struct pen *pen)
{
    pen->next += strspn(pen->next, " \t\r\n\f,");
}

static const char *after_digits(const char *text)
{
    return text + strspn(text, "0123456789");
}

static const char *after_sign(const char *text)
{
    return text + (*text == '+' || *text == '-');
}

/* 0 if there is none. SVG's numbers stop at a second point or sign, and are never hexadecimal or "inf". */
static size_t number_length(const char *text)
{
    const char *digits = after_sign(text), *end = after_digits(digits);
    bool has_point = *end == '.';
    if (has_point)
        end = after_digits(end + 1);
    if (end - digits == has_point)
        return 0;
    if ((*end == 'e' || *end == 'E') && isdigit((unsigned char)*after_sign(end + 1)))
        end = after_digits(after_sign(end + 1));
    return (size_t)(end - text);
}

static bool read_number(struct pen *pen, double *value)
{
    size_t length = number_length(pen->next);
    if (length == 0 || length > MOST_NUMBER_LENGTH)
        return expected(pen, "a number");
    char text[MOST_NUMBER_LENGTH + 1];
    memcpy(text, pen->next, length);
    text[length] = '\0';
    *value = strtod(text, NULL);
    if (fabs(*value) > PATH_MOST_COORDINATE)
        return expected(pen, "a number within a million of 0");
    pen->next += length;
    return true;
}

static bool read_flag(struct pen *pen, double *value)
{
    if (*pen->next != '0' && *pen->next != '1')
        return expected(pen, "an arc's flag, 0 or 1,");
    *value = *pen->next++ - '0';
    return true;
}

/* Coordinates come back absolute. */
static bool read_arguments(struct pen *pen, char command, double *values)
{
    double complex origin = islower((unsigned char)command) ? pen->at : 0;
    for (const char *kind = arguments_of(command); *kind; kind++, values++) {
        skip_separators(pen);
        if (!(*kind == 'f' ? read_flag(pen, values) : read_number(pen, values)))
            return false;
        *values += *kind == 'x' ? creal(origin) : *kind == 'y' ? cimag(origin) : 0;
    }
    return true;
}

static vec3s upright(double complex point)
{
    return (vec3s){ { creal(point), -cimag(point), 0 } };
}

static void draw_cubic(struct pen *pen, double complex first, double complex second, double complex to)
{
    struct cubic cubic = { { upright(pen->at), upright(first), upright(second), upright(to) }, pen->lifted };
    cubic_append(pen->cubics, cubic);
    pen->at = to;
    pen->control = second;
    pen->lifted = false;
}

static void draw_line(struct pen *pen, double complex to)
{
    draw_cubic(pen, pen->at + (to - pen->at) / 3, to + (pen->at - to) / 3, to);
}

static void draw_quadratic(struct pen *pen, double complex control, double complex to)
{
    draw_cubic(pen, pen->at + (control - pen->at) * 2 / 3, to + (control - to) * 2 / 3, to);
    pen->control = control;
}

static double complex stretch(double complex point, double x_scale, double y_scale)
{
    return creal(point) * x_scale + cimag(point) * y_scale * I;
}

/* The unit circle, stretched by the radii, then turned and moved. */
struct arc {
    double x_radius, y_radius;
    double complex turn, centre;
};

static double complex arc_point(const struct arc *arc, double complex on_circle)
{
    return arc->centre + arc->turn * stretch(on_circle, arc->x_radius, arc->y_radius);
}

static void draw_arc_pieces(struct pen *pen, const struct arc *arc, double complex start, double sweep,
                            double complex to)
{
    int count = GREATER((int)ceil(fabs(sweep) / ARC_PIECE_ANGLE), 1);
    double complex step = cexp(I * sweep / count), handle = 1 + I * tan(sweep / count / 4) * 4 / 3;
    for (int i = 1; i <= count; i++) {
        double complex end = start * step;
        draw_cubic(pen, arc_point(arc, start * handle), arc_point(arc, end * conj(handle)),
                   i == count ? to : arc_point(arc, end));
        start = end;
    }
}

/* Finds the centre on the unit circle. As in SVG, radii too small to span the chord are enlarged. */
static void draw_arc(struct pen *pen, const double *values, double complex to)
{
    const double least_radius = 1e-9, least_chord = 1e-9;
    struct arc arc = { fabs(values[0]), fabs(values[1]), cexp(I * values[2] * M_PI / 180), 0 };
    bool large = values[3] != 0, clockwise = values[4] != 0;
    if (LESSER(arc.x_radius, arc.y_radius) < least_radius || cabs(to - pen->at) < least_chord) {
        draw_line(pen, to);
        return;
    }
    double complex half = stretch((pen->at - to) / 2 * conj(arc.turn), 1 / arc.x_radius, 1 / arc.y_radius);
    double growth = GREATER(cabs(half), 1);
    arc.x_radius *= growth;
    arc.y_radius *= growth;
    half /= growth;
    double sine = LESSER(cabs(half), 1);
    double complex centre = half / sine * sqrt(1 - sine * sine) * (large == clockwise ? I : -I);
    arc.centre = (pen->at + to) / 2 + arc.turn * stretch(centre, arc.x_radius, arc.y_radius);
    double sweep = large ? 2 * M_PI - 2 * asin(sine) : 2 * asin(sine);
    draw_arc_pieces(pen, &arc, half - centre, clockwise ? sweep : -sweep, to);
}

static double complex mirrored_control(const struct pen *pen, char curve_kind)
{
    return pen->curve_kind == curve_kind ? 2 * pen->at - pen->control : pen->at;
}

static double complex point_at(const double *values)
{
    return values[0] + values[1] * I;
}

static void obey(struct pen *pen, char command, const double *values)
{
    switch (command) {
    case 'm':
        pen->at = pen->subpath_start = point_at(values);
        break;
    case 'l':
        draw_line(pen, point_at(values));
        break;
    case 'h':
        draw_line(pen, values[0] + cimag(pen->at) * I);
        break;
    case 'v':
        draw_line(pen, creal(pen->at) + values[0] * I);
        break;
    case 'c':
        draw_cubic(pen, point_at(values), point_at(values + 2), point_at(values + 4));
        break;
    case 's':
        draw_cubic(pen, mirrored_control(pen, 'c'), point_at(values), point_at(values + 2));
        break;
    case 'q':
        draw_quadratic(pen, point_at(values), point_at(values + 2));
        break;
    case 't':
        draw_quadratic(pen, mirrored_control(pen, 'q'), point_at(values));
        break;
    case 'a':
        draw_arc(pen, values, point_at(values + 5));
        break;
    default:
        draw_line(pen, pen->subpath_start);
    }
    pen->lifted = command == 'm' || command == 'z';
    pen->curve_kind = strchr("cs", command) ? 'c' : strchr("qt", command) ? 'q' : 0;
}

/* `command` holds the one before, which bare numbers repeat. */
static bool read_command(struct pen *pen, char *command)
{
    if (arguments_of(*pen->next))
        *command = *pen->next++;
    else if (!*arguments_of(*command) || number_length(pen->next) == 0)
        return expected(pen, "one of the commands M, L, H, V, C, S, Q, T, A and Z");
    else if (*command == 'M' || *command == 'm')
        *command = *command == 'M' ? 'L' : 'l';
    return true;
}

bool path_parse(const char *data, struct buffer *cubics, struct error *error)
{
    struct pen pen = { .data = data, .next = data, .cubics = cubics, .error = error };
    char command = 'M';
    skip_separators(&pen);
    if (*pen.next != 'M' && *pen.next != 'm')
        return expected(&pen, "M, which begins the d attribute of an SVG path,");
    for (int count = 0; *pen.next; count++, skip_separators(&pen)) {
        if (count == PATH_MOST_COMMANDS)
            return error_set(error, ERROR_INVALID_VALUE, "The path data has more than %d commands.", count);
        double values[MOST_ARGUMENTS] = { 0 };
        if (!read_command(&pen, &command) || !read_arguments(&pen, command, values))
            return false;
        obey(&pen, (char)tolower((unsigned char)command), values);
    }
    return true;
}
