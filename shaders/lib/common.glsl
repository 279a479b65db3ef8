// Every shader includes this after its #version line. mediump is a real 16-bit float on llvmpipe.
precision highp float;
precision highp int;
precision highp sampler2D;

const float PI = 3.14159265;

float saturate(float x)
{
    return clamp(x, 0.0, 1.0);
}

// smoothstep that also runs downhill, which GLSL leaves undefined.
float ramp(float from, float to, float x)
{
    float t = saturate((x - from) / (to - from));
    return t * t * (3.0 - 2.0 * t);
}

// Filtered read at a position in texels. `size` is the part of the texture in use: see gl_texture_new.
vec4 sample_at(sampler2D picture, vec2 position, vec2 size)
{
    return textureLod(picture, clamp(position, vec2(0.5), size - 0.5) / vec2(textureSize(picture, 0)), 0.0);
}
