/* What the sheet is made of. */
#pragma once

#include "effects/tear/layout.h"

/* Binds the texture of shaders/tear/paper.glsl, at the level of detail that suits the canvas. */
void tear_paper_bind(struct gl *gl, const struct tear_layout *layout);
