/* The URLs that a setting such as FXD_ALLOWED_SOURCES lets the service contact. Pure, and constant once made.
 */
#pragma once

#include "fetch/url.h"

struct allowlist;

/* The addresses that an allowed URL may resolve to. */
enum reach { REACH_PUBLIC, REACH_ANY, REACH_COUNT };

/* `entries` holds URL prefixes and `*`, between commas; NULL or empty allows nothing. `setting` is the name
 * that errors give. NULL if an entry cannot be read. */
const struct allowlist *allowlist_parse(struct arena *arena, const char *setting, const char *entries,
                                        struct error *error);

/* Every http and https URL, at any address. */
const struct allowlist *allowlist_of_everything(void);

/* Fails with address_not_allowed, and says how to allow the URL. `reach` may be NULL. */
bool allowlist_admits(const struct allowlist *list, const struct url *url, enum reach *reach,
                      struct error *error);

/* The refusal for a URL of REACH_PUBLIC whose host turned out to be private. Yields false. */
bool allowlist_refuse_private(const struct allowlist *list, const struct url *url, struct error *error);
