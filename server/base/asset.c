#include "base/asset.h"

#include "base/text.h"

#include <string.h>

#define SAMPLE_FOLDER "api/samples/"

const struct asset *asset_find(const char *name)
{
    for (const struct asset *asset = assets; asset->name; asset++)
        if (strcmp(asset->name, name) == 0)
            return asset;
    return NULL;
}

bool asset_sample(struct arena *arena, int index, struct sample *sample)
{
    for (const struct asset *asset = assets; asset->name; asset++) {
        if (text_starts_with(asset->name, SAMPLE_FOLDER) && index-- == 0) {
            const char *file_name = asset->name + strlen(SAMPLE_FOLDER);
            *sample =
                (struct sample){ arena_text(arena, file_name, strcspn(file_name, ".")), asset->content };
            return true;
        }
    }
    return false;
}
