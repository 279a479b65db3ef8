/* Destinations with rules of their own, such as a chat service's stickers. */
#pragma once

#include "image/picture.h"
#include "param/schema.h"

struct request;
struct size;
struct timeline;

enum target {
    TARGET_NONE,
    TARGET_DISCORD_EMOJI,
    TARGET_DISCORD_STICKER,
    TARGET_SLACK_EMOJI,
    TARGET_TELEGRAM_STICKER,
    TARGET_WHATSAPP_STICKER,
    TARGET_SIGNAL_STICKER,
};

extern const struct choice target_choices[];

/* Refuses a field that breaks its target's limit. */
bool target_check(const struct request *request, struct error *error);

/* Refuses an animation that lasts too long, which an animated source can make it. */
bool target_check_length(const struct request *request, const struct timeline *timeline, struct error *error);

/* The request's size, completed to suit its target. `source` is NULL unless the canvas follows it. */
struct size target_size(const struct request *request, const struct picture_info *source);

bool target_allows_shrinking(enum target target);

/* INT_MAX if there is no limit. */
int target_most_frames(enum target target);
