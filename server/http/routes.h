/* The table of routes. A handler builds a reply and returns true, or fills in the exchange's error. */
#pragma once

#include "http/exchange.h"

/* Finds the route and checks the caller, before any body is read. */
bool routes_admit(struct exchange *exchange);

void routes_answer(struct exchange *exchange);

/* The route's path with * in place of its argument, or "other". A string constant. */
const char *routes_pattern(const struct exchange *exchange);

/* For the Allow header. */
const char *routes_allowed_methods(const struct exchange *exchange);

/* render_routes.c */
bool route_render(struct exchange *exchange);
bool route_validate(struct exchange *exchange);

/* job_routes.c */
bool route_submit_job(struct exchange *exchange);
bool route_get_job(struct exchange *exchange);
bool route_delete_job(struct exchange *exchange);
bool route_job_result(struct exchange *exchange);

/* info_routes.c */
bool route_effects(struct exchange *exchange);
bool route_health(struct exchange *exchange);
bool route_metrics(struct exchange *exchange);
bool route_openapi(struct exchange *exchange);
bool route_playground(struct exchange *exchange);
