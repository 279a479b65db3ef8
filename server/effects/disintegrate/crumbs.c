#include "effects/disintegrate/crumbs.h"

#include "effects/disintegrate/chance.h"

/* A row of the visible part in units of grains. */
struct grain_line {
    float left, step, y;
};

static struct grain_line grain_line(const struct site *site, int y)
{
    return (struct grain_line){
        (site->visible.x + 0.5F - site->grain_origin.x) / site->grain_size.x,
        1 / site->grain_size.x,
        (site->visible.y + y + 0.5F - site->grain_origin.y) / site->grain_size.y,
    };
}

VECTORISED void crumbs_draw_lots(const struct site *site, int purpose, int y, float *out)
{
    struct grain_line line = grain_line(site, y);
    uint32_t salt = chance_salt(site->stage->seed, purpose);
    for (int x = 0, width = site->visible.width; x < width; x++)
        out[x] = chance_unit(hash_cell((int)floorf(line.left + line.step * x), (int)floorf(line.y), salt));
}

VECTORISED static void draw_lumps(struct grain_line line, uint32_t salt, int width, float *restrict out)
{
    const struct xy axis = { 0.8F, 0.6F }; /* askew, so that no lattice shows */
    for (int i = 0; i < width; i++) {
        float x = line.left + line.step * i;
        out[i] = chance_noise(x * axis.x + line.y * axis.y, line.y * axis.x - x * axis.y, salt);
    }
}

struct crumbs crumbs_new(struct arena *arena, const struct site *site)
{
    enum { GRAINS = 56, MOST_SIDE = 1024 };
    struct crumbs crumbs = { site, (int)fminf(GRAINS * site->grain_size.y, MOST_SIDE), 0, NULL };
    if (site->pixel_art)
        return crumbs;
    int rows = LESSER(crumbs.side, site->visible.height);
    crumbs.width = LESSER(2 * crumbs.side, site->visible.width);
    crumbs.lumps = ARENA_ARRAY(arena, float, rows *crumbs.width);
    for (int y = 0; y < rows; y++) {
        float *row = crumbs.lumps + (size_t)y * (size_t)crumbs.width;
        draw_lumps(grain_line(site, y), chance_salt(site->stage->seed, SALT_CRUMB),
                   LESSER(crumbs.side, crumbs.width), row);
        for (int x = crumbs.side; x < crumbs.width; x++)
            row[x] = row[2 * crumbs.side - 1 - x];
    }
    return crumbs;
}

/* Lumps are gritty down to the pixel. */
VECTORISED static void add_grit(const float *restrict lumps, int left, int count, int y, uint32_t salt,
                                float *restrict out)
{
    const float LUMPS = 0.45F, GRIT = 0.6F;
    for (int i = 0; i < count; i++)
        out[i] = 0.5F + LUMPS * lumps[i] + GRIT * (chance_unit(hash_cell(left + i, y, salt)) - 0.5F);
}

void crumbs_read_row(const struct crumbs *crumbs, int y, float *out)
{
    const struct site *site = crumbs->site;
    if (!crumbs->lumps) {
        crumbs_draw_lots(site, SALT_CRUMB, y, out);
        return;
    }
    int period = 2 * crumbs->side, row = LESSER(y % period, period - 1 - y % period);
    for (int x = 0; x < site->visible.width; x += crumbs->width)
        add_grit(crumbs->lumps + (size_t)row * (size_t)crumbs->width, x,
                 LESSER(crumbs->width, site->visible.width - x), y,
                 chance_salt(site->stage->seed, SALT_CRUMB), out + x);
}
