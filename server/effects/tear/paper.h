/* What the sheet is made of. */
#pragma once

#include "effects/tear/layout.h"

/* Sets the uniforms of shaders/tear/paper.glsl in the current program, and binds its texture. */
void tear_paper_apply(struct gl *gl, const struct tear_layout *layout);
