// Paints over a premultiplied colour without changing its alpha.
vec4 tinted(vec4 color, vec4 tint)
{
    return vec4(color.rgb * (1.0 - tint.a) + tint.rgb * color.a, color.a);
}

// Turns a premultiplied colour about the grey axis and scales its brightness.
vec4 recolored(vec4 color, vec2 hue_turn, float brightness)
{
    vec3 grey = vec3(dot(color.rgb, vec3(1.0 / 3.0)));
    vec3 turned = grey + (color.rgb - grey) * hue_turn.x + (color.brg - color.gbr) * (hue_turn.y / sqrt(3.0));
    return vec4(clamp(turned * brightness, 0.0, color.a), color.a);
}
