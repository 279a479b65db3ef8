/* A repeating patch of paper, the same for every render. Its channels are described in paper.glsl. */
#include "effects/tear/paper.h"

#include "effects/tear/noise.h"

enum { SIDE = 256, TEXELS = SIDE * SIDE, TEXTURE_UNIT = 0 };

/* The side of the patch as a length, as in paper.glsl. */
static const float PATCH_LENGTH = 0.17F;

struct fibres {
    int count, length; /* in texels */
    float strength, curliness;
};

static const struct fibres FELT = { 2600, 15, 0.5F, 0.1F }, STRAYS = { 520, 22, 0.75F, 0.17F };

static int texel_at(int x, int y)
{
    return (y & (SIDE - 1)) * SIDE + (x & (SIDE - 1));
}

static void dab(float *plane, struct xy at, float amount)
{
    int x = (int)at.x, y = (int)at.y;
    float right = at.x - x, down = at.y - y;
    plane[texel_at(x, y)] += amount * (1 - right) * (1 - down);
    plane[texel_at(x + 1, y)] += amount * right * (1 - down);
    plane[texel_at(x, y + 1)] += amount * (1 - right) * down;
    plane[texel_at(x + 1, y + 1)] += amount * right * down;
}

/* Each fibre is an S-curve that fades towards both ends. */
static void scatter(float *plane, struct fibres fibres, uint32_t salt)
{
    for (int i = 0; i < fibres.count; i++) {
        struct xy start = tear_random(i, 0, salt), form = tear_random(i, 1, salt),
                  bend = tear_random(i, 2, salt);
        struct xy at = { (3 + start.x) * SIDE / 2, (3 + start.y) * SIDE / 2 };
        struct xy heading = { cosf(TEAR_PI * form.x), sinf(TEAR_PI * form.x) };
        int length = (int)(fibres.length * (1 + form.y / 2));
        for (int step = 0; step < length; step++) {
            float share = (step + 0.5F) / length;
            float turn = fibres.curliness * (bend.x + 2 * bend.y * (2 * share - 1));
            dab(plane, at, fibres.strength * 4 * share * (1 - share));
            at = (struct xy){ at.x + heading.x, at.y + heading.y };
            heading = (struct xy){ heading.x - turn * heading.y, heading.y + turn * heading.x };
        }
    }
}

/* Adds smooth noise with one random value every `cell` texels. */
static void mottle(float *plane, int cell, float amplitude)
{
    int cells = SIDE / cell;
    for (int row = 0; row < cells; row++) {
        for (int column = 0; column < cells; column++) {
            int right = (column + 1) % cells, below = (row + 1) % cells;
            float a = tear_random(column, row, cell).x, b = tear_random(right, row, cell).x;
            float c = tear_random(column, below, cell).x, d = tear_random(right, below, cell).x;
            for (int y = 0; y < cell; y++) {
                float from = a + (c - a) * y / cell, slope = (b + (d - b) * y / cell - from) / cell;
                float *run = plane + texel_at(column * cell, row * cell + y);
                for (int x = 0; x < cell; x++)
                    run[x] += amplitude * (from + slope * x);
            }
        }
    }
}

static uint8_t byte_of(float value)
{
    return (uint8_t)(CLAMP(value, 0, 1) * 255 + 0.5F);
}

static const void *make_patch(struct gl *gl, struct arena *lasting)
{
    (void)gl;
    struct arena *scratch = arena_new();
    float *felt = ARENA_ARRAY(scratch, float, TEXELS), *strays = ARENA_ARRAY(scratch, float, TEXELS);
    float *tooth = ARENA_ARRAY(scratch, float, TEXELS), *cloud = ARENA_ARRAY(scratch, float, TEXELS);
    scatter(felt, FELT, 1);
    scatter(strays, STRAYS, 2);
    mottle(tooth, 4, 0.2F);
    mottle(cloud, 8, 0.17F);
    mottle(cloud, 16, 0.2F);

    struct image patch = { SIDE, SIDE, arena_alloc(scratch, (size_t)TEXELS * 4) };
    for (int y = 0; y < SIDE; y++) {
        for (int x = 0; x < SIDE; x++) {
            int here = texel_at(x, y), lit = texel_at(x - 1, y - 1), shaded = texel_at(x + 1, y + 1);
            uint8_t *texel = image_at(&patch, x, y);
            texel[0] = byte_of(felt[here] * 1.4F);
            texel[1] = byte_of(0.5F + 0.35F * (felt[shaded] - felt[lit]) + tooth[here] + cloud[here] / 3);
            texel[2] = byte_of(0.5F + cloud[here]);
            texel[3] = byte_of(strays[here]);
        }
    }
    struct gl_texture *texture = ARENA_NEW(lasting, struct gl_texture);
    *texture = gl_tile_new(lasting, &patch, GL_LINEAR);
    arena_free(scratch);
    return texture;
}

/* The level is the same everywhere, and llvmpipe is slow to choose one for each pixel. */
void tear_paper_bind(struct gl *gl, const struct tear_layout *layout)
{
    const struct gl_texture *patch = gl_keep(gl, make_patch);
    long level = lroundf(log2f(SIDE / PATCH_LENGTH * layout->pixel));
    glBindTexture(GL_TEXTURE_2D, patch->id);
    glTexParameteri(GL_TEXTURE_2D, GL_TEXTURE_BASE_LEVEL, CLAMP(level, 0, ilogb(SIDE)));
    gl_texture_bind(patch, TEXTURE_UNIT);
}
