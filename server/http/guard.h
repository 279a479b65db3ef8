/* Who may call: the token, signed URLs, and browsers on other origins. */
#pragma once

#include "http/exchange.h"

/* Fails with unauthorized, bad_signature, expired or origin_not_allowed. */
bool guard_admit(struct exchange *exchange);

/* Answers OPTIONS, which browsers send without credentials. */
bool guard_answer_preflight(struct exchange *exchange);

void guard_add_cors_headers(struct exchange *exchange);
