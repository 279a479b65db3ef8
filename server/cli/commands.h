/* The program's commands. Each takes the words after its name, and fails with a message for the user. */
#pragma once

#include "cli/settings.h"

bool command_serve(struct arena *arena, struct words words, struct error *error);
bool command_render(struct arena *arena, struct words words, struct error *error);
bool command_sign(struct arena *arena, struct words words, struct error *error);
bool command_health(struct arena *arena, struct words words, struct error *error);
bool command_help(struct arena *arena, struct words words, struct error *error);
bool command_describe(struct arena *arena, struct words words, struct error *error);

/* Fails if any word is left. */
bool command_expect_no_more(struct words words, struct error *error);

/* Writes all of a command's standard output, and closes it. */
bool command_print(const char *text, struct error *error);
