#include "param/value.h"

#include "param/color.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#define COLOR_FORMS "a colour (#rgb, #rgba, #rrggbb or #rrggbbaa, where the # is optional, or a CSS name)"
#define PICTURE_FORMS "a picture (https://..., http://..., data:..., part:NAME, file:PATH or sample:NAME)"

const char *value_text(const cJSON *json)
{
    return cJSON_IsString(json) || cJSON_IsRaw(json) ? json->valuestring : NULL;
}

static bool read_number(const cJSON *json, double least, double most, double *number)
{
    *number = cJSON_IsNumber(json) ? json->valuedouble : NAN;
    if (cJSON_IsRaw(json)) {
        char *end;
        double parsed = strtod(json->valuestring, &end);
        if (end != json->valuestring && !*end)
            *number = parsed;
    }
    return *number >= least && *number <= most;
}

static cJSON *refuse_numbers(struct binder *binder, const struct slot *slot, const cJSON *json)
{
    static const char *const forms[] = {
        [PARAM_INT] = "a whole number",
        [PARAM_FLOAT] = "a number",
        [PARAM_DOUBLE] = "a number",
        [PARAM_SIZE] = "a number of bytes, or a size such as 32MiB,",
        [PARAM_XY] = "[x, y], each",
        [PARAM_XYZ] = "[x, y, z] or [x, y], each",
        [PARAM_SPAN] = "a number or [least, most] in that order, each",
        [PARAM_PAIR] = "a number or a pair of numbers, each",
    };
    const struct param *row = slot->row;
    const char *remark = "";
    if (cJSON_IsObject(json) && cJSON_HasObjectItem(json, "keys"))
        remark = "; it takes no keyframes";
    else if (slot->takes_keyframes && cJSON_IsArray(json))
        remark = "; keyframes go around the whole value";
    return value_refuse(binder, slot->pointer, json,
                        arena_printf(binder->arena, "%s from %.10g to %.10g%s", forms[row->kind], row->least,
                                     row->most, remark),
                        NULL);
}

static cJSON *bind_scalar(struct binder *binder, const struct slot *slot, const cJSON *json)
{
    double number;
    bool whole = slot->row->kind == PARAM_INT;
    if (!read_number(json, slot->row->least, slot->row->most, &number) || (whole && number != floor(number)))
        return refuse_numbers(binder, slot, json);
    if (whole)
        *(int *)slot->field = (int)number;
    else
        *(double *)slot->field = number;
    return cJSON_CreateNumber(number);
}

static cJSON *bind_size(struct binder *binder, const struct slot *slot, const cJSON *json)
{
    static const struct {
        const char *name;
        double bytes;
    } units[] = { { "", 1 },         { "B", 1 },    { "KB", 1e3 },     { "KiB", 0x1p10 }, { "MB", 1e6 },
                  { "MiB", 0x1p20 }, { "GB", 1e9 }, { "GiB", 0x1p30 }, { "TB", 1e12 },    { "TiB", 0x1p40 } };
    const char *text = value_text(json) ? value_text(json) : json_print(binder->arena, json);
    char *unit;
    double number = strtod(text, &unit), bytes = NAN;
    for (int i = 0; unit != text && i < COUNT_OF(units); i++)
        if (strcasecmp(unit + (*unit == ' '), units[i].name) == 0)
            bytes = floor(number * units[i].bytes);
    if (!(bytes >= slot->row->least && bytes <= slot->row->most))
        return refuse_numbers(binder, slot, json);
    *(size_t *)slot->field = (size_t)bytes;
    return cJSON_CreateNumber(bytes);
}

/* Any kind that is one to three floats. */
static cJSON *bind_floats(struct binder *binder, const struct slot *slot, const cJSON *json)
{
    const struct param *row = slot->row;
    int count = param_component_count(row->kind);
    double numbers[KEYFRAMES_MOST_COMPONENTS] = { 0 };
    bool listed = cJSON_IsArray(json), ok;
    if (listed) {
        int given = 0;
        const cJSON *item = json->child;
        while (item && given < count && read_number(item, row->least, row->most, &numbers[given])) {
            item = item->next;
            given++;
        }
        ok = !item && given >= 2 && (row->kind != PARAM_SPAN || numbers[0] <= numbers[1]);
    } else {
        ok = row->kind != PARAM_XY && row->kind != PARAM_XYZ &&
             read_number(json, row->least, row->most, numbers);
        numbers[1] = numbers[0];
    }
    if (!ok)
        return refuse_numbers(binder, slot, json);
    for (int i = 0; i < count; i++)
        ((float *)slot->field)[i] = (float)numbers[i];
    return listed ? cJSON_Duplicate(json, true) : cJSON_CreateNumber(numbers[0]);
}

static cJSON *bind_bool(struct binder *binder, const struct slot *slot, const cJSON *json)
{
    const char *text = cJSON_IsRaw(json) ? json->valuestring : "";
    bool yes = cJSON_IsTrue(json) || strcasecmp(text, "true") == 0 || strcmp(text, "1") == 0;
    bool no = cJSON_IsFalse(json) || strcasecmp(text, "false") == 0 || strcmp(text, "0") == 0;
    if (!yes && !no)
        return value_refuse(binder, slot->pointer, json, "true or false", NULL);
    *(bool *)slot->field = yes;
    return cJSON_CreateBool(yes);
}

static cJSON *bind_text(struct binder *binder, const struct slot *slot, const cJSON *json)
{
    const struct param *row = slot->row;
    const char *text = value_text(json);
    if (!text || (double)strlen(text) < row->least || (double)strlen(text) > row->most)
        return value_refuse(binder, slot->pointer, json,
                            arena_printf(binder->arena, "text of %.0f to %.0f bytes", row->least, row->most),
                            NULL);
    *(const char **)slot->field = text;
    return cJSON_CreateStringReference(text);
}

bool binding_is_picture_name(const char *text)
{
    static const char *const schemes[] = { "https://", "http://", "data:", "part:", "file:", "sample:" };
    for (int i = 0; i < COUNT_OF(schemes); i++)
        if (strncasecmp(text, schemes[i], strlen(schemes[i])) == 0)
            return true;
    return false;
}

static bool names_picture(const struct binder *binder, const char *text)
{
    return binding_is_picture_name(text) ||
           (binder->plain_paths && (strcmp(text, "-") == 0 || access(text, F_OK) == 0));
}

static cJSON *add_picture(struct binder *binder, const struct slot *slot, const cJSON *json,
                          struct picture_ref *picture)
{
    const char *name = value_text(json);
    struct binding *binding = binder->binding;
    if (binding->picture_count == BINDING_MOST_PICTURES) {
        error_record(binder->error, ERROR_INVALID_VALUE, slot->pointer,
                     "A request names at most %d pictures.", BINDING_MOST_PICTURES);
        return NULL;
    }
    /* It goes back out in JSON. A path on the command line does not, and may be in any encoding. */
    if (!binder->plain_paths && !text_is_utf8(name))
        return value_refuse(binder, slot->pointer, json, "text in UTF-8", NULL);
    *picture = (struct picture_ref){ .name = name, .slot = binding->picture_count++ };
    cJSON *resolved = cJSON_CreateStringReference(name);
    binding->pictures[picture->slot] = (struct bound_picture){ name, slot->pointer, resolved };
    return resolved;
}

static cJSON *resolve_color(const struct color *color)
{
    char hex[16];
    snprintf(hex, sizeof hex, "#%02x%02x%02x%02x", (uint8_t)lroundf(color->r * 255),
             (uint8_t)lroundf(color->g * 255), (uint8_t)lroundf(color->b * 255),
             (uint8_t)lroundf(color->a * 255));
    if (color->a == 1)
        hex[sizeof "#rrggbb" - 1] = '\0';
    return cJSON_CreateString(strcmp(hex, "#00000000") == 0 ? "transparent" : hex);
}

/* Where a named value goes, for each sort of name that its row takes. */
struct name_uses {
    int *choice;
    struct color *color;
    struct picture_ref *picture;
};

static cJSON *refuse_name(struct binder *binder, const struct slot *slot, const cJSON *json,
                          struct name_uses uses)
{
    struct arena *arena = binder->arena;
    int count = 0;
    while (slot->row->choices && slot->row->choices[count].name)
        count++;
    const char **forms = ARENA_ARRAY(arena, const char *, count + 4);
    for (int i = 0; i < count; i++)
        forms[i] = slot->row->choices[i].name;
    if (uses.color)
        forms[count++] = COLOR_FORMS;
    if (uses.picture && binder->plain_paths)
        forms[count++] = "a file that exists";
    if (uses.picture)
        forms[count] = PICTURE_FORMS;

    const char *text = value_text(json);
    struct suggestion suggestion = { .typed = text && *text ? text : NULL };
    const char *expected = value_list_names(arena, forms, &suggestion);
    if (uses.color && suggestion.typed)
        color_offer_names(&suggestion);
    return value_refuse(binder, slot->pointer, json, expected, suggestion.best);
}

static cJSON *bind_name(struct binder *binder, const struct slot *slot, const cJSON *json,
                        struct name_uses uses)
{
    const char *text = value_text(json);
    const struct choice *choice = text ? choice_named(slot->row->choices, text) : NULL;
    if (choice && uses.choice) {
        *uses.choice = choice->value;
        return cJSON_CreateStringReference(choice_valued(slot->row->choices, choice->value)->name);
    }
    if (text && uses.color && color_parse(text, uses.color))
        return resolve_color(uses.color);
    if (text && uses.picture && names_picture(binder, text))
        return add_picture(binder, slot, json, uses.picture);
    return refuse_name(binder, slot, json, uses);
}

static bool bind_key(struct binder *binder, const struct slot *slot, const cJSON *json, float earliest,
                     struct key *key)
{
    double progress;
    if (!cJSON_IsArray(json) || cJSON_GetArraySize(json) != 2 || !read_number(json->child, 0, 1, &progress) ||
        (float)progress < earliest)
        return value_refuse(binder, slot->pointer, json,
                            "[progress, value], with progress from 0 to 1 and not below the key before",
                            NULL);
    key->progress = (float)progress;
    struct slot value = { slot->row, key->value, json_pointer(binder->arena, slot->pointer, "1"), false };
    return json_own(binder->arena, bind_floats(binder, &value, json->child->next));
}

static bool bind_keys(struct binder *binder, const struct slot *slot, const cJSON *json, struct track *track)
{
    const char *pointer = json_pointer(binder->arena, slot->pointer, "keys");
    track->key_count = cJSON_IsArray(json) ? cJSON_GetArraySize(json) : 0;
    if (!json || track->key_count < 1 || track->key_count > KEYFRAMES_MOST_KEYS)
        return value_refuse(
            binder, pointer, json,
            arena_printf(binder->arena, "a list of 1 to %d [progress, value] pairs", KEYFRAMES_MOST_KEYS),
            NULL);
    struct key *keys = ARENA_ARRAY(binder->arena, struct key, track->key_count);
    track->keys = keys;
    int i = 0;
    for (const cJSON *item = json->child; item; item = item->next, i++) {
        struct slot key = { .row = slot->row, .pointer = arena_printf(binder->arena, "%s/%d", pointer, i) };
        if (!bind_key(binder, &key, item, i ? keys[i - 1].progress : 0, &keys[i]))
            return false;
    }
    return true;
}

static cJSON *bind_track(struct binder *binder, const struct slot *slot, const cJSON *json)
{
    static const char *const names[] = { "keys", "easing", NULL };
    static const struct param easing_row = { FIELD(struct track, easing), .choices = easing_choices };
    struct track *track = ARENA_NEW(binder->arena, struct track);
    const cJSON *keys = cJSON_GetObjectItemCaseSensitive(json, "keys");
    const cJSON *easing = cJSON_GetObjectItemCaseSensitive(json, "easing");
    if (!value_check_keys(binder, slot->pointer, json, names, NULL) || !bind_keys(binder, slot, keys, track))
        return NULL;
    struct slot easing_slot = { &easing_row, &track->easing,
                                json_pointer(binder->arena, slot->pointer, "easing"), false };
    if (easing && !cJSON_IsNull(easing) && !json_own(binder->arena, value_bind(binder, &easing_slot, easing)))
        return NULL;

    track->field = slot->field;
    track->components = param_component_count(slot->row->kind);
    track->next = binder->binding->keyframes.tracks;
    binder->binding->keyframes.tracks = track;

    cJSON *resolved = cJSON_CreateObject();
    cJSON_AddItemToObject(resolved, "keys", cJSON_Duplicate(keys, true));
    cJSON_AddStringToObject(resolved, "easing", choice_valued(easing_choices, (int)track->easing)->name);
    return resolved;
}

cJSON *value_bind(struct binder *binder, const struct slot *slot, const cJSON *json)
{
    switch (slot->row->kind) {
    case PARAM_BOOL:
        return bind_bool(binder, slot, json);
    case PARAM_INT:
    case PARAM_DOUBLE:
        return bind_scalar(binder, slot, json);
    case PARAM_SIZE:
        return bind_size(binder, slot, json);
    case PARAM_TEXT:
        return bind_text(binder, slot, json);
    case PARAM_CHOICE:
        return bind_name(binder, slot, json, (struct name_uses){ .choice = slot->field });
    case PARAM_COLOR:
        return bind_name(binder, slot, json, (struct name_uses){ .color = slot->field });
    case PARAM_PICTURE: {
        struct picture_ref *picture = slot->field;
        return bind_name(binder, slot, json,
                         (struct name_uses){ .choice = &picture->choice, .picture = picture });
    }
    case PARAM_BACKDROP: {
        struct backdrop *backdrop = slot->field;
        return bind_name(binder, slot, json,
                         (struct name_uses){ .color = &backdrop->color, .picture = &backdrop->picture });
    }
    default:
        return slot->takes_keyframes && cJSON_IsObject(json) ? bind_track(binder, slot, json)
                                                             : bind_floats(binder, slot, json);
    }
}

void value_unset(const struct slot *slot)
{
    if (slot->row->kind == PARAM_DOUBLE)
        *(double *)slot->field = NAN;
    if (slot->row->kind == PARAM_COLOR)
        *(struct color *)slot->field = (struct color){ NAN, NAN, NAN, NAN };
    for (int i = 0; i < param_component_count(slot->row->kind); i++)
        ((float *)slot->field)[i] = NAN;
}
