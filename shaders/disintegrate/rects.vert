#version 310 es
// Triangles given in canvas pixels.

layout(location = 0) in vec2 corner;

uniform vec2 canvas_size;

void main()
{
    gl_Position = vec4(corner / canvas_size * 2.0 - 1.0, 0.0, 1.0);
}
