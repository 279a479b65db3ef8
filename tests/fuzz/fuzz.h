/* What the libFuzzer targets share. Each fuzz_NAME.c beside this file is one target. */
#pragma once

#include "param/bind.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
int LLVMFuzzerInitialize(int *count, char ***arguments);

/* Aborts, which libFuzzer reports as a finding. */
void fuzz_expect(bool holds, const char *expectation);

/* A refusal must blame the client, and be fit to put in JSON. */
void fuzz_expect_refusal(const struct error *error);

/* Binds a render request. If that succeeds, its resolved text must bind to the same text again. */
void fuzz_bind(struct arena *arena, struct bind_input input);
