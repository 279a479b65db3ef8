/*
 * Nearly every colour space in use is three curves and a matrix. lcms2 reads those and this file applies
 * them, because an lcms2 transform takes longer to set up than a thumbnail takes to convert, and its fast
 * 16-bit path loses the shadows of linear pictures. Profiles made of tables, such as those for CMYK, go
 * through lcms2 whole.
 */
#include "image/color_space.h"

#include <lcms2.h>
#include <math.h>
#include <string.h>

enum {
    ENCODE_STEPS = 1 << 14, /* of linear light: five to sRGB's smallest step */
    DEEP_STEPS = 255 * 16,  /* a 16-bit curve is computed at these and interpolated between them */
    BATCH = 256,            /* pixels converted together */
};

/* Differences from sRGB below these are rounding in the profile, and are not converted. */
static const double MATRIX_TOLERANCE = 0.002, CURVE_TOLERANCE = 0.75 / 255;

/* Candela per square metre, from ITU-R BT.2408. */
static const double HDR_WHITE = 203, PQ_PEAK = 10000, HLG_PEAK = 1000;
/* HDR light above this share of white is compressed into what is left. */
static const double HDR_KNEE = 0.6;

/* From the ICC connection space, XYZ under D50, to linear sRGB. */
static const double XYZ_TO_SRGB[3][3] = {
    { 3.134187, -1.617209, -0.490694 },
    { -0.978749, 1.916130, 0.033433 },
    { 0.071964, -0.228994, 1.405754 },
};

struct color_converter {
    enum row_layout layout;
    void (*convert)(const struct color_converter *converter, const uint8_t *in, uint8_t *out, int count);
    cmsHTRANSFORM transform;
    float *curves[3]; /* stored value to light */
    float matrix[3][3];
    uint8_t *encode; /* light to sRGB */
};

void color_space_set_codes(struct color_space *space, int primaries, int transfer)
{
    static const struct primaries known[] = {
        [4] = { { .31, .316 }, { .67, .33 }, { .21, .71 }, { .14, .08 } },        /* NTSC of 1953 */
        [5] = { { .3127, .329 }, { .64, .33 }, { .29, .6 }, { .15, .06 } },       /* PAL */
        [6] = { { .3127, .329 }, { .63, .34 }, { .31, .595 }, { .155, .07 } },    /* SMPTE 170M */
        [7] = { { .3127, .329 }, { .63, .34 }, { .31, .595 }, { .155, .07 } },    /* SMPTE 240M */
        [9] = { { .3127, .329 }, { .708, .292 }, { .17, .797 }, { .131, .046 } }, /* BT.2020 */
        [11] = { { .314, .351 }, { .68, .32 }, { .265, .69 }, { .15, .06 } },     /* DCI-P3 */
        [12] = { { .3127, .329 }, { .68, .32 }, { .265, .69 }, { .15, .06 } },    /* Display P3 */
    };
    /* The cameras' curve of BT.709 and its kin is not here: browsers show it as sRGB. */
    static const struct {
        enum transfer transfer;
        double exponent;
    } curves[] = {
        [4] = { TRANSFER_POWER, 2.2 }, [5] = { TRANSFER_POWER, 2.8 }, [8] = { TRANSFER_POWER, 1 },
        [16] = { TRANSFER_PQ, 0 },     [18] = { TRANSFER_HLG, 0 },
    };
    int curve = transfer < COUNT_OF(curves) ? transfer : 0;
    space->primaries = known[primaries < COUNT_OF(known) ? primaries : 0];
    space->transfer = curves[curve].transfer;
    space->exponent = curves[curve].exponent;
}

static double srgb_to_light(double value)
{
    return value <= 0.04045 ? value / 12.92 : pow((value + 0.055) / 1.055, 2.4);
}

static double pq_to_candela(double value)
{
    double root = pow(value, 1 / 78.84375);
    return PQ_PEAK * pow(fmax(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root), 1 / 0.1593017578125);
}

static double hlg_to_candela(double value)
{
    double scene =
        value <= 0.5 ? value * value / 3 : (exp((value - 0.55991073) / 0.17883277) + 0.28466892) / 12;
    return HLG_PEAK * pow(scene, 1.2);
}

static double compress_highlights(double candela)
{
    double light = candela / HDR_WHITE, room = 1 - HDR_KNEE;
    return light <= HDR_KNEE ? light : 1 - room * room / (light - HDR_KNEE + room);
}

/* `curve` is the profile's, or NULL. */
static double to_light(const struct color_space *space, const cmsToneCurve *curve, double value)
{
    if (curve)
        return fmin(fmax(cmsEvalToneCurveFloat(curve, (float)value), 0), 1);
    switch (space->transfer) {
    case TRANSFER_POWER:
        return pow(value, space->exponent);
    case TRANSFER_PQ:
        return compress_highlights(pq_to_candela(value));
    case TRANSFER_HLG:
        return compress_highlights(hlg_to_candela(value));
    default:
        return srgb_to_light(value);
    }
}

static bool curve_is_srgb(const struct color_space *space, const cmsToneCurve *curve)
{
    for (int level = 0; level <= 255; level += 15) {
        double value = level / 255.0, light = to_light(space, curve, value);
        if (light < srgb_to_light(value - CURVE_TOLERANCE) || light > srgb_to_light(value + CURVE_TOLERANCE))
            return false;
    }
    return true;
}

static float *tabulate_curve(struct arena *arena, const struct color_space *space, const cmsToneCurve *curve,
                             enum row_layout layout)
{
    int steps = layout == ROWS_RGBA16 ? DEEP_STEPS : 255;
    float *table = ARENA_ARRAY(arena, float, steps + 2);
    for (int i = 0; i <= steps; i++)
        table[i] = (float)to_light(space, curve, (double)i / steps);
    return table;
}

static uint8_t *tabulate_encoding(struct arena *arena)
{
    uint8_t *table = arena_alloc(arena, ENCODE_STEPS + 1);
    int start = 0;
    for (int level = 0; level <= 255; level++) {
        int end = (int)fmin(ceil(srgb_to_light((level + 0.5) / 255) * ENCODE_STEPS), ENCODE_STEPS + 1);
        memset(table + start, level, (size_t)(end - start));
        start = end;
    }
    return table;
}

/* Leaves the identity where the profile has no usable primaries. Returns whether it is the identity. */
static bool read_matrix(cmsHPROFILE profile, float matrix[3][3])
{
    static const cmsTagSignature tags[] = { cmsSigRedColorantTag, cmsSigGreenColorantTag,
                                            cmsSigBlueColorantTag };
    bool identity = true;
    for (int in = 0; in < 3; in++) {
        const cmsCIEXYZ *primary = profile ? cmsReadTag(profile, tags[in]) : NULL;
        for (int out = 0; out < 3; out++) {
            const double *row = XYZ_TO_SRGB[out];
            double weight = primary ? row[0] * primary->X + row[1] * primary->Y + row[2] * primary->Z : NAN;
            matrix[out][in] = isfinite((float)weight) ? weight : in == out;
            identity = identity && fabsf(matrix[out][in] - (float)(in == out)) < MATRIX_TOLERANCE;
        }
    }
    return identity;
}

static void close_profile(void *profile)
{
    cmsCloseProfile(profile);
}

/* A profile whose only use is its matrix, which lcms2 adapts to D50. NULL for sRGB's or impossible primaries.
 */
static cmsHPROFILE profile_of_primaries(struct arena *arena, const struct primaries *p)
{
    if (p->white.y <= 0)
        return NULL;
    cmsCIExyYTRIPLE triple = { { p->red.x, p->red.y, 1 },
                               { p->green.x, p->green.y, 1 },
                               { p->blue.x, p->blue.y, 1 } };
    cmsHPROFILE profile = cmsCreateRGBProfile(&(cmsCIExyY){ p->white.x, p->white.y, 1 }, &triple, NULL);
    if (profile)
        arena_defer(arena, close_profile, profile);
    return profile;
}

/* NULL when there is none that suits the picture. */
static cmsHPROFILE embedded_profile(struct arena *arena, const struct color_space *space,
                                    enum row_layout layout)
{
    cmsHPROFILE profile = space->icc.size ? cmsOpenProfileFromMem(space->icc.data, space->icc.size) : NULL;
    if (!profile)
        return NULL;
    arena_defer(arena, close_profile, profile);
    cmsColorSpaceSignature kind = cmsGetColorSpace(profile);
    if (layout == ROWS_CMYK8)
        return kind == cmsSigCmykData ? profile : NULL;
    return kind == cmsSigRgbData || (kind == cmsSigGrayData && space->grey) ? profile : NULL;
}

static void copy_alpha(enum row_layout layout, const uint8_t *in, uint8_t *out, int count)
{
    const uint16_t *deep = (const uint16_t *)in;
    for (int i = 3; i < count * 4; i += 4)
        out[i] = layout == ROWS_RGBA16 ? (deep[i] + 128) / 257 : layout == ROWS_RGBA8 ? in[i] : 255;
}

static void look_up_light(const struct color_converter *converter, const uint8_t *in, float light[3][BATCH],
                          int count)
{
    const uint16_t *deep = (const uint16_t *)in;
    for (int c = 0; c < 3; c++) {
        const float *curve = converter->curves[c];
        for (int i = 0; i < count && converter->layout == ROWS_RGBA8; i++)
            light[c][i] = curve[in[i * 4 + c]];
        for (int i = 0; i < count && converter->layout == ROWS_RGBA16; i++) {
            float position = deep[i * 4 + c] * (DEEP_STEPS / 65535.0f);
            int step = (int)position;
            light[c][i] = curve[step] + (curve[step + 1] - curve[step]) * (position - step);
        }
    }
}

VECTORISED static void mix_light(const float weights[3], float light[3][BATCH], int *restrict steps,
                                 int count)
{
    for (int i = 0; i < count; i++) {
        float mixed = weights[0] * light[0][i] + weights[1] * light[1][i] + weights[2] * light[2][i];
        steps[i] = quantise(mixed, ENCODE_STEPS);
    }
}

static void convert_by_matrix(const struct color_converter *converter, const uint8_t *in, uint8_t *out,
                              int count)
{
    float light[3][BATCH];
    int steps[3][BATCH];
    const uint8_t *encode = converter->encode;
    look_up_light(converter, in, light, count);
    for (int c = 0; c < 3; c++)
        mix_light(converter->matrix[c], light, steps[c], count);
    for (int i = 0; i < count; i++)
        for (int c = 0; c < 3; c++)
            out[i * 4 + c] = encode[steps[c][i]];
    copy_alpha(converter->layout, in, out, count);
}

static void convert_by_tables(const struct color_converter *converter, const uint8_t *in, uint8_t *out,
                              int count)
{
    cmsDoTransform(converter->transform, in, out, count);
    copy_alpha(converter->layout, in, out, count);
}

VECTORISED static void convert_depth(const struct color_converter *converter, const uint8_t *in, uint8_t *out,
                                     int count)
{
    (void)converter;
    const uint16_t *deep = (const uint16_t *)in;
    for (int i = 0; i < count * 4; i++)
        out[i] = (deep[i] + 128) / 257;
}

/* Without a profile, inks are taken as ideal filters. */
static void convert_inks(const struct color_converter *converter, const uint8_t *in, uint8_t *out, int count)
{
    for (int i = 0; i < count * 4; i += 4)
        for (int c = 0; c < 3; c++)
            out[i + c] = multiply_bytes(in[i + c], in[i + 3]);
    copy_alpha(converter->layout, in, out, count);
}

static bool prepare_tables(struct arena *arena, cmsHPROFILE profile, struct color_converter *converter)
{
    static const cmsUInt32Number formats[] = {
        [ROWS_RGBA8] = TYPE_RGBA_8, [ROWS_RGBA16] = TYPE_RGBA_16, [ROWS_CMYK8] = TYPE_CMYK_8_REV
    };
    cmsHPROFILE srgb = cmsCreate_sRGBProfile();
    if (!srgb)
        return false;
    converter->transform =
        cmsCreateTransform(profile, formats[converter->layout], srgb, TYPE_RGBA_8, INTENT_PERCEPTUAL, 0);
    cmsCloseProfile(srgb);
    if (!converter->transform)
        return false;
    arena_defer(arena, cmsDeleteTransform, converter->transform);
    converter->convert = convert_by_tables;
    return true;
}

/* False when the colours are sRGB already. `profile` may be NULL. */
static bool prepare_matrix(struct arena *arena, const struct color_space *space, cmsHPROFILE profile,
                           struct color_converter *converter)
{
    static const cmsTagSignature tags[] = { cmsSigRedTRCTag, cmsSigGreenTRCTag, cmsSigBlueTRCTag };
    bool grey = profile && cmsGetColorSpace(profile) == cmsSigGrayData;
    bool srgb =
        read_matrix(profile ? profile : profile_of_primaries(arena, &space->primaries), converter->matrix);
    const cmsToneCurve *curves[3];
    for (int c = 0; c < 3; c++) {
        curves[c] = profile ? cmsReadTag(profile, grey ? cmsSigGrayTRCTag : tags[c]) : NULL;
        srgb = srgb && curve_is_srgb(space, curves[c]);
    }
    if (srgb)
        return false;
    for (int c = 0; c < 3; c++)
        converter->curves[c] = tabulate_curve(arena, space, curves[c], converter->layout);
    converter->encode = tabulate_encoding(arena);
    converter->convert = convert_by_matrix;
    return true;
}

struct color_converter *color_converter_new(struct arena *arena, const struct color_space *space,
                                            enum row_layout layout)
{
    struct color_converter *converter = ARENA_NEW(arena, struct color_converter);
    converter->layout = layout;
    cmsHPROFILE profile = embedded_profile(arena, space, layout);
    bool has_tables = profile && cmsGetColorSpace(profile) != cmsSigGrayData &&
                      cmsIsCLUT(profile, INTENT_PERCEPTUAL, LCMS_USED_AS_INPUT);
    if (has_tables && prepare_tables(arena, profile, converter))
        return converter;
    if (layout != ROWS_CMYK8 && prepare_matrix(arena, space, profile, converter))
        return converter;
    converter->convert = layout == ROWS_CMYK8 ? convert_inks : convert_depth;
    return layout == ROWS_RGBA8 ? NULL : converter;
}

struct conversion {
    const struct color_converter *converter;
    int width;
    uint8_t *row;
    struct row_sink next;
};

static void convert_row(void *receiver, const uint8_t *row)
{
    const struct conversion *conversion = receiver;
    const struct color_converter *converter = conversion->converter;
    for (int x = 0; x < conversion->width; x += BATCH)
        converter->convert(converter, row + row_size(converter->layout, x),
                           conversion->row + row_size(ROWS_RGBA8, x), LESSER(BATCH, conversion->width - x));
    conversion->next.take(conversion->next.receiver, conversion->row);
}

struct row_sink color_converter_sink(struct arena *arena, const struct color_converter *converter, int width,
                                     struct row_sink next)
{
    if (!converter)
        return next;
    struct conversion *conversion = ARENA_NEW(arena, struct conversion);
    *conversion =
        (struct conversion){ converter, width, arena_alloc(arena, row_size(ROWS_RGBA8, width)), next };
    return (struct row_sink){ convert_row, conversion };
}
