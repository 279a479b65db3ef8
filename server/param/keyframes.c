#include "param/keyframes.h"

const struct choice easing_choices[] = {
    { "linear", EASING_LINEAR, "Constant speed.", NULL },
    { "ease-in", EASING_IN, "Starts slowly.", NULL },
    { "ease-out", EASING_OUT, "Ends slowly.", NULL },
    { "ease-in-out", EASING_IN_OUT, "Starts and ends slowly.", NULL },
    { 0 },
};

double easing_apply(enum easing easing, double share)
{
    switch (easing) {
    case EASING_IN:
        return share * share;
    case EASING_OUT:
        return share * (2 - share);
    case EASING_IN_OUT:
        return share * share * (3 - 2 * share);
    default:
        return share;
    }
}

static void seek_track(const struct track *track, float progress)
{
    const struct key *before = track->keys, *last = track->keys + track->key_count - 1;
    while (before < last && before[1].progress <= progress)
        before++;
    const struct key *after = before < last && progress > before->progress ? before + 1 : before;
    double share = after == before ? 0 : (progress - before->progress) / (after->progress - before->progress);
    share = easing_apply(track->easing, share);
    for (int i = 0; i < track->components; i++)
        track->field[i] = (float)(before->value[i] + share * (after->value[i] - before->value[i]));
}

void keyframes_seek(struct keyframes *keyframes, float progress)
{
    for (const struct track *track = keyframes->tracks; track; track = track->next)
        seek_track(track, progress);
}
