// The colour of bare paper.
#include "lib/common.glsl"

uniform vec4 paper_color; // with straight alpha

// Bare paper where the source is `print`; both are premultiplied. Translucent paper lets the print through.
vec3 bare_paper(vec4 print)
{
    return mix(print.rgb, paper_color.rgb * print.a, paper_color.a);
}
