/* multipart/form-data, split in place. libmicrohttpd's post processor loses parts that real clients send. */
#pragma once

#include "fetch/local.h"

enum { MULTIPART_MOST_PARTS = 64 };

bool multipart_is_type(const char *content_type);

/* The parts borrow from `body`. Returns their count, or -1 with malformed_request. */
int multipart_split(struct arena *arena, const char *content_type, struct bytes body,
                    struct part parts[MULTIPART_MOST_PARTS], struct error *error);
