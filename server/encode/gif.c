/* GIF, still and animated. */
#include "encode/encoder.h"

static bool gif_available(struct error *error)
{
    return error_set(error, ERROR_FORMAT_UNAVAILABLE, "This build cannot write GIF.");
}

const struct encoder gif_encoder = {
    .media_type = "image/gif",
    .extension = "gif",
    .makes_stills = true,
    .makes_animations = true,
    .has_alpha = true,
    .most_fps = 50,
    .available = gif_available,
};
