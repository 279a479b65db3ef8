// How much of this pixel a piece covers.

in vec4 insets; // pixels to the two pairs of opposite edges
flat in float chamfer;

float coverage()
{
    // Opposite edges are taken together, so that a piece thinner than a pixel covers just its own width.
    vec4 covered = clamp(insets + 0.5, 0.0, 1.0);
    vec2 across = max(covered.xz + covered.yw - 1.0, 0.0);
    return across.x * across.y * saturate(min(insets.x, insets.y) + min(insets.z, insets.w) - chamfer + 0.5);
}
