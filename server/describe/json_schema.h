/* The tables as JSON Schema (2020-12), accepting what the binder accepts. Private to describe/. */
#pragma once

#include "describe/tree.h"
#include "param/schema.h"

/* Adds Request, each table that it reaches, Color and Easing to an OpenAPI `components.schemas`. */
void json_schema_add_request(struct arena *arena, cJSON *schemas);

/* A row of the request as a query spells it: plain text, so never null or an object. The caller owns it. */
cJSON *json_schema_of_query_value(struct arena *arena, const struct param *row);
